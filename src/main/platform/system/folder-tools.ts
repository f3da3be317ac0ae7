// direnv and mise load a folder's own variables, but only from a file that the user has trusted at that path.
import { existsSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Environment } from './environment.ts'
import { findExecutable } from './executables.ts'
import { runProgram, type ProgramResult } from './run-program.ts'

/** An `.envrc` may build a whole toolchain the first time. */
const LIMIT_MS = 120_000

interface FolderTool {
  program: string
  files: string[]
  /** Set in a shell in which the tool has loaded something. */
  loadedMark: string
  /** Shell text that takes back what it loaded, when run outside that folder. */
  unload: string
  /** Prints, as JSON, the variables to set and (as null) to remove. */
  load: string[]
  status: string[]
  isTrusted: (status: string) => boolean
  trust: string[]
  /** For a tool that trusts a path whatever it holds later. */
  untrust?: string[]
}

const TOOLS: FolderTool[] = [
  {
    program: 'direnv',
    files: ['.envrc'],
    loadedMark: 'DIRENV_DIFF',
    unload: 'eval "$(direnv export bash)"',
    load: ['export', 'json'],
    status: ['status'],
    // Since 2.33 it prints a number, where 0 means allowed.
    isTrusted: (status) => /^Found RC allowed (true|0)$/m.test(status),
    trust: ['allow'],
  },
  {
    program: 'mise',
    files: ['mise.toml', '.mise.toml', 'mise.local.toml', '.mise.local.toml', '.config/mise.toml'],
    loadedMark: '__MISE_DIFF',
    unload: 'eval "$(mise hook-env --force --shell bash)"',
    load: ['env', '--json'],
    status: ['trust', '--show'],
    // It lists the folders above first.
    isTrusted: (status) => /: trusted$/.test(status.trimEnd()),
    trust: ['trust'],
    untrust: ['trust', '--untrust'],
  },
]

function filesOf(tool: FolderTool, folder: string): string[] {
  return tool.files.filter((file) => existsSync(join(folder, file)))
}

function toolsFor(folder: string, env: Environment): FolderTool[] {
  return TOOLS.filter((tool) => filesOf(tool, folder).length > 0 && findExecutable(tool.program, env))
}

function ask(tool: FolderTool, args: string[], cwd: string, env: Environment): Promise<ProgramResult> {
  return runProgram([tool.program, ...args], { cwd, env, limitMs: LIMIT_MS })
}

async function isTrusted(tool: FolderTool, folder: string, env: Environment): Promise<boolean> {
  return tool.isTrusted((await ask(tool, tool.status, folder, env)).stdout)
}

export function parseEnvironment(listing: string): Environment {
  const entries = listing.split('\0').filter((entry) => entry.includes('='))
  return Object.fromEntries(
    entries.map((entry) => [entry.slice(0, entry.indexOf('=')), entry.slice(entry.indexOf('=') + 1)]),
  )
}

/** The environment as it would be after leaving the folder that it was taken in. */
export async function withoutFolderTools(env: Environment): Promise<Environment> {
  const loaded = TOOLS.filter(({ loadedMark, program }) => env[loadedMark] && findExecutable(program, env))
  if (loaded.length === 0 || !findExecutable('bash', env)) return env
  const script = [...loaded.map(({ unload }) => unload), '/usr/bin/env -0'].join('\n')
  const { code, stdout } = await runProgram(['bash', '-c', script], {
    cwd: homedir(),
    env,
    limitMs: LIMIT_MS,
  })
  return code === 0 ? parseEnvironment(stdout) : env
}

/** With what the tools load in `folder`, as a shell with their hooks would have it. They refuse an untrusted file. */
export async function withFolderTools(env: Environment, folder: string): Promise<Environment> {
  let result = env
  for (const tool of toolsFor(folder, env)) {
    const { code, stdout } = await ask(tool, tool.load, folder, result)
    if (code !== 0 || !stdout.trim()) continue
    const changed = Object.entries<string | null>({ ...result, ...JSON.parse(stdout) })
    result = Object.fromEntries(changed.filter((entry): entry is [string, string] => entry[1] !== null))
  }
  return result
}

function sameFiles(tool: FolderTool, first: string, second: string): boolean {
  const textOf = (folder: string, file: string): string | null =>
    existsSync(join(folder, file)) ? readFileSync(join(folder, file), 'latin1') : null
  return filesOf(tool, second).every((file) => textOf(first, file) === textOf(second, file))
}

/** Trusts the worktree's files where they equal the main checkout's trusted ones. Returns a warning for those that differ. */
export async function passOnTrust(main: string, worktree: string, env: Environment): Promise<string[]> {
  const warnings: string[] = []
  for (const tool of toolsFor(worktree, env)) {
    if (filesOf(tool, main).length === 0 || !(await isTrusted(tool, main, env))) continue
    const files = filesOf(tool, worktree)
    if (sameFiles(tool, main, worktree)) {
      for (const file of files) await ask(tool, [...tool.trust, join(worktree, file)], worktree, env)
    } else if (!(await isTrusted(tool, worktree, env))) {
      const command = [tool.program, ...tool.trust].join(' ')
      warnings.push(
        `${files.join(', ')} differs from the main checkout’s, so ${tool.program} does not load it here. Read it, then run \`${command}\`.`,
      )
    }
  }
  return warnings
}

/** Runs `change`, which edits the folder's files, and leaves trusted what was trusted before. */
export async function keepingTrust(
  folder: string,
  env: Environment,
  change: () => Promise<void>,
): Promise<void> {
  const trusted: FolderTool[] = []
  for (const tool of toolsFor(folder, env)) if (await isTrusted(tool, folder, env)) trusted.push(tool)
  await change()
  for (const tool of trusted)
    for (const file of filesOf(tool, folder))
      await ask(tool, [...tool.trust, join(folder, file)], folder, env)
}

/** A new worktree may have the path of an earlier one, and must not come into that one's trust. */
export async function dropEarlierTrust(folder: string, env: Environment): Promise<void> {
  for (const tool of toolsFor(folder, env)) {
    if (!tool.untrust) continue
    for (const file of filesOf(tool, folder))
      await ask(tool, [...tool.untrust, join(folder, file)], homedir(), env)
  }
}
