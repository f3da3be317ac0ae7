import { spawn } from 'node:child_process'
import { homedir, userInfo } from 'node:os'
import { delimiter } from 'node:path'
import { withOwnDescriptors } from '../../../sockets/own-descriptors.ts'
import { environmentIn, type KnownCheckout } from './checkout-environment.ts'
import type { Environment } from './environment.ts'
import { parseEnvironment, withoutFolderTools } from './folder-tools.ts'

/**
 * The user's environment, as a terminal of theirs would have it. For a folder of a checkout, it has that
 * checkout's venv and nothing of any other checkout. `instead` is a caller's own environment to start from.
 */
export type LoginEnvironment = (folder?: string, instead?: Environment) => Promise<Environment>

/** A profile that waits for input or the network must not hold up the app. */
const TIME_LIMIT_MS = 10_000
const MARK = '__spinney_environment__'
/** What belongs to Spinney's own process, or to the repository or terminal that started it. */
const NOT_INHERITED =
  /^(GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|CONFIG_PARAMETERS|NAMESPACE)$|NODE_ENV$|ELECTRON_|CHROME_DESKTOP$|npm_|INIT_CWD$|SPINNEY_(?!HOME$)|OFFSITE_|(OLD)?PWD$|SHLVL$|_$|TMUX|TERM_PROGRAM|CLAUDECODE$|COLUMNS$|LINES$)/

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

export function loginShell(env: Environment): string[] {
  if (process.platform === 'win32') return ['powershell.exe', '-NoLogo']
  // The environment is a login's already, and Debian's profile would reset its PATH. macOS's only adds to it.
  return [env.SHELL || userInfo().shell || '/bin/sh', ...(process.platform === 'darwin' ? ['-l'] : [])]
}

function askShell(inherited: Environment): Promise<Environment> {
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
      clearTimeout(timer)
      child.stdout.destroy()
      resolve(cleaned(parseEnvironment(output.split(MARK)[1] ?? '')))
    }
    const timer = setTimeout(() => {
      child.kill('SIGKILL')
      finish()
    }, TIME_LIMIT_MS)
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
  return askShell({ ...Object.fromEntries(start), PATH: '/usr/bin:/bin' })
}

async function read(home: string): Promise<Environment> {
  const inherited = await inheritedFrom(process.env)
  const login = process.platform === 'win32' ? {} : await askShell(inherited)
  const loginPath = login.PATH?.split(delimiter) ?? []
  // Folders that only the starting shell had (an activated toolchain) go first; npm's own additions do not.
  const extra = (inherited.PATH ?? '')
    .split(delimiter)
    .filter(
      (folder) =>
        folder && !loginPath.includes(folder) && !/node_modules[\\/]\.bin$|node-gyp-bin$/.test(folder),
    )
  return { ...inherited, ...login, PATH: [...extra, ...loginPath].join(delimiter), SPINNEY_HOME: home }
}

export function createLoginEnvironment(home: string, checkouts: () => KnownCheckout[]): LoginEnvironment {
  const environment = read(home)
  let profile: Promise<Environment> | undefined
  function profileOnce(): Promise<Environment> {
    profile ??= readProfile()
    return profile
  }
  return async (folder, instead) => {
    const env = instead ? { ...(await inheritedFrom(instead)), SPINNEY_HOME: home } : await environment
    return folder ? environmentIn(folder, env, checkouts(), profileOnce) : env
  }
}
