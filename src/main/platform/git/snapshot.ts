import { copyFile, lstat, mkdtemp, rm, stat, utimes } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { hasCode } from '../../../shared/errors.ts'
import { MAX_SNAPSHOT_FILE_BYTES } from '../../../shared/limits.ts'
import { onDisk, type Environment } from '../system/index.ts'
import { WITHOUT_CLUTTER } from './clutter.ts'
import { gitDirOf } from './git-dir.ts'
import type { Git } from './runner.ts'

export async function copyIndex(checkout: string, copy: string): Promise<void> {
  const original = join(gitDirOf(checkout), 'index')
  try {
    // Git tells from the index's own time which files may have changed unnoticed.
    const { atime, mtimeMs } = await stat(original)
    await copyFile(original, copy)
    await utimes(copy, atime, Math.floor(mtimeMs / 1000))
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) throw error
  }
}

/** Lends `work` an environment in which Git uses a copy of the index, so the real one is never touched or locked. */
export async function withIndexCopy<Result>(
  checkout: string,
  work: (env: Environment) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'spinney-index-'))
  const copy = join(folder, 'index')
  try {
    await copyIndex(checkout, copy)
    return await work({ GIT_INDEX_FILE: copy })
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

/** The untracked files past a size, and the nested repositories, as pathspecs that leave them out. */
async function exclusions(git: Git, checkout: string, env: Environment, maxBytes: number): Promise<string[]> {
  const others = await git.fields(checkout, ['ls-files', '-z', '--others', '--exclude-standard'], { env })
  const sizes = await Promise.all(
    others.map(async (path) => (await lstat(onDisk(checkout, path)).catch(() => null))?.size ?? 0),
  )
  return others
    .filter((path, index) => path.endsWith('/') || (sizes[index] ?? 0) > maxBytes)
    .map((path) => `:(exclude,literal)${path}`)
}

/** Fills the index that `env` names with the files on disk, and returns their tree. */
export async function writeFilesAsTree(
  git: Git,
  checkout: string,
  env: Environment,
  maxUntrackedBytes?: number,
): Promise<string> {
  const add = [
    '-c',
    'core.safecrlf=false',
    '-c',
    'core.splitIndex=false',
    'add',
    '--all',
    '--',
    WITHOUT_CLUTTER,
  ]
  const whole =
    maxUntrackedBytes === undefined && (await git.run(checkout, add, { env, expect: [128] })).code === 0
  // A nested repository with no commit cannot be added, and a file may vanish while Git reads it.
  if (!whole)
    await git.run(
      checkout,
      [...add, '.', ...(await exclusions(git, checkout, env, maxUntrackedBytes ?? Infinity))],
      { env },
    )
  return git.text(checkout, ['write-tree'], { env })
}

/** A tree of the files on disk, untracked ones included and ignored ones not. `env` may send its objects elsewhere. */
export function snapshotTree(git: Git, checkout: string, env: Environment = {}): Promise<string> {
  return withIndexCopy(checkout, (index) => writeFilesAsTree(git, checkout, { ...env, ...index }))
}

/** For a snapshot that is taken often, which an untracked dump or data set must not slow or swell. */
export function lightSnapshotTree(git: Git, checkout: string): Promise<string> {
  return withIndexCopy(checkout, (env) => writeFilesAsTree(git, checkout, env, MAX_SNAPSHOT_FILE_BYTES))
}

const SPINNEY = { NAME: 'Spinney', EMAIL: 'spinney@localhost' }
const IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) =>
    Object.entries(SPINNEY).map(([key, value]) => [`GIT_${role}_${key}`, value]),
  ),
)

/** A commit for Spinney's own use: unsigned, and made even if the user has no Git identity. */
export function privateCommit(
  git: Git,
  cwd: string,
  tree: string,
  parents: string[],
  env: Environment = {},
): Promise<string> {
  const args = [
    'commit-tree',
    '--no-gpg-sign',
    '-m',
    'Snapshot',
    ...[...new Set(parents)].flatMap((parent) => ['-p', parent]),
    tree,
  ]
  return git.text(cwd, args, { env: { ...IDENTITY, ...env } })
}
