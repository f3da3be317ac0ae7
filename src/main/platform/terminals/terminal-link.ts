// The connection to the terminal host, which is started when it is first needed. A connection that breaks is made
// again; the terminals count as lost only when no terminal host answers.
import { SpinneyError } from '../../../shared/errors.ts'
import type { TerminalEvent } from '../../../shared/terminal-host.ts'
import { awaitLink, openLink, type Link } from '../../../sockets/link.ts'
import { spawnDetached } from '../../../sockets/spawn-detached.ts'
import { programPath } from '../system/index.ts'

const START_LIMIT_MS = 20_000

export class TerminalLink {
  private readonly home: string
  private readonly onEvent: (event: TerminalEvent) => void
  private current: Promise<Link | null> = Promise.resolve(null)
  private stopped = false

  /** Each new connection, and the loss of the terminal host, begins with an `all` event. */
  constructor(home: string, onEvent: (event: TerminalEvent) => void) {
    this.home = home
    this.onEvent = onEvent
  }

  /** Connects to a terminal host that is running already, if there is one. */
  async reconnect(): Promise<void> {
    await this.replace(async () => {
      const link = await openLink(this.home, 'terminals')
      if (link) return this.watch(link)
      this.onEvent({ type: 'all', terminals: [] })
      return null
    })
  }

  async get(): Promise<Link> {
    const asked = this.current
    const link = await asked
    if (link) return link
    if (asked === this.current) await this.replace(() => this.launch())
    return this.get()
  }

  async close(): Promise<void> {
    this.stopped = true
    const link = await this.current
    link?.close()
  }

  private replace(connect: () => Promise<Link | null>): Promise<Link | null> {
    const connecting = connect()
    // Whoever asked gets the failure; the next call tries afresh.
    this.current = connecting.catch(() => null)
    return connecting
  }

  private async launch(): Promise<Link> {
    const start = (): ReturnType<typeof spawnDetached> =>
      spawnDetached(process.execPath, programPath('terminal-host'), this.home)
    const deadline = Date.now() + START_LIMIT_MS
    let child = start()
    const link = await awaitLink(this.home, 'terminals', () => {
      // It leaves quietly if one that is on its way out still holds the lock.
      if (child.exitCode === 0) child = start()
      return Boolean(child.exitCode) || Date.now() > deadline
    })
    if (link) return this.watch(link)
    throw new SpinneyError(
      'terminal-host-failed',
      'The terminal host did not start.',
      'Install Spinney’s packages again.',
    )
  }

  /** Resolves once the list of terminals has come. */
  private watch(link: Link): Promise<Link> {
    return new Promise((resolve) => {
      const onItem = (event: unknown): void => {
        resolve(link)
        this.onEvent(event as TerminalEvent)
      }
      void link.call('watch', {}, { onItem }).catch(() => {
        resolve(link)
        link.close()
        return this.stopped ? undefined : this.reconnect()
      })
    })
  }
}
