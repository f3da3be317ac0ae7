import type { FileStatus } from '../../shared/methods/files.ts'
import type { Git } from './runner.ts'

export interface StatusEntry {
  /** A repository nested in the checkout ends with a slash. */
  path: string
  status: FileStatus
  staged: 'no' | 'partly' | 'yes'
}

function describe(code: string): Omit<StatusEntry, 'path'> {
  if (code === '??') return { status: 'untracked', staged: 'no' }
  if (/U|AA|DD/.test(code)) return { status: 'conflicted', staged: 'no' }
  const status = code.includes('D') ? 'deleted' : code.includes('A') ? 'added' : 'modified'
  return { status, staged: code[0] === ' ' ? 'no' : code[1] === ' ' ? 'yes' : 'partly' }
}

/** Every uncommitted change, whatever the user's settings hide. */
export async function readStatus(git: Git, cwd: string): Promise<StatusEntry[]> {
  const args = [
    'status',
    '--porcelain=v1',
    '-z',
    '--untracked-files=all',
    '--no-renames',
    '--ignore-submodules=none',
  ]
  return (await git.fields(cwd, args)).map((field) => ({
    path: field.slice(3),
    ...describe(field.slice(0, 2)),
  }))
}

/** Ignored files, and ignored folders as a whole, which end with a slash. */
export async function listIgnored(git: Git, cwd: string): Promise<string[]> {
  const args = [
    'status',
    '--porcelain=v1',
    '-z',
    '--untracked-files=all',
    '--no-renames',
    '--ignored=matching',
    '--ignore-submodules=all',
  ]
  return (await git.fields(cwd, args)).flatMap((field) => (field.startsWith('!!') ? [field.slice(3)] : []))
}

/** Those of `paths` that are ignored. One inside a submodule or behind a link ends the check, and counts as not. */
export async function whichIgnored(git: Git, cwd: string, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set()
  // The prefix keeps a name that starts with a colon from being read as pathspec magic.
  const input = paths.map((path) => `./${path}\0`).join('')
  const ignored = await git.fields(cwd, ['check-ignore', '-z', '--stdin'], { input, expect: [1, 128] })
  return new Set(ignored.map((path) => path.slice(2)))
}
