import type { FileStatus } from '../../../shared/methods/files.ts'
import type { Environment } from '../system/index.ts'
import { isClutter } from './clutter.ts'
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
export async function readStatus(git: Git, cwd: string, env?: Environment): Promise<StatusEntry[]> {
  const args = [
    'status',
    '--porcelain=v1',
    '-z',
    '--untracked-files=all',
    '--no-renames',
    '--ignore-submodules=none',
  ]
  const fields = await git.fields(cwd, args, { env })
  return fields
    .filter((field) => !(field.startsWith('??') && isClutter(field.slice(3))))
    .map((field) => ({
      path: field.slice(3),
      ...describe(field.slice(0, 2)),
    }))
}

export function conflictsIn(status: StatusEntry[]): string[] {
  return status.filter((entry) => entry.status === 'conflicted').map(({ path }) => path)
}

export function hasStaged(status: StatusEntry[]): boolean {
  return status.some(({ staged }) => staged !== 'no')
}
