import { posix, resolve } from 'node:path'
import type { Command } from 'commander'
import type { Call } from '../shared/contract.ts'
import { hasCode, messageOf, SpinneyError } from '../shared/errors.ts'
import type { Project } from '../shared/methods/projects.ts'
import type { Worktree } from '../shared/methods/worktrees.ts'
import type { RawCall } from '../shared/peer.ts'
import { OUTPUT_MARK } from '../shared/remote.ts'
import { listSome } from '../shared/text.ts'
import type { Link } from '../sockets/link.ts'
import { runningHost, startHeadlessHost } from './connect.ts'
import { aimHintsAt, safe } from './format.ts'
import { confirm } from './prompt.ts'
import { runAttached } from './run-attached.ts'

/** What each file in `commands/` exports as `register`. */
export type Register = (program: Command, context: Context) => void

/** What a command works with. The host is reached, and started if need be, at the first call. */
export class Context {
  private readonly program: Command
  private link: Promise<Link> | undefined
  private remote: { name: string; cwd: string; hopeless: AbortSignal; unnamed?: SpinneyError } | undefined

  constructor(program: Command) {
    this.program = program
  }

  get json(): boolean {
    return this.program.opts().json === true
  }

  /** The other machine that `--on` names. */
  get machine(): string | undefined {
    return this.program.opts().on
  }

  /** On the machine that the command is for. */
  get cwd(): string {
    return this.remote?.cwd ?? resolve(this.program.opts().C ?? '.')
  }

  /** On the machine that the command is for. */
  resolve(path: string): string {
    return (this.remote ? posix.resolve : resolve)(this.cwd, path)
  }

  /** For a file that the command itself reads. */
  resolveHere(path: string): string {
    return this.remote ? resolve(path) : this.resolve(path)
  }

  /** Whether a person is there to answer a question. */
  get interactive(): boolean {
    return process.stdin.isTTY && process.stderr.isTTY && !this.json && !process.env.SPINNEY_AGENT_TOKEN
  }

  private readonly rawCallHere: RawCall = async (method, input, options) => {
    this.link ??= this.connect()
    return (await this.link).call(method, input, options)
  }

  private readonly rawCall: RawCall = async (method, input, options) => {
    if (!this.remote) return this.rawCallHere(method, input, options)
    const { name: machine, hopeless } = this.remote
    const signal = AbortSignal.any([hopeless, ...(options?.signal ? [options.signal] : [])])
    try {
      return await this.rawCallHere('machines.call', { machine, method, input }, { ...options, signal })
    } catch (error) {
      hopeless.throwIfAborted()
      throw error
    }
  }

  /** The host of the machine that the command is for. */
  readonly call = this.rawCall as Call
  /** This machine's host, also with `--on`. */
  readonly callHere = this.rawCallHere as Call

  /** Lets the person at the terminal answer what ssh asks during `login`. */
  async loggingIn<Result>(name: string, login: () => Promise<Result>): Promise<Result> {
    const canAsk = process.stdin.isTTY && process.stderr.isTTY
    return canAsk ? (await import('./machine.ts')).answeringSsh(this.callHere, name, login) : login()
  }

  /** From here on, calls go to that machine. With no `-C`, they are about its project if it has only one. */
  async reach(name: string, patience: { isPatient: boolean }): Promise<void> {
    const onItem = (step: string): void => {
      if (this.interactive && step !== 'Logging in') process.stderr.write(`${safe(name)}: ${safe(step)}\n`)
    }
    const { home } = await this.loggingIn(name, () => this.callHere('machines.connect', { name }, { onItem }))
    aimHintsAt(name)
    const { watchLink } = await import('./machine.ts')
    const given: string | undefined = this.program.opts().C
    const cwd = posix.resolve(home, given?.replace(/^~(?=$|\/)/, '.') ?? '.')
    this.remote = { name, cwd, hopeless: watchLink(this.callHere, name, patience) }
    if (given !== undefined) return
    const paths = (await this.call('projects.list', {})).map(({ path }) => path)
    if (paths.length === 1) this.remote.cwd = paths[0] ?? cwd
    else
      this.remote.unnamed = new SpinneyError(
        'not-a-repository',
        paths.length > 0
          ? `${name} has several projects: ${listSome(paths, 10)}.`
          : `${name} has no project yet.`,
        'Name a repository there with -C.',
      )
  }

  /** For a command whose own process must run there, on this terminal. Resolves with its exit code. */
  async runThere(name: string, words: string[]): Promise<number> {
    const terminal = process.stdin.isTTY === true && process.stdout.isTTY === true
    const args = ['-C', this.cwd, ...(this.json ? ['--json'] : []), ...words]
    const command = await this.callHere('machines.command', { name, args, terminal })
    return runAttached(command, process.cwd(), process.env, terminal ? undefined : OUTPUT_MARK)
  }

  project(): Promise<Project> {
    return this.offeringRelink(() => this.call('projects.add', { path: this.cwd }))
  }

  /** By branch or path; with no name, the one that holds the current folder. */
  worktree(name?: string): Promise<Worktree> {
    return this.offeringRelink(() => this.call('worktrees.find', { cwd: this.cwd, name }))
  }

  /** Each one once, however often it is named. */
  async worktrees(names: string[]): Promise<Worktree[]> {
    const found = new Map<string, Worktree>()
    for (const name of names) {
      const worktree = await this.worktree(name)
      found.set(worktree.id, worktree)
    }
    return [...found.values()]
  }

  /** The command's one result. Pass any text from outside through `safe` or `table`. */
  print(value: unknown, forPeople: () => string): void {
    const text = this.json ? JSON.stringify(value, null, 2) : forPeople()
    if (text) process.stdout.write(`${text}\n`)
  }

  private async offeringRelink<Result>(find: () => Promise<Result>): Promise<Result> {
    try {
      return await find()
    } catch (error) {
      if (hasCode(error, 'not-a-repository')) throw this.remote?.unnamed ?? error
      if (!hasCode(error, 'repository-moved') || !this.interactive) throw error
      if (!(await confirm(`${safe(messageOf(error))} Bring its worktrees, plans and trash along?`)))
        throw error
      await this.call('projects.relink', { path: this.cwd })
      return find()
    }
  }

  /** A command that stays, as `spinney mcp` does, finds the next host at its next call. */
  private connect(): Promise<Link> {
    const connecting = runningHost().then((link) => link ?? startHeadlessHost())
    const forget = (): void => {
      if (this.link === connecting) this.link = undefined
    }
    void connecting.then(({ closed }) => closed).then(forget, forget)
    return connecting
  }

  async disconnect(): Promise<void> {
    const link = await this.link?.catch(() => undefined)
    this.link = undefined
    link?.close()
  }
}
