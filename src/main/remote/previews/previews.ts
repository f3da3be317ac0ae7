// The ways by which browsers here reach the apps on one other machine.
import type { AddressInfo, Server } from 'node:net'
import type { Output } from '../../../shared/contract.ts'
import { isLoopbackName } from '../../../shared/remote.ts'
import { KeyedQueue } from '../../platform/system/index.ts'
import type { Line } from '../login/index.ts'
import { dial } from './dial.ts'
import { forwardPort, type Forward } from './forward.ts'
import { startProxy } from './proxy.ts'
import type { Moves } from './translating.ts'

/** A port is given back once its app was found gone twice in a row, which outlasts a restart. */
const LOOK_EVERY_MS = 15_000

export class Previews {
  private readonly line: () => Line | null
  private readonly forwards = new Map<number, Forward & { wasGone: boolean }>()
  private readonly opening = new KeyedQueue()
  private proxy: Promise<Server> | undefined
  private looking: NodeJS.Timeout | undefined

  constructor(line: () => Line | null) {
    this.line = line
  }

  async proxyPort(): Promise<number> {
    this.proxy ??= startProxy((hostname, port) => dial(this.line(), hostname, port))
    return ((await this.proxy).address() as AddressInfo).port
  }

  /** `siblings` are the ports that its page may call. An address that is not on `localhost` stays as it is. */
  async forward(address: string, siblings: number[]): Promise<Output<'machines.forward'>> {
    const url = new URL(address)
    if (!isLoopbackName(url.hostname)) return { url: address, moved: [] }
    const own = Number(url.port) || (url.protocol === 'https:' ? 443 : 80)
    const ports = [...new Set([own, ...siblings])]
    for (const port of ports) await this.opening.run('', () => this.open(port))
    url.port = String(this.forwards.get(own)?.here ?? own)
    if (!url.hostname.endsWith('localhost') && url.hostname !== '127.0.0.1') url.hostname = 'localhost'
    const moved = [...this.moves()].filter(([there]) => ports.includes(there))
    return { url: url.href, moved: moved.map(([there, here]) => ({ there, here })) }
  }

  close(): void {
    clearInterval(this.looking)
    for (const { close } of this.forwards.values()) close()
    this.proxy?.then((server) => server.close()).catch(() => {})
  }

  private moves(): Moves {
    return new Map([...this.forwards].flatMap(([there, { here }]) => (here === there ? [] : [[there, here]])))
  }

  private async open(there: number): Promise<void> {
    const forward =
      this.forwards.get(there) ??
      (await forwardPort(
        there,
        () => dial(this.line(), 'localhost', there),
        () => this.moves(),
      ))
    this.forwards.set(there, { ...forward, wasGone: false })
    this.looking ??= setInterval(() => void this.giveBackUnused().catch(() => {}), LOOK_EVERY_MS).unref()
  }

  private async giveBackUnused(): Promise<void> {
    const ports = [...this.forwards.keys()]
    const answering = ports.length > 0 && (await this.line()?.call('link.answering', { ports }))
    if (!answering) return
    for (const [there, forward] of this.forwards) {
      const isGone = ports.includes(there) && !answering.includes(there)
      if (isGone && forward.wasGone) {
        forward.close()
        this.forwards.delete(there)
      }
      forward.wasGone = isGone
    }
  }
}
