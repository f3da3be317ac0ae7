// A checkout is made whole while it is still in the trash, and then moves to its place in one rename. So a restore
// that fails, as on a full disk, has changed nothing, and none ever writes into a folder that someone can work in.
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { hasCode, SpinneyError } from '../../../shared/errors.ts'
import {
  clashingBranch,
  firstFree,
  newWorktreeId,
  READY,
  type Worktrees,
} from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import {
  branchUnderRebase,
  deleteBranch,
  gitDirOf,
  HEADS,
  listGitWorktrees,
  listRefs,
  relinkWorktree,
  setBranchUnderRebase,
} from '../../platform/git/index.ts'
import { deleteFolder, folderJob, isTaken, realPath } from '../../platform/system/index.ts'
import { branchNames } from '../creation/index.ts'
import type { Entries, Entry } from './entries.ts'
import { needsRebuilding, rebuild } from './rebuilding.ts'
import { envFor, refill } from './slimming.ts'

type Deps = Foundations & { entries: Entries; worktrees: Worktrees }
type Target = NonNullable<Entry['returning']>
export type Returning = Entry & { returning: Target }

const gitDirFor = (commonDir: string, { gitName }: Target): string => join(commonDir, 'worktrees', gitName)
const draftOf = (beside: string): string => `${beside}-copy`

/** Its old name where that is free or still at `head`, and else a name beside it. */
async function chooseBranch(
  { git, worktrees, entries }: Deps,
  entry: Entry,
  { branch: wanted, head }: { branch: string; head: string | null },
): Promise<Pick<Target, 'makesBranch'> & { branch: string }> {
  const [checkouts, refs] = await Promise.all([
    worktrees.list(entry.worktree.projectId),
    listRefs(git, entries.placesOf(entry).commonDir, [HEADS]),
  ])
  const names = branchNames(refs, checkouts)
  const isUnusable = (name: string): boolean =>
    checkouts.some(({ branch }) => branch === name) ||
    clashingBranch(name, names) !== undefined ||
    refs.some((ref) => ref.name === HEADS + name && ref.commit !== head)
  const branch = isUnusable(wanted)
    ? firstFree(`${wanted.replaceAll('/', '-')}-restored`, isUnusable)
    : wanted
  return { branch, makesBranch: !refs.some(({ name }) => name === HEADS + branch) }
}

/** Under its old branch and folder where those are free, and else beside them. */
async function chooseTarget(deps: Deps, entry: Entry): Promise<Target> {
  const { worktrees, entries } = deps
  const { worktree, moved } = entry
  const { branch, head } = worktree
  const { commonDir } = entries.placesOf(entry)
  const checkouts = await worktrees.list(worktree.projectId)
  const path = firstFree(
    worktree.path,
    (candidate) => isTaken(candidate) || checkouts.some((checkout) => checkout.path === candidate),
  )
  return {
    id: worktrees.exists(worktree.id) ? newWorktreeId(basename(path)) : worktree.id,
    path,
    ...(branch === null ? { branch, makesBranch: false } : await chooseBranch(deps, entry, { branch, head })),
    gitName: firstFree(moved?.gitName ?? entry.id, (name) => isTaken(join(commonDir, 'worktrees', name))),
  }
}

/** A paused rebase moves its branch when it ends, so it needs one that nobody has worked on since. */
async function giveRebaseItsBranch(deps: Deps, entry: Entry): Promise<void> {
  const { git, entries } = deps
  const { commonDir, gitDir } = entries.placesOf(entry)
  const rebased = branchUnderRebase(gitDir)
  if (!rebased) return
  const { branch, makesBranch } = await chooseBranch(deps, entry, rebased)
  if (makesBranch)
    await git.write(commonDir, () =>
      git.run(commonDir, ['update-ref', '-m', 'branch: Restored', HEADS + branch, rebased.head, '']),
    )
  setBranchUnderRebase(gitDir, branch)
}

