import { MAX_TEXT_FILE_BYTES } from '../../../shared/limits.ts'
import type { FileStatus } from '../../../shared/methods/files.ts'
import type { Environment } from '../system/index.ts'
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

/** Whatever the user's settings say. */
function diffArgs(format: string[], revisions: string[], env?: Environment): string[] {
  const config = [
    '-c',
    `core.bigFileThreshold=${MAX_TEXT_FILE_BYTES}`,
    ...(env?.GIT_INDEX_FILE ? ['-c', 'diff.autoRefreshIndex=true'] : []),
  ]
  const flags = [
    '--find-renames',
    '--no-ext-diff',
    '--no-textconv',
    '--no-relative',
    '--ignore-submodules=none',
  ]
  return [...config, 'diff', ...format, ...flags, ...revisions, '--']
}

/** As `diffFiles`, but the patch. */
export async function diffPatch(
  git: Git,
  cwd: string,
  revisions: string[],
  env?: Environment,
  /** Comes before every path. */
  start: string = '',
): Promise<string> {
  const format = [
    '--patch',
    '--no-color',
    `--src-prefix=a/${start}`,
    `--dst-prefix=b/${start}`,
    '--submodule=short',
  ]
  return (await git.run(cwd, diffArgs(format, revisions, env), { env })).stdout
}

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
  const args = diffArgs(['--raw', '--numstat', '-z'], revisions, env)
  const fields = (await git.fields(cwd, args, { env })).values()
  const nextField = (): string => fields.next().value ?? ''
  const entries = new Map<string, DiffEntry>()

  function readStatusLine(line: string): void {
    const letter = line.split(' ')[4]?.[0] ?? ''
    const oldPath = letter === 'R' ? nextField() : null
    const path = nextField()
    const status = STATUSES[letter] ?? 'modified'
    entries.set(path, { path, oldPath, status, added: 0, removed: 0, binary: false })
  }

  /** A rename's old and new path follow its counts as fields of their own. */
  function readRenamedPath(): string {
    nextField()
    return nextField()
  }

  function readCounts(line: string): void {
    const [, added, removed, path] = /^(\S+)\t(\S+)\t(.*)$/s.exec(line) ?? []
    const entry = entries.get(path || readRenamedPath())
    if (!entry) return
    entry.binary = added === '-'
    entry.added = entry.binary ? 0 : Number(added)
    entry.removed = entry.binary ? 0 : Number(removed)
  }

  for (const field of fields) {
    if (field.startsWith(':')) readStatusLine(field)
    else readCounts(field)
  }
  return [...entries.values()]
}
