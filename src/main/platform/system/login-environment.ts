import { spawn } from 'node:child_process'
import { homedir } from 'node:os'
import { delimiter } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { Signal } from '../../../shared/signal.ts'
import { withOwnDescriptors } from '../../../sockets/own-descriptors.ts'
import { environmentIn, type KnownCheckout } from './checkout-environment.ts'
import type { Environment } from './environment.ts'
import { parseEnvironment, withoutFolderTools } from './folder-tools.ts'
import { beforeLogin, loginShell, withLongPaths } from './login-shell.ts'

/**
 * The user's environment, as a terminal of theirs would have it. For a folder of a checkout, it has that
 * checkout's venv and nothing of any other checkout. `instead` is a caller's own environment to start from.
 */
export type LoginEnvironment = (folder?: string, instead?: Environment) => Promise<Environment>

/** A profile that waits for input or the network must not hold up the app. */
const PATIENCE_MS = 10_000
/** It is still heard until then. */
const TIME_LIMIT_MS = 120_000
const MARK = '__spinney_environment__'
/** What belongs to Spinney's own process, or to the repository or terminal that started it. */
const NOT_INHERITED =
  /^(GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|CONFIG_PARAMETERS|NAMESPACE)$|NODE_ENV$|ELECTRON_|CHROME_DESKTOP$|npm_|INIT_CWD$|SPINNEY_(?!HOME$|PORT_RANGE$)|OFFSITE_|(OLD)?PWD$|SHLVL$|_$|TMUX|TERM_PROGRAM|CLAUDECODE$|COLUMNS$|LINES$)/

/** All that a login starts with. */
const BEFORE_LOGIN = /^(HOME|USER|LOGNAME|SHELL|LANG|ZDOTDIR|XDG_CONFIG_HOME)$/

function cleaned(env: Record<string, string | undefined>): Environment {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) =>
      // Windows spells it `Path`, and a plain object is case-sensitive.
      value === undefined || NOT_INHERITED.test(name) ? [] : [[name === 'Path' ? 'PATH' : name, value]],
    ),
  )
}

/** Empty if the shell gave no answer. */
function askShell(inherited: Environment, giveUp: AbortSignal): Promise<Environment> {
  const [shell = ''] = loginShell(inherited)
  return new Promise((resolve) => {
    const child = spawn(
      ...withOwnDescriptors(shell, ['-i', '-l', '-c', `printf ${MARK}; /usr/bin/env -0; printf ${MARK}`]),
      {
        env: inherited,
        cwd: homedir(),
        // In its own session, an interactive shell cannot take over the terminal that started Spinney.
        detached: true,
        stdio: ['ignore', 'pipe', 'ignore'],
      },
    )
    let output = ''
    const finish = (): void => {
      giveUp.removeEventListener('abort', kill)
      child.stdout.destroy()
      resolve(cleaned(parseEnvironment(output.split(MARK)[1] ?? '')))
    }
    const kill = (): void => {
      try {
        // The whole group, since what holds the profile up is one of its children.
        if (child.pid) process.kill(-child.pid, 'SIGKILL')
      } catch {
        // It has just ended.
      }
      finish()
    }
    giveUp.addEventListener('abort', kill)
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      output += chunk
      // A daemon that the profile starts keeps the pipe open, so do not wait for its end.
      if (output.split(MARK).length > 2) finish()
    })
    child.on('error', finish).on('close', finish)
  })
}

async function inheritedFrom(env: Record<string, string | undefined>): Promise<Environment> {
  return cleaned(await withoutFolderTools(cleaned(env)))
}

function readProfile(): Promise<Environment> {
  if (process.platform === 'win32') return Promise.resolve({})
  const start = Object.entries(cleaned(process.env)).filter(([name]) => BEFORE_LOGIN.test(name))
  return askShell({ ...Object.fromEntries(start), PATH: '/usr/bin:/bin' }, AbortSignal.timeout(PATIENCE_MS))
}

function merged(inherited: Environment, login: Environment, home: string): Environment {
  const loginPath = login.PATH?.split(delimiter) ?? []
  // Folders that only the starting shell had (an activated toolchain) go first; npm's own additions do not.
  const extra = (inherited.PATH ?? '')
    .split(delimiter)
    .filter(
      (folder) =>
        folder && !loginPath.includes(folder) && !/node_modules[\\/]\.bin$|node-gyp-bin$/.test(folder),
    )
  return withLongPaths({
    ...inherited,
    ...login,
    PATH: [...extra, ...loginPath].join(delimiter),
    SPINNEY_HOME: home,
  })
}

/** What the user's shell profile sets. Spinney goes on without a slow one, says so, and takes it up when it comes. */
export class Profile {
  /** Why programs may seem to be missing; null once the profile has been read. */
  trouble: string | null = null
  readonly changed = new Signal<void>()
  environment: Promise<Environment>
  /** Set while a slow one is still awaited. */
  late: Promise<unknown> | null = null
  private readonly stopped = new AbortController()

  constructor(home: string, patienceMs: number = PATIENCE_MS) {
    this.environment = this.read(home, patienceMs)
  }

  stop(): void {
    this.stopped.abort()
  }

  private async read(home: string, patienceMs: number): Promise<Environment> {
    const inherited = await inheritedFrom(process.env)
    if (process.platform === 'win32') return merged(inherited, {}, home)
    const [shell = ''] = loginShell(inherited)
    const limit = setTimeout(() => this.stop(), TIME_LIMIT_MS).unref()
    const whole = askShell(beforeLogin(inherited), this.stopped.signal).then((login) => {
      clearTimeout(limit)
      const env = merged(inherited, login, home)
      this.environment = Promise.resolve(env)
      this.late = null
      this.note(
        login.PATH
          ? null
          : `The profile of ${shell} did not run to its end, so Spinney lacks the PATH that it sets.`,
      )
      return env
    })
    const early = await Promise.race([whole, delay(patienceMs, null, { ref: false })])
    if (early) return early
    this.late = whole
    this.note(`The profile of ${shell} is still running, so Spinney lacks the PATH that it sets.`)
    return merged(inherited, {}, home)
  }

  private note(trouble: string | null): void {
    if (trouble === this.trouble) return
    this.trouble = trouble
    this.changed.emit()
  }
}

export const MEND_PROFILE =
  'Agents and tools may seem to be missing. Take out of it what waits, asks or starts another program in its place, then run `spinney host stop`.'

export function createLoginEnvironment(
  home: string,
  login: Profile,
  checkouts: () => KnownCheckout[],
): LoginEnvironment {
  let profile: Promise<Environment> | undefined
  function profileOnce(): Promise<Environment> {
    profile ??= readProfile()
    return profile
  }
  return async (folder, instead) => {
    const env = instead ? { ...(await inheritedFrom(instead)), SPINNEY_HOME: home } : await login.environment
    return folder ? environmentIn(folder, env, checkouts(), profileOnce) : env
  }
}
