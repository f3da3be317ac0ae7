import { MAX_TEXT_FILE_BYTES } from '../../shared/limits.ts'
import type { FileStatus } from '../../shared/methods/files.ts'
import type { Environment } from '../system/environment.ts'
import type { Git } from './runner.ts'

export interface DiffEntry {
  path: string
  oldPath: string | null
  status: FileStatus
  added: number
  removed: number
  binary: boolean
}

const STATUSES: Record<string, FileStatus> = { A: 'added', D: 'deleted', R: 'renamed', U: 'conflicted' }

/**
 * The files that differ between two revisions, or between one and the disk. For the disk, `env` must name a
 * copy of the index, since Git refreshes it.
 */
export async function diffFiles(
  git: Git,
  cwd: string,
  revisions: string[],
  env?: Environment,
): Promise<DiffEntry[]> {
  const config = [
    '-c',
    `core.bigFileThreshold=${MAX_TEXT_FILE_BYTES}`,
    ...(env?.GIT_INDEX_FILE ? ['-c', 'diff.autoRefreshIndex=true'] : []),
  ]
  const flags = [
    '--raw',
    '--numstat',
    '-z',
    '--find-renames',
    '--no-ext-diff',
    '--no-textconv',
    '--no-relative',
    '--ignore-submodules=none',
  ]
  const fields = (await git.fields(cwd, [...config, 'diff', ...flags, ...revisions, '--'], { env })).values()
  const next = (): string => fields.next().value ?? ''
  const entries = new Map<string, DiffEntry>()
  for (const field of fields) {
    if (field.startsWith(':')) {
      const letter = field.split(' ')[4]?.[0] ?? ''
      const oldPath = letter === 'R' ? next() : null
      const path = next()
      entries.set(path, {
        path,
        oldPath,
        status: STATUSES[letter] ?? 'modified',
        added: 0,
        removed: 0,
        binary: false,
      })
    } else {
      const [, added, removed, inline] = /^(\S+)\t(\S+)\t(.*)$/s.exec(field) ?? []
      // A rename's two paths follow as fields of their own.
      const entry = entries.get(inline || (next() && next()))
      if (entry)
        Object.assign(entry, {
          added: Number(added) || 0,
          removed: Number(removed) || 0,
          binary: added === '-',
        })
    }
  }
  return [...entries.values()]
}
