// For Spinney's own browser. Through it `localhost` is the other machine, with every port as it is there, whatever is
// taken here. All else is reached from here as usual.
import { once } from 'node:events'
import { createServer, type Server } from 'node:net'
import type { Duplex } from 'node:stream'
import { isLoopbackName } from '../../../shared/remote.ts'
import { splice } from './dial.ts'

export async function startProxy(dial: (hostname: string, port: number) => Duplex): Promise<Server> {
  const { Socks5Server, defaultConnectionHandler } = await import('@pondwader/socks5-server')
  const socks = new Socks5Server().setConnectionHandler((connection, sendStatus) => {
    const { socket, destAddress, destPort } = connection
    const hostname = URL.parse(
      `http://${destAddress.includes(':') ? `[${destAddress}]` : destAddress}`,
    )?.hostname
    if (!hostname || !isLoopbackName(hostname)) {
      // The library leaves the browser waiting when such a connection breaks.
      defaultConnectionHandler(connection, sendStatus)?.on('error', () => socket.destroy())
      return
    }
    const refuse = (): void => sendStatus('CONNECTION_REFUSED')
    const far = dial(hostname, destPort).once('error', refuse)
    socket.on('error', () => {}).on('close', () => far.destroy())
    far.once('connect', () => {
      far.off('error', refuse)
      sendStatus('REQUEST_GRANTED')
      splice(socket, far)
    })
  })
  const server = createServer({ noDelay: true }, (socket) => socks._handleConnection(socket))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return server
}
