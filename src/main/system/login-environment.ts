import { spawn } from 'node:child_process'
import { homedir, userInfo } from 'node:os'
import { delimiter } from 'node:path'
import { withOwnDescriptors } from '../../sockets/own-descriptors.ts'

export type Environment = Record<string, string>
/** The user's environment, as a terminal of theirs would have it. */
export type LoginEnvironment = () => Promise<Environment>

/** A profile that waits for input or the network must not hold up the app. */
const TIME_LIMIT_MS = 10_000
const MARK = '__spinney_environment__'
/** What belongs to Spinney's own process, or to the repository or terminal that started it. */
const NOT_INHERITED =
  /^(GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|CONFIG_PARAMETERS|NAMESPACE)$|NODE_ENV$|ELECTRON_|CHROME_DESKTOP$|npm_|INIT_CWD$|SPINNEY_(?!HOME$)|OFFSITE_|(OLD)?PWD$|SHLVL$|_$|TMUX|TERM_PROGRAM|CLAUDECODE$|COLUMNS$|LINES$)/

function cleaned(entries: [string, string | undefined][]): Environment {
  return Object.fromEntries(
    entries.flatMap(([name, value]) =>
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
      const entries = (output.split(MARK)[1] ?? '').split('\0').filter((entry) => entry.includes('='))
      resolve(
        cleaned(
          entries.map((entry) => [entry.slice(0, entry.indexOf('=')), entry.slice(entry.indexOf('=') + 1)]),
        ),
      )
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

async function read(home: string): Promise<Environment> {
  const inherited = cleaned(Object.entries(process.env))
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

export function createLoginEnvironment(home: string): LoginEnvironment {
  const environment = read(home)
  return () => environment
}
