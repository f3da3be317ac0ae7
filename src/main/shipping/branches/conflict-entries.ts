// Conflicts as Git's index has them. It remembers the sides of one that has been staged, so those are found too.
import { basename, dirname, join } from 'node:path'
import type { PausedOperation } from '../../../shared/methods/review.ts'
import { diffFiles, type Git } from '../../platform/git/index.ts'
import { mergedCommits, type GitSide } from './paused-sides.ts'

export interface Entry {
  mode: string
  object: string
}

export type Stages = Partial<Record<GitSide | 'base', Entry>>

export interface ConflictEntries {
  path: string
  /** Git spreads these two over several paths, which make sense only together. */
  spread: 'renamed' | 'file-or-folder' | null
  /** What each side has at each of its paths. */
  files: Map<string, Stages>
  /** Those of its paths that Git still holds as conflicts. */
  unmerged: string[]
}

type Tree = Map<string, Entry>

export const STAGES = ['base', 'ours', 'theirs'] as const

async function readStages(git: Git, checkout: string, flag: string): Promise<Map<string, Stages>> {
  const found = new Map<string, Stages>()
  for (const field of await git.fields(checkout, ['ls-files', '-z', flag])) {
    const [, mode = '', object = '', number, path = ''] = /^(\d+) (\w+) (\d)\t(.*)$/s.exec(field) ?? []
    const stage = STAGES[Number(number) - 1]
    if (stage) found.set(path, { ...found.get(path), [stage]: { mode, object } })
  }
  return found
}

function readUnmerged(git: Git, checkout: string): Promise<Map<string, Stages>> {
  return readStages(git, checkout, '--unmerged')
}

async function readTree(git: Git, checkout: string, commit: string | null): Promise<Tree> {
  const fields = commit ? await git.fields(checkout, ['ls-tree', '-r', '-z', commit]) : []
  return new Map(
    fields.map((field) => {
      const [, mode = '', object = '', path = ''] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(field) ?? []
      return [path, { mode, object }]
    }),
  )
}

async function readRenames(
  git: Git,
  checkout: string,
  from: string | null,
  to: string | null,
): Promise<Map<string, string>> {
  const changes = from && to ? await diffFiles(git, checkout, [from, to]) : []
  return new Map(changes.flatMap(({ oldPath, path }) => (oldPath ? [[oldPath, path]] : [])))
}

/** Git moves a file that is in the way to `<its name>~<its side>`. */
function movedAsideFrom(path: string, tree: Tree): string | undefined {
  if (tree.has(path)) return undefined
  const parts = basename(path).split('~')
  return parts
    .slice(1)
    .map((_part, index) => join(dirname(path), parts.slice(0, index + 1).join('~')))
    .findLast((original) => tree.has(original))
}

const isOnNeitherSide = ({ ours, theirs }: Stages): boolean => !ours && !theirs

/** Their sides come from the commits, since the index has them under other names, or with markers in them. */
async function spreadConflicts(
  git: Git,
  checkout: string,
  operation: PausedOperation,
  all: Map<string, Stages>,
): Promise<Omit<ConflictEntries, 'unmerged'>[]> {
  const candidates = [...all].filter(
    ([path, stages]) =>
      isOnNeitherSide(stages) || (basename(path).includes('~') && !(stages.ours && stages.theirs)),
  )
  if (candidates.length === 0) return []
  const commits = await mergedCommits(git, checkout, operation)
  const renamedFrom = candidates.some(([, stages]) => isOnNeitherSide(stages)) ? commits.base : null
  const [ours, theirs, ...renames] = await Promise.all([
    readTree(git, checkout, 'HEAD'),
    readTree(git, checkout, commits.theirs),
    readRenames(git, checkout, renamedFrom, 'HEAD'),
    readRenames(git, checkout, renamedFrom, commits.theirs),
  ])
  const filesAt = (paths: string[]): Map<string, Stages> =>
    new Map(paths.map((path) => [path, { ours: ours.get(path), theirs: theirs.get(path) }]))
  const found = new Map<string, Omit<ConflictEntries, 'unmerged'>>()
  for (const [path, stages] of candidates) {
    if (isOnNeitherSide(stages)) {
      const names = renames.flatMap((renamed) => renamed.get(path) ?? [])
      const files = filesAt([path, ...names]).set(path, { base: stages.base })
      found.set(path, { path, spread: 'renamed', files })
      continue
    }
    const original = movedAsideFrom(path, stages.ours ? ours : theirs)
    if (!original) continue
    const inside = [...ours.keys(), ...theirs.keys()].filter((each) => each.startsWith(`${original}/`))
    const earlier = found.get(original)?.files.keys() ?? []
    const files = filesAt([original, path, ...earlier, ...inside])
    found.set(original, { path: original, spread: 'file-or-folder', files })
  }
  return [...found.values()]
}

export async function readConflictEntries(
  git: Git,
  checkout: string,
  operation: PausedOperation,
): Promise<ConflictEntries[]> {
  const [staged, unmerged] = await Promise.all([
    readStages(git, checkout, '--resolve-undo'),
    readUnmerged(git, checkout),
  ])
  const all = new Map([...staged, ...unmerged])
  const spread = await spreadConflicts(git, checkout, operation, all)
  const single = [...all]
    .filter(([path]) => !spread.some(({ files }) => files.has(path)))
    .map(([path, stages]) => ({ path, spread: null, files: new Map([[path, stages]]) }))
  return [...spread, ...single]
    .map((conflict) => ({
      ...conflict,
      unmerged: [...conflict.files.keys()].filter((path) => unmerged.has(path)),
    }))
    .sort((one, other) => (one.path < other.path ? -1 : 1))
}
