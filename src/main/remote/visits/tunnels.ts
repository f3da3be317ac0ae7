// Connections to this machine's loopback, carried by the link. They need no forwarding from sshd.
import type { LookupAddress } from 'node:dns'
import { connect, isIP, type Socket } from 'node:net'
import { SpinneyError } from '../../../shared/errors.ts'
import type { CallContext } from '../../../shared/method.ts'
import { TUNNEL_WINDOW_BYTES } from '../../../shared/remote.ts'

/** A dev server may listen on either, and not every system resolves names under `localhost`. */
const LOOPBACKS: LookupAddress[] = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
]

export class Tunnels {
  private readonly open = new Map<string, { socket: Socket; unacknowledged: number }>()

  /** Null is emitted when the other side has no more to say. */
  dial(
    { id, hostname, port }: { id: string; hostname: string; port: number },
    { signal, emit }: CallContext<string | null>,
  ): Promise<void> {
    const address = hostname.replace(/^\[|\]$/g, '')
    const socket = connect({
      host: isIP(address) ? address : 'localhost',
      port,
      signal,
      noDelay: true,
      allowHalfOpen: true,
      lookup: (_name, _options, answer) => answer(null, LOOPBACKS),
    })
    const tunnel = { socket, unacknowledged: 0 }
    this.open.set(id, tunnel)
    socket.on('connect', () => emit('')).on('end', () => emit(null))
    socket.on('data', (bytes) => {
      emit(bytes.toString('base64'))
      tunnel.unacknowledged += bytes.length
      if (tunnel.unacknowledged >= TUNNEL_WINDOW_BYTES) socket.pause()
    })
    return new Promise((resolve, reject) => {
      socket.on('error', () =>
        reject(new SpinneyError('port-closed', `Port ${port} does not answer.`, 'Start the app there.')),
      )
      socket.on('close', () => {
        this.open.delete(id)
        resolve()
      })
    })
  }

  send(id: string, data: string | null): Promise<void> {
    const socket = this.open.get(id)?.socket
    return new Promise((resolve) => {
      if (!socket) resolve()
      else if (data === null) socket.end(resolve)
      else socket.write(data, 'base64', () => resolve())
    })
  }

  acknowledge(id: string, bytes: number): void {
    const tunnel = this.open.get(id)
    if (!tunnel) return
    tunnel.unacknowledged -= bytes
    if (tunnel.unacknowledged < TUNNEL_WINDOW_BYTES) tunnel.socket.resume()
  }
}
