// One port of another machine, offered on this one's loopback.
import { once } from 'node:events'
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net'
import type { Duplex } from 'node:stream'
import { isPortFree } from '../../checkouts/ports/index.ts'
import { splice } from './dial.ts'
import { translatingServer, type Moves } from './translating.ts'

const HTTP_REQUEST = /^[A-Z]{3,7} \//

export interface Forward {
  here: number
  close: () => void
}

/** It has the same number here, unless that is taken. */
export async function forwardPort(there: number, dial: () => Duplex, moves: () => Moves): Promise<Forward> {
  const translating = translatingServer(dial, moves)
  const sockets = new Set<Socket>()
  function accept(socket: Socket): void {
    sockets.add(socket)
    socket.on('error', () => {}).on('close', () => sockets.delete(socket))
    if (moves().size === 0) return splice(socket, dial())
    socket.once('data', (first) => {
      socket.pause().unshift(first)
      if (HTTP_REQUEST.test(first.toString('latin1', 0, 10))) translating.emit('connection', socket)
      else splice(socket, dial())
      socket.resume()
    })
  }
  async function listen(port: number, host: string): Promise<Server> {
    const server = createServer({ noDelay: true }, accept)
    await once(server.listen(port, host), 'listening')
    return server
  }
  const first = await listen((await isPortFree(there)) ? there : 0, '127.0.0.1')
  const here = (first.address() as AddressInfo).port
  // A browser may try this one first. Not every machine has it.
  const second = await listen(here, '::1').catch(() => null)
  return {
    here,
    close() {
      first.close()
      second?.close()
      for (const socket of sockets) socket.destroy()
    },
  }
}