async function wholeCheckout(deps: Deps, entry: Entry): Promise<string> {
  const places = deps.entries.placesOf(entry)
  const { files, beside, gitDir } = places
  if (entry.moved && !existsSync(gitDir))
    throw new SpinneyError(
      'trash-incomplete',
      `The repository no longer has its part of this entry, ${gitDir}.`,
      `The files that Git did not hold are in ${files ?? places.folder}. Copy them from there.`,
    )
  if (needsRebuilding(entry)) return rebuild(deps, entry)
  if (!files)
    throw new SpinneyError(
      'trash-incomplete',
      `The files of ${entry.worktree.title} are neither in ${places.folder} nor in ${beside}.`,
      'If they are on a disk that is unplugged, plug it in and try again.',
    )
  await refill(deps.git, places, files)
  return files
}

async function putOnBranch({ git, entries }: Deps, entry: Returning, files: string): Promise<void> {
  const { commonDir, gitDir } = entries.placesOf(entry)
  const { head } = entry.worktree
  const { branch, makesBranch } = entry.returning
  if (branch && head && makesBranch) {
    await git.run(commonDir, ['update-ref', '-m', 'branch: Restored', HEADS + branch, head, ''])
    const settings = branch === entry.worktree.branch ? (entry.moved?.branchConfig ?? []) : []
    for (const [key, value] of settings) await git.run(commonDir, ['config', '--local', '--', key, value])
  }
  const options = { env: envFor(gitDir, files), untrusted: true }
  const reason = ['-m', 'checkout: Restored']
  if (branch) await git.run(files, ['symbolic-ref', ...reason, 'HEAD', HEADS + branch], options)
  else if (head) await git.run(files, ['update-ref', '--no-deref', ...reason, 'HEAD', head], options)
}

async function moveFolder(files: string, path: string, draft: string): Promise<void> {
  mkdirSync(dirname(path), { recursive: true })
  try {
    renameSync(files, path)
  } catch (error) {
    if (!hasCode(error, 'EXDEV')) throw error
    await folderJob('copyPaths', files, draft, ['.'])
    renameSync(draft, path)
  }
}

export function insertRow({ worktrees }: Deps, { worktree, returning }: Returning): void {
  const { head, missing, pinned = false, createdAt = Date.now(), ...kept } = worktree
  const { id, path, branch } = returning
  worktrees.insert({ ...kept, id, path, branch, pinned, createdAt, managed: true, preparation: READY })
}

export async function moveBack(deps: Deps, found: Entry): Promise<void> {
  const { git, entries, worktrees } = deps
  const files = await wholeCheckout(deps, found)
  await giveRebaseItsBranch(deps, found)
  const returning = await chooseTarget(deps, found)
  const entry = { ...found, returning }
  const { commonDir, gitDir, beside } = entries.placesOf(entry)
  entries.save(entry, 'restoring')
  await worktrees.holding(returning.id, () =>
    git.write(commonDir, async () => {
      insertRow(deps, entry)
      await putOnBranch(deps, entry, files)
      const registered = gitDirFor(commonDir, returning)
      // Its link to the checkout, written again below, is what makes Git list it.
      rmSync(join(gitDir, 'gitdir'), { force: true })
      mkdirSync(dirname(registered), { recursive: true })
      renameSync(gitDir, registered)
      await relinkWorktree(git, { gitDir: registered, path: returning.path, files })
      await moveFolder(files, returning.path, draftOf(beside))
    }),
  )
}

export function hasMovedBack({ entries }: Deps, entry: Returning): boolean {
  const { commonDir, files, gitDir } = entries.placesOf(entry)
  const { path } = entry.returning
  if (existsSync(gitDir)) return false
  return files === null || realPath(gitDirOf(path)) === gitDirFor(commonDir, entry.returning)
}

/** For a restore whose checkout has not left the trash. */
export async function takeBack({ git, entries, worktrees }: Deps, entry: Returning): Promise<void> {
  const { returning, ...resting } = entry
  const { commonDir, gitDir, files, beside } = entries.placesOf(entry)
  if (existsSync(draftOf(beside))) await deleteFolder(draftOf(beside))
  await git.write(commonDir, async () => {
    if (!existsSync(gitDir)) renameSync(gitDirFor(commonDir, returning), gitDir)
    if (files) rmSync(join(files, '.git'), { force: true })
    const inUse = (await listGitWorktrees(git, commonDir)).some(({ branch }) => branch === returning.branch)
    if (returning.makesBranch && returning.branch && entry.worktree.head && !inUse)
      await deleteBranch(git, commonDir, returning.branch, entry.worktree.head)
  })
  worktrees.forget(returning.id)
  entries.save(resting, 'deleted')
}
