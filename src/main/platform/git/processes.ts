import { existsSync } from 'node:fs'
import { devNull } from 'node:os'
import { join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import {
  ConcurrencyLimit,
  encodeNames,
  KeyedQueue,
  type Environment,
  type LoginEnvironment,
} from '../system/index.ts'
import type { GitCommand } from './launch.ts'
import { Orphans } from './orphans.ts'
import { createStarters } from './starters.ts'
import { PROGRAM_SETTINGS, withoutPrograms } from './untrusted.ts'

/** Keeps a burst of refreshes from becoming a storm of processes. */
const MAX_PROCESSES = { hurried: 8, unhurried: 3 }

/** A read that hangs would keep its slot for good. Writes are never cut short, because that could leave one half done. */
const READ_LIMIT_MS = 120_000
const READS =
  /^(status|diff|grep|log|show|cat-file|for-each-ref|rev-(list|parse)|ls-(files|tree)|merge-(base|tree))$/

const FIXED_ENVIRONMENT = {
  // Reading must never take a lock that an agent's own Git could meet.
  GIT_OPTIONAL_LOCKS: '0',
  // Nobody is there to answer a prompt.
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS_REQUIRE: 'force',
  GIT_EDITOR: 'true',
  LANGUAGE: 'en',
  // The real history. With a graft or a replaced commit, a base could seem to hold work that it lacks.
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_GRAFT_FILE: join(devNull, 'none'),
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
  /** It is ended, and fails, once it has printed nothing for this long. */
  silenceLimitMs?: number
  /** The files are a stranger's, though they lie outside that checkout's folder. */
  untrusted?: boolean
}

export interface GitResult {
  code: number
  bytes: Buffer
  stdout: string
  stderr: string
}

type Invocation = Pick<GitCommand, 'args' | 'config'> & { outlivesHost?: boolean }

export function subcommandOf(args: string[]): string {
  return args.find((arg) => /^[a-z][a-z-]*$/.test(arg)) ?? ''
}

/** The one place that starts Git. */
export class GitProcesses {
  readonly writes = new KeyedQueue()
  readonly orphans: Orphans
  private readonly loginEnvironment: LoginEnvironment
  private readonly isUntrusted: (folder: string) => boolean
  private readonly limit = new ConcurrencyLimit(MAX_PROCESSES)
  private readonly starters = createStarters()

  /** `isUntrusted` tells the folders of a stranger's checkout, where Git must run no program. */
  constructor(home: string, loginEnvironment: LoginEnvironment, isUntrusted: (folder: string) => boolean) {
    this.orphans = new Orphans(home)
    this.loginEnvironment = loginEnvironment
    this.isUntrusted = isUntrusted
  }

  async run(cwd: string, args: string[], options: GitOptions, changesCheckout: boolean): Promise<GitResult> {
    const start = async (): Promise<GitResult> => {
      const config = await this.configFor(cwd, options)
      const call = { args, config, outlivesHost: changesCheckout || options.slow }
      return READS.test(subcommandOf(args))
        ? this.spawnRead(cwd, call, options)
        : this.spawn(cwd, call, options)
    }
    return options.slow ? start() : this.limit.run(start)
  }

  private async configFor(cwd: string, { untrusted, env }: GitOptions): Promise<string[]> {
    if (!untrusted && !this.isUntrusted(cwd)) return FIXED_CONFIG
    const args = ['config', '-z', '--name-only', '--get-regexp', PROGRAM_SETTINGS]
    const { stdout } = await this.spawnRead(cwd, { args, config: FIXED_CONFIG }, { env })
    return [...FIXED_CONFIG, ...withoutPrograms(stdout.split('\0').filter(Boolean))]
  }

  private async spawnRead(cwd: string, call: Invocation, options: GitOptions): Promise<GitResult> {
    const limit = new AbortController()
    const giveUp = (): void =>
      limit.abort(
        new SpinneyError(
          'git-timeout',
          `git ${subcommandOf(call.args)} gave no answer in ${READ_LIMIT_MS / 60_000} minutes.`,
          `Run it in ${cwd} to see what holds it up.`,
        ),
      )
    const timer = setTimeout(giveUp, READ_LIMIT_MS)
    const signal = options.signal ? AbortSignal.any([options.signal, limit.signal]) : limit.signal
    return this.spawn(cwd, call, { ...options, signal }).finally(() => clearTimeout(timer))
  }

  private async spawn(
    cwd: string,
    { args, config, outlivesHost }: Invocation,
    { input, signal, silenceLimitMs, ...options }: GitOptions,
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
    const command = {
      cwd,
      args,
      env,
      config,
      silenceLimitMs,
      input: typeof input === 'string' ? encodeNames(input) : input,
    }
    const running = outlivesHost
      ? this.starters.lasting(command, signal, this.orphans.newMarker(cwd))
      : this.starters.brief(command, signal)
    const exit = await running.finally(() => signal?.throwIfAborted())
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
