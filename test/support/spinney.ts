import { execFile } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Call } from '../../src/shared/contract.ts'
import { openLink, type Link } from '../../src/sockets/link.ts'
import { temporaryFolder } from './sandbox.ts'

/** `npm run test:install` points the same tests at an installed copy, or at the packaged app's program. */
export const INSTALLED = process.env.SPINNEY_TEST_ROOT ?? join(import.meta.dirname, '../..')
export const PACKAGED = process.env.SPINNEY_TEST_APP
export const CLI = join(INSTALLED, 'bin/spinney.js')

interface RunOptions {
  cwd?: string
  input?: string | Buffer
  onStderr?: (text: string) => void
  env?: Record<string, string | undefined>
}

/** The built product on a data folder of its own: its real CLI, and its real host over the socket. */
export class Spinney {
  readonly home: string
  readonly env: Record<string, string | undefined>
  /** Where commands run unless told otherwise. */
  cwd: string
  /** Otherwise stopping fails if the host could not read back a record of its own. */
  mayHaveBadRecords = false
  private link: Promise<Link> | undefined

  constructor(env: Record<string, string | undefined> = process.env, home = temporaryFolder()) {
    this.home = home
    this.cwd = home
    this.env = { ...env, SPINNEY_HOME: home }
  }

  run(args: string[], { cwd = this.cwd, input = '', env, onStderr }: RunOptions = {}) {
    return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
      const options = {
        cwd,
        env: { ...this.env, ...env, ...(PACKAGED && { ELECTRON_RUN_AS_NODE: '1' }) },
        maxBuffer: 1e9,
      }
      const child = execFile(
        PACKAGED ?? process.execPath,
        [CLI, ...args],
        options,
        (_error, stdout, stderr) => resolve({ code: child.exitCode ?? -1, stdout, stderr }),
      )
      if (onStderr) child.stderr!.on('data', onStderr)
      child.stdin!.on('error', () => {}).end(input)
    })
  }

  /** The command's JSON, whether a result or an `{error}`. */
  async json(...args: string[]) {
    const { stdout, stderr } = await this.run(['--json', ...args])
    if (!stdout) throw new Error(`spinney ${args.join(' ')} printed nothing: ${stderr}`)
    return JSON.parse(stdout)
  }

  /** Calls the host as the user, starting one if none runs. */
  readonly call = (async (method, input, options) =>
    (await (this.link ??= this.connect())).call(method, input, options as never)) as Call

  /** SIGKILLs the host, and waits until it is gone. */
  async killHost() {
    const { pid } = await this.call('host.status', {})
    const { closed } = await this.link!
    process.kill(pid, 'SIGKILL')
    await closed
  }

  async disconnect() {
    const link = await this.link
    link?.close()
    await link?.closed
  }

  /** Ends the host and every terminal. */
  async stop() {
    const closed = (await this.link)?.closed
    if (closed) await this.call('host.stop', { all: true }).then(() => closed)
    else await this.run(['host', 'stop', '--all'], { cwd: this.home })
    const aside = join(this.home, 'set-aside')
    if (existsSync(aside) && !this.mayHaveBadRecords)
      throw new Error(
        readdirSync(aside)
          .map((name) => readFileSync(join(aside, name), 'utf8'))
          .join('\n'),
      )
  }

  private async connect() {
    const link =
      (await openLink(this.home, 'host')) ??
      (await this.run(['agent', 'list'], { cwd: this.home }).then(() => openLink(this.home, 'host')))
    if (!link) throw new Error('The host did not start')
    void link.closed.then(() => (this.link = undefined))
    return link
  }
}
