import { setTimeout as delay } from 'node:timers/promises'
import type { Call } from '../../shared/contract.ts'
import type { HostEvent } from '../../shared/methods/host.ts'
import type { RawCall } from '../../shared/peer.ts'
import { openLink } from '../../sockets/link.ts'
import { PROTOCOLS } from '../../sockets/protocols.ts'
import { spawnDetached } from '../../sockets/spawn-detached.ts'
import { programPath, Signal } from '../platform/system/index.ts'
import { startOwnHost, type OwnHost } from './own-host.ts'

const RETRY_MS = 50

/** The app's host: its own, or one that was running already, which it takes over from when that ends. */
export class HostConnection {
  readonly events = new Signal<HostEvent>()
  /** Those of the hosts on other machines. */
  readonly remoteEvents = new Signal<HostEvent>()
  /** Its own host was told to stop, or no host could be had. */
  readonly ended = new Signal<unknown>()
  private readonly home: string
  private current: Promise<RawCall>
  private own: OwnHost | null = null
  private leaving = false

  constructor(home: string) {
    this.home = home
    this.current = this.connect()
  }

  readonly rawCall: RawCall = async (method, input, options) => (await this.current)(method, input, options)
  readonly call = this.rawCall as Call

  /** Lets go of the host. Work that is still running gets a headless one in its place. */
  async leave(stopEverything: boolean): Promise<void> {
    this.leaving = true
    if (stopEverything) await this.call('host.stop', { all: true })
    const handOver = !stopEverything && (await this.own?.hasWork())
    await this.own?.stop()
    if (handOver) spawnDetached(process.execPath, programPath('headless'), this.home)
  }

  private connect(): Promise<RawCall> {
    const found = this.find()
    found.then(
      (call) => this.listen(call as Call),
      (error: unknown) => this.ended.emit(error),
    )
    return found
  }

  private listen(call: Call): void {
    call('host.events', {}, { onItem: (event) => this.events.emit(event) }).catch(() => {})
    const onItem = ({ item }: { item: unknown }): void => this.remoteEvents.emit(item as HostEvent)
    call('machines.follow', { method: 'host.events', input: {} }, { onItem }).catch(() => {})
  }

  private async find(): Promise<RawCall> {
    for (;;) {
      // First, because Electron answers no socket until it is ready, and the host should load meanwhile.
      this.own = await startOwnHost(this.home)
      if (this.own) {
        const end = (error?: unknown): unknown => this.leaving || this.ended.emit(error)
        this.own.stopped.then(() => end(), end)
        return this.own.call
      }
      const link = await openLink(this.home, 'host')
      if (link && link.version < PROTOCOLS.host.newest) {
        // It lacks some of what this window asks for. Its agents, queues and groups go on under the next host.
        await link.call('host.stop', { all: false }).catch(() => {})
        await link.closed
      } else if (link) {
        void link.closed.then(() => {
          if (!this.leaving) this.current = this.connect()
        })
        return link.call
      }
      // Another host holds the lock, and is on its way up or down.
      await delay(RETRY_MS)
    }
  }
}
