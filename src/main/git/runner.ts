import { existsSync } from 'node:fs'
import { SpinneyError } from '../../shared/errors.ts'
import { plainText } from '../../shared/text.ts'
import type { Environment } from '../system/environment.ts'
import type { LoginEnvironment } from '../system/login-environment.ts'
import { KeyedQueue } from '../system/queues.ts'
import { Slots } from '../system/slots.ts'
import { createLauncher } from './launcher.ts'

/** Keeps a burst of refreshes from becoming a storm of processes. */
const MAX_PROCESSES = { hurried: 8, unhurried: 3 }

/** A read that hangs would keep its slot for good. Writes are never cut short, because that could leave one half done. */
const READ_LIMIT_MS = 120_000
const READS =
  /^(status|diff|log|show|cat-file|for-each-ref|rev-(list|parse)|ls-(files|tree)|merge-(base|tree))$/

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

function subcommandOf(args: string[]): string {
  return args.find((arg) => /^[a-z][a-z-]*$/.test(arg)) ?? ''
}

/** The one place that starts Git. */
export class Git {
  private readonly loginEnvironment: LoginEnvironment
  private readonly slots = new Slots(MAX_PROCESSES)
  private readonly launchers = createLauncher()
  private readonly writes = new KeyedQueue()

  constructor(loginEnvironment: LoginEnvironment) {
    this.loginEnvironment = loginEnvironment
  }

  async run(cwd: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
    const start = (): Promise<GitResult> =>
      READS.test(subcommandOf(args)) ? this.spawnRead(cwd, args, options) : this.spawn(cwd, args, options)
    const result = await (options.slow ? start() : this.slots.run(start))
    if (result.code === 0 || options.expect === 'any' || options.expect?.includes(result.code)) return result
    const message = gitMessage(result)
    if (/No space left on device/.test(message))
      throw new SpinneyError('disk-full', 'The disk is full.', 'Free some space, then try again.')
    throw new SpinneyError(
      'git-failed',
      `git ${subcommandOf(args)} failed: ${message}`,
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

  private async spawnRead(cwd: string, args: string[], options: GitOptions): Promise<GitResult> {
    const limit = new AbortController()
    const giveUp = (): void =>
      limit.abort(
        new SpinneyError(
          'git-timeout',
          `git ${subcommandOf(args)} gave no answer in ${READ_LIMIT_MS / 60_000} minutes.`,
          `Run it in ${cwd} to see what holds it up.`,
        ),
      )
    const timer = setTimeout(giveUp, READ_LIMIT_MS)
    const signal = options.signal ? AbortSignal.any([options.signal, limit.signal]) : limit.signal
    return this.spawn(cwd, args, { ...options, signal }).finally(() => clearTimeout(timer))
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
      // Hooks and filters run the checkout's own tools. The many quick reads run none.
      ...(await this.loginEnvironment(options.slow ? cwd : undefined)),
      ...FIXED_ENVIRONMENT,
      ...options.env,
    }
    const launch = options.slow ? this.launchers.lasting : this.launchers.brief
    const exit = await launch({ cwd, args, env, input, config: FIXED_CONFIG }, signal).finally(() =>
      signal?.throwIfAborted(),
    )
    if (!exit) {
      throw new SpinneyError(
        'git-missing',
        'Git is not installed, or not on the PATH.',
        'Install Git, then restart Spinney.',
      )
    }
    return { ...exit, bytes: exit.stdout, stdout: exit.stdout.toString() }
  }
}
