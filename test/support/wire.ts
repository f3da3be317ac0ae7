import { once } from 'node:events'
import { connect, createServer, type AddressInfo, type Socket } from 'node:net'

/** The network between two machines: a port on loopback that leads to a socket, and can be cut, frozen or slowed. */
export class Wire {
  port = 0
  /** In both directions. */
  bytes = 0
  connections = 0
  roundTripMs = 0
  private isCut = false
  private frozen = { up: false, down: false }
  private held: (() => void)[] = []
  private readonly sockets = new Set<Socket>()
  private readonly server

  /** `target` is a socket's path, or a port on loopback. */
  constructor(target: string | number) {
    this.server = createServer({ noDelay: true, allowHalfOpen: true }, (near) => {
      if (this.isCut) return void near.destroy()
      this.connections++
      const far = connect({
        ...(typeof target === 'string'
          ? { path: target }
          : { host: '127.0.0.1', port: target, noDelay: true }),
        allowHalfOpen: true,
      })
      // TCP's own handshake takes a round trip.
      const openAt = performance.now() + this.roundTripMs
      this.carry(near, far, 'up', openAt)
      this.carry(far, near, 'down', openAt)
    })
  }

  async listen() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening')
    this.port = (this.server.address() as AddressInfo).port
    return this
  }

  /** Both ends are told, and what was on its way is lost. */
  cut() {
    this.isCut = true
    this.held = []
    for (const socket of this.sockets) socket.destroy()
  }

  /** Nobody is told. With `answers`, only what comes from the other machine is held up. */
  freeze(what: 'all' | 'answers' = 'all') {
    this.frozen = { up: what === 'all', down: true }
  }

  /** What was frozen arrives now. */
  mend() {
    this.isCut = false
    this.frozen = { up: false, down: false }
    for (const deliver of this.held.splice(0)) deliver()
  }

  close() {
    this.cut()
    this.server.close()
  }

  private carry(from: Socket, to: Socket, direction: 'up' | 'down', openAt: number) {
    const queue: { at: number; deliver: () => void }[] = []
    const flush = () => {
      while (queue[0] && queue[0].at <= performance.now()) {
        const { deliver } = queue.shift()!
        if (this.frozen[direction]) this.held.push(deliver)
        else deliver()
      }
      if (queue[0]) setTimeout(flush, Math.max(0, queue[0].at - performance.now()))
    }
    const send = (deliver: () => void) => {
      const at = Math.max(performance.now(), openAt) + this.roundTripMs / 2
      if (queue.push({ at, deliver }) === 1) flush()
    }
    this.sockets.add(from)
    from.on('data', (bytes) => {
      this.bytes += bytes.length
      send(() => to.write(bytes))
    })
    from.on('end', () => send(() => to.end()))
    from.on('error', () => send(() => to.destroy()))
    from.on('close', () => this.sockets.delete(from))
  }
}
