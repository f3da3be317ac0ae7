// The host's side of the terminal host, with a mirror of its list so that reading it costs nothing.
import { SpinneyError } from '../../../shared/errors.ts'
import type { Terminal } from '../../../shared/methods/terminals.ts'
import type { CallOptions } from '../../../shared/peer.ts'
import type {
  TerminalEvent,
  TerminalHostCalls,
  TerminalHostItem,
  TerminalLaunch,
} from '../../../shared/terminal-host.ts'
import {
  endTree,
  KeyedQueue,
  listProcesses,
  newId,
  resolveArgv,
  Signal,
  untilClearedAway,
  utf8Locale,
} from '../system/index.ts'
import { FIRST_CAPABILITIES, withFields } from './released-terminals.ts'
import { TerminalLink } from './terminal-link.ts'

/** The exit code of a terminal that was closed, or lost with the terminal host. */
const HUNG_UP = 129

export type TerminalChange = Exclude<TerminalEvent, { type: 'all' }>

/** The environment entry that marks all that a terminal starts. */
export function terminalTag(id: string): string {
  return `SPINNEY_TERMINAL_ID=${id}`
}

export class Terminals {
  readonly changes = new Signal<TerminalChange>()
  /** Each sees what is typed first, and the terminal gets it once they have resolved. They must not reject. */
  readonly beforeKeys: ((id: string, keys: string) => Promise<void>)[] = []
  private readonly typing = new KeyedQueue()
  private readonly ending = new Set<string>()
  private readonly known = new Map<string, Terminal>()
  private readonly link: TerminalLink

  constructor(home: string) {
    this.link = new TerminalLink(home, (event) =>
      event.type === 'all' ? this.catchUp(event.terminals) : this.apply(event),
    )
  }

  /** Finds the terminals that outlived the last host. */
  reconnect(): Promise<void> {
    return this.link.reconnect()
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
      LANG: utf8Locale(process.platform),
      ...launch.env,
      COLORTERM: 'truecolor',
      TERM_PROGRAM: 'Spinney',
      SPINNEY_TERMINAL_ID: id,
    }
    return this.call('start', { ...launch, id, argv, env })
  }

  /** For what the user types or pastes, which arrives in order even if some of it has to wait. */
  async type(id: string, data: string): Promise<void> {
    const { written } = await this.typing.run(id, async () => {
      for (const listener of this.beforeKeys) await listener(id, data)
      // The next keys need not wait for the answer.
      return { written: this.call('write', { id, data }) }
    })
    await written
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
    if (terminal.exitCode === null) this.ending.add(id)
    const roots = terminal.exitCode === null ? [terminal.pid] : []
    // What a user detached from their shell, an editor say, is theirs to keep.
    const ended = await (terminal.kind === 'shell'
      ? endTree(roots, undefined, { first: 'SIGHUP' })
      : endTree(roots, terminalTag(id)))
    if (terminal.kind === 'app') await untilClearedAway(ended)
  }

  /** For the listeners of its exit: it was `end` that ended it. */
  wasEnded(id: string): boolean {
    return this.ending.has(id)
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
    const link = await this.link.get()
    if (!(link.capabilities ?? FIRST_CAPABILITIES).includes(name))
      throw new SpinneyError(
        'terminal-host-too-old',
        'The terminals still run under an earlier version of Spinney, which cannot do this.',
        'When no agent is working, run `spinney host stop --all`, then try again.',
      )
    return (await link.call(name, input, options as CallOptions)) as TerminalHostCalls[Name]['output']
  }

  /** Lets go of the terminal host; its terminals go on. */
  disconnect(): Promise<void> {
    return this.link.close()
  }

  /** Tells of all that happened while there was no connection. */
  private catchUp(terminals: Terminal[]): void {
    for (const terminal of this.list())
      if (!terminals.some(({ id }) => id === terminal.id)) this.apply({ type: 'closed', terminal })
    for (const terminal of terminals) {
      const before = this.known.get(terminal.id)
      if (!before) this.apply({ type: 'started', terminal })
      if (terminal.exitCode === null) this.apply({ type: 'activity', terminal })
      else if (!before || before.exitCode === null) this.apply({ type: 'exited', terminal })
    }
  }

  private apply({ type, terminal: reported }: TerminalChange): void {
    const terminal = withFields(reported)
    if (type === 'closed') this.known.delete(terminal.id)
    else this.known.set(terminal.id, terminal)
    this.changes.emit({ type, terminal })
    if (type === 'closed') this.ending.delete(terminal.id)
  }
}
