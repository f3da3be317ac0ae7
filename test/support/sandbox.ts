import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'

const AGENTS = [
  'claude',
  'codex',
  'opencode',
  'gemini',
  'copilot',
  'cursor-agent',
  'agent',
  'aider',
  'pi',
  'qwen',
  'agy',
  'amp',
  'goose',
  'crush',
]
const PASSED_ON =
  /^(DISPLAY|XAUTHORITY|TMPDIR|TEMP|TMP|SystemRoot|PATHEXT|ComSpec|ELECTRON_(EXEC|OVERRIDE_DIST)_PATH)$/i
const made: string[] = []

/** Hosts do not know each other's leases, so tests that run at once get 75 windows each. */
function ownPorts(): Record<string, string> {
  const { VITEST_POOL_ID, TEST_PARALLEL_INDEX } = process.env
  const worker = VITEST_POOL_ID ?? TEST_PARALLEL_INDEX
  if (worker === undefined) return {}
  const first = 10_100 + (Number(worker) % 3) * 7500
  return { SPINNEY_PORT_RANGE: `${first}-${first + 7499}` }
}

export function temporaryFolder() {
  made.push(realpathSync(mkdtempSync(join(tmpdir(), 'spinney-'))))
  return made.at(-1)!
}

export function removeFolders() {
  for (const folder of made.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
}

/** A folder with an agent in it is replaced by links to all its other programs. */
function withoutAgents(folder: string, standIn: string) {
  const names = readdirSync(folder)
  if (!names.some((name) => AGENTS.includes(name))) return folder
  mkdirSync(standIn)
  for (const name of names) if (!AGENTS.includes(name)) symlinkSync(join(folder, name), join(standIn, name))
  return standIn
}

/**
 * An environment with a throwaway home in `root`, a Git identity, and no agent on the PATH, not even after a
 * login shell has run. Programs put in `<root>/bin` come first.
 */
export function isolatedEnvironment(root: string): Record<string, string> {
  const home = join(root, 'home')
  mkdirSync(home)
  mkdirSync(join(root, 'bin'))
  const system =
    process.platform === 'win32'
      ? process.env.PATH!.split(delimiter)
      : ['/usr/bin', '/usr/sbin', '/bin', '/sbin']
  const git = process.env.PATH!.split(delimiter).filter((folder) => existsSync(join(folder, 'git')))
  const folders = [dirname(process.execPath), ...git.slice(0, 1), ...system]
    .filter(existsSync)
    .map((folder) => realpathSync(folder))
  const safe = [...new Set(folders)].map((folder, index) =>
    withoutAgents(folder, join(root, `path-${index}`)),
  )
  const PATH = [join(root, 'bin'), ...safe].join(delimiter)
  writeFileSync(join(home, '.profile'), `export PATH='${PATH}'\n. ~/.bashrc\n`)
  writeFileSync(join(home, '.bashrc'), `PS1='\\W $ '\n`)
  writeFileSync(
    join(home, '.gitconfig'),
    '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n[protocol "file"]\nallow = always\n',
  )
  const passed = Object.entries(process.env).filter(([name]) => PASSED_ON.test(name)) as [string, string][]
  return {
    ...Object.fromEntries(passed),
    ...ownPorts(),
    PATH,
    HOME: home,
    USERPROFILE: home,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
  }
}
