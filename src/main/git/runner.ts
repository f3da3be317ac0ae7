import { existsSync } from 'node:fs'
import pLimit from 'p-limit'
import { simpleGit } from 'simple-git'
import { SpinneyError } from '../../shared/errors.ts'
import { plainText } from '../../shared/text.ts'
import type { Environment, LoginEnvironment } from '../system/login-environment.ts'
import { KeyedQueue } from '../system/queues.ts'

/** Keeps a burst of refreshes from becoming a storm of processes. */
const MAX_PROCESSES = 8

const FIXED_ENVIRONMENT = {
  // Reading must never take a lock that an agent's own Git could meet.
  GIT_OPTIONAL_LOCKS: '0',
  // Nobody is there to answer a prompt.
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS_REQUIRE: 'force',
  GIT_EDITOR: 'true',
  LANGUAGE: 'en',
}
const FIXED_CONFIG = ['diff.autoRefreshIndex=false', 'color.ui=false', 'core.quotePath=false']

export interface GitOptions {
  /** Exit codes beside 0 that the caller handles; `any` for all. Others throw `git-failed`. */
  expect?: number[] | 'any'
  input?: string | Buffer
  env?: Environment
  signal?: AbortSignal
  /** It waits for the network or runs the user's hooks, so it takes none of the limited slots. */
  slow?: boolean
}

export interface GitResult {
  code: number
  bytes: Buffer
  stdout: string
  stderr: string
}

/** What Git said, without its advice, fit to show. */
export function gitMessage({ stderr, stdout }: GitResult): string {
  const lines = plainText(stderr.trim() || stdout).split('\n')
  return lines
    .filter((line) => line && !line.startsWith('hint:'))
    .slice(-30)
    .join('\n')
    .replace(/^(fatal|error): /gm, '')
}

/** The one place that starts Git. */
export class Git {
  private readonly loginEnvironment: LoginEnvironment
  private readonly slots = pLimit(MAX_PROCESSES)
  private readonly writes = new KeyedQueue()

  constructor(loginEnvironment: LoginEnvironment) {
    this.loginEnvironment = loginEnvironment
  }

  async run(cwd: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
    const start = (): Promise<GitResult> => this.spawn(cwd, args, options)
    const result = await (options.slow ? start() : this.slots(start))
    if (result.code === 0 || options.expect === 'any' || options.expect?.includes(result.code)) return result
    const message = gitMessage(result)
    if (/No space left on device/.test(message))
      throw new SpinneyError('disk-full', 'The disk is full.', 'Free some space, then try again.')
    throw new SpinneyError(
      'git-failed',
      `git ${args.find((arg) => /^[a-z-]+$/.test(arg) && !arg.startsWith('-'))} failed: ${message}`,
      'Mend what Git reports, then try again.',
    )
  }

  /** Standard output without its last newline. */
  async text(cwd: string, args: string[], options?: GitOptions): Promise<string> {
    return (await this.run(cwd, args, options)).stdout.replace(/\n$/, '')
  }

  /** The fields of `-z` output. */
  async fields(cwd: string, args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.run(cwd, args, options)).stdout.split('\0').slice(0, -1)
  }

  /** Parallel writes to one repository fail on its locks, so they queue. It must not be nested. */
  write<Result>(commonDir: string, work: () => Promise<Result>): Promise<Result> {
    return this.writes.run(commonDir, work)
  }

  private async spawn(
    cwd: string,
    args: string[],
    { input, signal, ...options }: GitOptions,
  ): Promise<GitResult> {
    if (!existsSync(cwd)) {
      throw new SpinneyError(
        'folder-missing',
        `The folder ${cwd} is not there.`,
        'Put it back, or remove it from Spinney.',
      )
    }
    const env = {
      SSH_ASKPASS: 'false',
      ...(await this.loginEnvironment()),
      ...FIXED_ENVIRONMENT,
      ...options.env,
    }
    const ownConfig = args
      .filter((_arg, index) => args[index - 1] === '-c')
      .map((pair) => pair.split('=')[0] ?? '')
    const userConfig = Object.entries(env).flatMap(([name, key]) =>
      name.startsWith('GIT_CONFIG_KEY_') ? [key] : [],
    )
    let result: GitResult | undefined
    const git = simpleGit({
      baseDir: cwd,
      abort: signal,
      config: FIXED_CONFIG,
      // The environment is the user's own, so their SSH command, askpass and config all apply.
      allowEnvironment: Object.keys(env),
      allowConfig: [...FIXED_CONFIG.map((pair) => pair.split('=')[0] ?? ''), ...ownConfig, ...userConfig],
      // Otherwise the user's hooks would inherit a ban on abbreviated options.
      unsafe: { allowAbbreviatedOptions: true },
      // A hook's daemon may keep the pipes open; the default wait could cut output short on a busy machine.
      completion: { onExit: 1000 },
      input: () => input,
      errors(_error, { exitCode, stdOut, stdErr }) {
        const bytes = Buffer.concat(stdOut)
        result = {
          code: exitCode ?? -1,
          bytes,
          stdout: bytes.toString(),
          stderr: Buffer.concat(stdErr).toString(),
        }
        return undefined
      },
    })
    // simple-git waits 50 ms after a command that prints nothing, unless it has seen a `data` event.
    git
      .env(env)
      .outputHandler((_command, stdout) => queueMicrotask(() => stdout.emit('data', Buffer.alloc(0))))
    await git.raw(args)
    signal?.throwIfAborted()
    if (!result || /spawn git ENOENT/.test(result.stderr)) {
      throw new SpinneyError(
        'git-missing',
        'Git is not installed, or not on the PATH.',
        'Install Git, then restart Spinney.',
      )
    }
    return result
  }
}
