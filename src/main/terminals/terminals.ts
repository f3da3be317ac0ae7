// The host's side of the terminal host, with a mirror of its list so that reading it costs nothing.
import { SpinneyError } from '../../shared/errors.ts'
import type { Terminal } from '../../shared/methods/terminals.ts'
import type { CallOptions } from '../../shared/peer.ts'
import type {
  TerminalEvent,
  TerminalHostCalls,
  TerminalHostItem,
  TerminalLaunch,
} from '../../shared/terminal-host.ts'
import { socketPath } from '../../sockets/data-folder.ts'
import { awaitLink, openLink, type Link } from '../../sockets/link.ts'
import { spawnDetached } from '../../sockets/spawn-detached.ts'
import { Signal } from '../system/events.ts'
import { resolveArgv } from '../system/executables.ts'
import { newId } from '../system/ids.ts'
import { listProcesses } from '../system/process-table.ts'
import { endTree } from '../system/process-tree.ts'
import { programPath } from '../system/programs.ts'

const START_LIMIT_MS = 20_000
/** The exit code of a terminal that was closed, or lost with the terminal host. */
const HUNG_UP = 129

export type TerminalChange = Exclude<TerminalEvent, { type: 'all' }>

/** The environment entry that marks all that a terminal starts. */
export function terminalTag(id: string): string {
  return `SPINNEY_TERMINAL_ID=${id}`
}

export class Terminals {
  readonly changes = new Signal<TerminalChange>()
  private readonly known = new Map<string, Terminal>()
  private readonly home: string
  private link: Promise<Link> | undefined
  private stopped = false

  constructor(home: string) {
    this.home = home
  }

  /** Finds the terminals that outlived the last host. */
  async reconnect(): Promise<void> {
    const link = await openLink(socketPath(this.home, 'terminals'))
    if (link) await (this.link = this.mirror(link))
  }

  list(worktreeId?: string): Terminal[] {
    return [...this.known.values()].filter((terminal) => !worktreeId || terminal.worktreeId === worktreeId)
  }

  find(id: string | null): Terminal | undefined {
    return this.known.get(id ?? '')
  }

  async start({ id = newId(), ...launch }: Omit<TerminalLaunch, 'id'> & { id?: string }): Promise<Terminal> {
    const argv = resolveArgv(launch.argv, launch.env, launch.cwd)
    if (!argv) {
      throw new SpinneyError(
        'program-not-found',
        `${launch.argv[0]} is not on the PATH.`,
        'Install it, or give its full path.',
      )
    }
    const env = {
      LANG: 'C.UTF-8',
      ...launch.env,
      COLORTERM: 'truecolor',
      TERM_PROGRAM: 'Spinney',
      SPINNEY_TERMINAL_ID: id,
    }
    return this.call('start', { ...launch, id, argv, env })
  }

  /** Resolves with the exit code. */
  exited(id: string): Promise<number> {
    const terminal = this.known.get(id)
    if (terminal?.exitCode !== null) return Promise.resolve(terminal?.exitCode ?? HUNG_UP)
    return new Promise((resolve) => {
      const stop = this.changes.on((change) => {
        if (change.terminal.id !== id || change.type === 'started' || change.type === 'activity') return
        stop()
        resolve(change.terminal.exitCode ?? HUNG_UP)
      })
    })
  }

  /** What closing it would end: the program that a shell runs, or else the terminal's own. */
  async busyWith(id: string): Promise<string | null> {
    const terminal = this.known.get(id)
    if (terminal?.exitCode !== null) return null
    if (terminal.kind !== 'shell') return terminal.name
    return (await listProcesses()).find(({ parent }) => parent === terminal.pid)?.name ?? null
  }

  /** Ends all that runs in a terminal, and keeps its screen. */
  async end(id: string): Promise<void> {
    const terminal = this.known.get(id)
    if (!terminal) return
    const roots = terminal.exitCode === null ? [terminal.pid] : []
    // What a user detached from their shell, an editor say, is theirs to keep.
    await (terminal.kind === 'shell' ? endTree(roots, undefined, 'SIGHUP') : endTree(roots, terminalTag(id)))
  }

  async close(id: string): Promise<void> {
    await this.end(id)
    await this.forget(id)
  }

  /** Drops a terminal, and leaves alone any daemon that it started. */
  async forget(id: string): Promise<void> {
    if (this.known.has(id)) await this.call('close', { id })
  }

  async closeAll(worktreeId?: string): Promise<void> {
    await Promise.all(this.list(worktreeId).map(({ id }) => this.close(id)))
  }

  async call<Name extends keyof TerminalHostCalls>(
    name: Name,
    input: TerminalHostCalls[Name]['input'],
    options?: CallOptions<TerminalHostItem<Name>>,
  ): Promise<TerminalHostCalls[Name]['output']> {
    const link = await (this.link ??= this.launch())
    return (await link.call(name, input, options as CallOptions)) as TerminalHostCalls[Name]['output']
  }

  /** Lets go of the terminal host; its terminals go on. */
  async disconnect(): Promise<void> {
    this.stopped = true
    const link = await this.link?.catch(() => undefined)
    link?.close()
  }

  private async launch(): Promise<Link> {
    const deadline = Date.now() + START_LIMIT_MS
    let child = spawnDetached(process.execPath, programPath('terminal-host'), this.home)
    const link = await awaitLink(socketPath(this.home, 'terminals'), () => {
      // It leaves quietly if one that is on its way out still holds the lock.
      if (child.exitCode === 0)
        child = spawnDetached(process.execPath, programPath('terminal-host'), this.home)
      return Boolean(child.exitCode) || Date.now() > deadline
    })
    if (link) return this.mirror(link)
    this.link = undefined
    throw new SpinneyError(
      'terminal-host-failed',
      'The terminal host did not start.',
      'Install Spinney’s packages again.',
    )
  }

  private mirror(link: Link): Promise<Link> {
    return new Promise((resolve) => {
      const onItem = (item: unknown): void => {
        const event = item as TerminalEvent
        if (event.type !== 'all') return this.apply(event)
        for (const terminal of event.terminals) this.known.set(terminal.id, terminal)
        resolve(link)
      }
      link.call('watch', {}, { onItem }).catch(() => {
        resolve(link)
        if (this.stopped) return
        this.link = undefined
        for (const terminal of this.list()) this.apply({ type: 'closed', terminal })
      })
    })
  }

  private apply(change: TerminalChange): void {
    if (change.type === 'closed') this.known.delete(change.terminal.id)
    else this.known.set(change.terminal.id, change.terminal)
    this.changes.emit(change)
  }
}
