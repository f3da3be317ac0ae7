// Makes the change between two trees in a third, file by file. A merge of whole trees would follow renames, and so
// change files that were never listed.
import {
  changedPaths,
  editTree,
  mergeOver,
  privateCommit,
  resetPaths,
  type Git,
  type PathChange,
} from '../../platform/git/index.ts'
import { withFolders } from './uncovered.ts'

export interface TreeChange {
  from: string
  to: string
}

export interface Transplanted {
  tree: string
  /** How `tree` differs from the tree that was given. */
  changes: PathChange[]
  /** Left as they were, since the change meets another there. */
  blocked: string[]
}

const pathsOf = (changes: PathChange[]): string[] => changes.map(({ path }) => path)

/** `tree`, with these paths as `source` has them. */
export async function withPathsFrom(
  git: Git,
  checkout: string,
  tree: string,
  source: string,
  paths: string[],
): Promise<string> {
  if (paths.length === 0) return tree
  return editTree(git, checkout, tree, (env) => resetPaths(git, checkout, source, paths, env))
}

/** Returns `to` with the lines of `onto` merged into these files, which all three trees have. */
async function mergeLines(
  git: Git,
  checkout: string,
  { from, to }: TreeChange,
  onto: string,
  paths: string[],
): Promise<{ source: string; conflicts: string[] }> {
  if (paths.length === 0) return { source: to, conflicts: [] }
  const [base, ours] = await Promise.all([
    privateCommit(git, checkout, from, []),
    withPathsFrom(git, checkout, from, onto, paths),
  ])
  const { tree, conflicts } = await mergeOver(git, checkout, base, [ours, to])
  return { source: tree, conflicts }
}

/** Takes these paths from `source`, but none that would displace another, as a file does a folder of its name. */
async function takeOnly(
  git: Git,
  checkout: string,
  onto: string,
  source: string,
  paths: string[],
): Promise<Transplanted> {
  const tree = await withPathsFrom(git, checkout, onto, source, paths)
  const changes = await changedPaths(git, checkout, onto, tree)
  const asked = new Set(paths)
  const displaced = new Set(pathsOf(changes).filter((path) => !asked.has(path)))
  if (displaced.size === 0) return { tree, changes, blocked: [] }
  const theirFolders = new Set([...displaced].flatMap(withFolders))
  const displaces = (path: string): boolean =>
    theirFolders.has(path) || withFolders(path).some((folder) => displaced.has(folder))
  const harmless = paths.filter((path) => !displaces(path))
  if (harmless.length === paths.length) return { tree: onto, changes: [], blocked: paths }
  const rest = await takeOnly(git, checkout, onto, source, harmless)
  return { ...rest, blocked: [...paths.filter(displaces), ...rest.blocked] }
}

export async function transplant(
  git: Git,
  checkout: string,
  change: TreeChange,
  onto: string,
  leaveOut: ReadonlySet<string> = new Set(),
): Promise<Transplanted> {
  const [wanted, others, unlike] = await Promise.all([
    changedPaths(git, checkout, change.from, change.to),
    changedPaths(git, checkout, change.from, onto),
    changedPaths(git, checkout, onto, change.to),
  ])
  const otherKinds = new Map(others.map(({ path, kind }) => [path, kind]))
  const stillUnlike = new Set(pathsOf(unlike))
  const due = wanted.filter(({ path }) => stillUnlike.has(path) && !leaveOut.has(path))
  const editedInBoth = pathsOf(due.filter(({ path, kind }) => kind === 'M' && otherKinds.get(path) === 'M'))
  const { source, conflicts } = await mergeLines(git, checkout, change, onto, editedInBoth)
  const merged = new Set(editedInBoth.filter((path) => !conflicts.includes(path)))
  const isFree = (path: string): boolean => !otherKinds.has(path) || merged.has(path)
  const taken = await takeOnly(git, checkout, onto, source, pathsOf(due).filter(isFree))
  return { ...taken, blocked: [...pathsOf(due).filter((path) => !isFree(path)), ...taken.blocked] }
}
