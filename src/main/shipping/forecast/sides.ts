// One worktree's work as a commit that exists only for the forecast.
import { lstat } from 'node:fs/promises'
import { join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import { MAX_TEXT_FILE_BYTES } from '../../../shared/limits.ts'
import {
  changedPaths,
  mergeBase,
  mergeOver,
  privateCommit,
  readStatus,
  withIndexCopy,
  type Git,
  type PathChange,
} from '../../platform/git/index.ts'
import type { ObjectStore } from './object-store.ts'

/** The paths that one side of a merge has changed, in the forms that can clash. */
export interface Footprint {
  files: Set<string>
  /** Folders that hold a change, which clash with a file of that name. */
  folders: Set<string>
  /** Folders that gained a file, and those that lost one and so may have been renamed. */
  gained: Set<string>
  lost: Set<string>
}

export interface Party {
  commit: string
  /** Equal keys merge alike. */
  key: string
  own: Footprint
}

export interface Side extends Party {
  head: string
  /** Of the uncommitted files. */
  bytes: number
  /** The base's tip, and what it has changed since this branch left it. */
  base: Party
}

function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))
}

function footprintOf(changes: PathChange[]): Footprint {
  const folders = (kinds: string): Set<string> =>
    new Set(changes.filter(({ kind }) => kinds.includes(kind)).flatMap(({ path }) => foldersOf(path)))
  return {
    files: new Set(changes.map(({ path }) => path)),
    folders: folders('ADMT'),
    gained: folders('A'),
    lost: folders('D'),
  }
}

const meet = (one: Set<string>, other: Set<string>): boolean => [...one].some((path) => other.has(path))

export function overlap(a: Footprint, b: Footprint): boolean {
  return (
    meet(a.files, b.files) ||
    meet(a.files, b.folders) ||
    meet(b.files, a.folders) ||
    meet(a.gained, b.lost) ||
    meet(b.gained, a.lost)
  )
}

/** Null if nothing is uncommitted. Untracked dumps and logs past the size of a text file are left out. */
async function uncommittedTree(
  git: Git,
  checkout: string,
  objects: ObjectStore,
): Promise<{ tree: string; bytes: number } | null> {
  const status = (await readStatus(git, checkout)).filter(({ path }) => !path.endsWith('/'))
  const files = await Promise.all(
    status.map(async (entry) => ({
      ...entry,
      stats: await lstat(join(checkout, entry.path)).catch(() => null),
    })),
  )
  const wanted = files.filter(
    ({ status, stats }) => status !== 'untracked' || (stats?.size ?? 0) <= MAX_TEXT_FILE_BYTES,
  )
  if (wanted.length === 0) return null
  // A deleted file whose name is now a folder's.
  const isReplaced = ({ status, stats }: (typeof files)[number]): boolean =>
    status === 'deleted' && stats?.isDirectory() === true
  return withIndexCopy(checkout, async (index) => {
    const env = { ...objects.env, ...index }
    const update = async (flags: string[], entries: typeof files): Promise<void> => {
      const config = ['-c', 'core.safecrlf=false', '-c', 'core.splitIndex=false']
      const input = entries.map(({ path }) => `${path}\0`).join('')
      if (input)
        await git.run(checkout, [...config, 'update-index', ...flags, '-z', '--stdin'], { env, input })
    }
    await update(['--force-remove'], wanted.filter(isReplaced))
    await update(
      ['--add', '--remove', '--replace'],
      wanted.filter((file) => !isReplaced(file)),
    )
    const bytes = wanted.reduce((sum, { stats }) => sum + (stats?.size ?? 0), 0)
    return { tree: await git.text(checkout, ['write-tree'], { env }), bytes }
  })
}

/** A side that holds only its work since `start`, on the base's tip. If that conflicts, it stays as it was. */
export async function withOwnWorkOnly(
  git: Git,
  checkout: string,
  side: Side,
  start: string,
  objects: ObjectStore,
): Promise<Side> {
  const { env } = objects
  const tip = side.base.commit
  const { clean, tree } = await mergeOver(
    git,
    checkout,
    start,
    [`${side.commit}^{tree}`, `${tip}^{tree}`],
    env,
  )
  if (!clean) return side
  const commit = await privateCommit(git, checkout, tree, [tip], env)
  const own = footprintOf(await changedPaths(git, checkout, tip, commit, env))
  return { ...side, commit, own, base: { ...side.base, own: footprintOf([]) } }
}

/** `earlier` is returned as it is if nothing has changed. */
export async function readSide(
  git: Git,
  checkout: string,
  baseTip: string,
  objects: ObjectStore,
  earlier: Side | undefined,
): Promise<Side> {
  // A file may vanish while Git reads it.
  const snapshot = (): ReturnType<typeof uncommittedTree> => uncommittedTree(git, checkout, objects)
  const [head, dirty] = await Promise.all([
    git.text(checkout, ['rev-parse', 'HEAD']),
    snapshot().catch(snapshot),
  ])
  const key = `${head}+${dirty?.tree ?? ''}`
  if (earlier?.key === key && earlier.base.commit === baseTip) return earlier
  if (dirty) objects.count(dirty.bytes)
  const [commit, start] = await Promise.all([
    dirty ? privateCommit(git, checkout, dirty.tree, [head], objects.env) : head,
    mergeBase(git, checkout, head, baseTip),
  ])
  if (!start)
    throw new SpinneyError('unrelated', 'It shares no history with its base.', 'Give it another base.')
  const [own, theirs] = await Promise.all([
    changedPaths(git, checkout, start, commit, objects.env),
    changedPaths(git, checkout, start, baseTip),
  ])
  return {
    head,
    commit,
    key,
    bytes: dirty?.bytes ?? 0,
    own: footprintOf(own),
    base: { commit: baseTip, key: baseTip, own: footprintOf(theirs) },
  }
}
