import { resolve } from 'node:path'
import type { Command } from 'commander'
import type { Call } from '../shared/contract.ts'
import { hasCode, messageOf } from '../shared/errors.ts'
import type { Project } from '../shared/methods/projects.ts'
import type { Worktree } from '../shared/methods/worktrees.ts'
import type { RawCall } from '../shared/peer.ts'
import type { Link } from '../sockets/link.ts'
import { runningHost, startHeadlessHost } from './connect.ts'
import { safe } from './format.ts'
import { confirm } from './prompt.ts'

/** What each file in `commands/` exports as `register`. */
export type Register = (program: Command, context: Context) => void

/** What a command works with. The host is reached, and started if need be, at the first call. */
export class Context {
  private readonly program: Command
  private link: Promise<Link> | undefined

  constructor(program: Command) {
    this.program = program
  }

  get json(): boolean {
    return this.program.opts().json === true
  }

  get cwd(): string {
    return resolve(this.program.opts().C ?? '.')
  }

  /** Whether a person is there to answer a question. */
  get interactive(): boolean {
    return process.stdin.isTTY && process.stderr.isTTY && !this.json && !process.env.SPINNEY_AGENT_TOKEN
  }

  private readonly rawCall: RawCall = async (method, input, options) => {
    this.link ??= this.connect()
    return (await this.link).call(method, input, options)
  }

  readonly call = this.rawCall as Call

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
