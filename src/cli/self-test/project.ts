// The throwaway repository. Its commands need only Git and Spinney's own runtime, in either kind of shell.

import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { inQuotes, shellOf } from '../../shared/shell-words.ts'

export const IGNORED_FILE = join('cache', 'données 1.txt')
export const BASE = 'main'

const SERVER = `require('node:http')
  .createServer((request, response) => response.end(process.cwd()))
  .listen(Number(process.env.SPINNEY_PORT), '127.0.0.1')
`

function serverCommand(): string {
  const runtime = inQuotes(process.execPath, shellOf(process.platform))
  // PowerShell waits for a program with a window only if its output goes somewhere.
  return process.platform === 'win32'
    ? `$env:ELECTRON_RUN_AS_NODE = 1; & ${runtime} server.cjs | Out-Host`
    : `ELECTRON_RUN_AS_NODE=1 ${runtime} server.cjs`
}

/** Git must not be led to the repository that the command was run in. */
export function git(cwd: string, ...args: string[]): string {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY)$/.test(name),
    ),
  )
  return execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe', windowsHide: true }).trim()
}

export function makeProject(path: string): void {
  const setup = {
    include: ['cache'],
    setup: ['git --version && git config --file setup.log step.ran yes'],
    run: [{ name: 'web', steps: [serverCommand()] }],
    checks: ['git cat-file -e HEAD:work.txt'],
  }
  const files = {
    '.gitignore': 'cache\n*.log\n',
    '.spinney/worktree.json': JSON.stringify(setup),
    'server.cjs': SERVER,
    [IGNORED_FILE]: 'copied',
  }
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true })
    writeFileSync(join(path, name), text)
  }
  git(path, 'init', `--initial-branch=${BASE}`)
  // None of the user's hooks or ignore rules applies here, and nothing is signed with their key.
  const config = {
    'user.name': 'Spinney',
    'user.email': 'spinney@localhost',
    'commit.gpgSign': 'false',
    'core.excludesFile': join(path, '.git', 'no-excludes'),
    'core.hooksPath': join(path, '.git', 'no-hooks'),
  }
  for (const [key, value] of Object.entries(config)) git(path, 'config', key, value)
  git(path, 'add', '--force', '.gitignore', '.spinney', 'server.cjs')
  git(path, 'commit', '--message', 'Start')
}
