// Everything that can be checked before anything is made.
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { NewWorktree, Worktree } from '../../../shared/methods/worktrees.ts'
import {
  checkBranchName,
  clashingBranch,
  firstFree,
  folderName,
  isValidBranch,
  suggestBranch,
} from '../../checkouts/worktrees/index.ts'
import {
  detectBase,
  HEADS,
  listRefs,
  listRemotes,
  resolveCommit,
  splitRef,
  type Git,
  type Ref,
} from '../../platform/git/index.ts'
import { isTaken } from '../../platform/system/index.ts'

export interface Survey {
  refs: Ref[]
  remotes: string[]
  base: string
  /** Set when the requested base is a tag or a commit: the branch starts there, and merges into the default base. */
  startAt: string | null
}

export async function survey(
  git: Git,
  { commonDir }: Project,
  requestedBase: string | undefined,
): Promise<Survey> {
  const [refs, remotes, defaultBase] = await Promise.all([
    listRefs(git, commonDir, [HEADS, 'refs/remotes/']),
    listRemotes(git, commonDir),
    detectBase(git, commonDir),
  ])
  if (requestedBase === undefined) return { refs, remotes, base: defaultBase, startAt: null }
  const branches = refs.filter(({ pointsTo }) => !pointsTo)
  const named =
    branches.find(({ name }) => splitRef(name).branch === requestedBase) ??
    branches.find(({ name }) => name === requestedBase || name === `refs/remotes/${requestedBase}`)
  if (named) return { refs, remotes, base: splitRef(named.name).branch, startAt: null }
  const startAt = await resolveCommit(git, commonDir, requestedBase)
  if (startAt) return { refs, remotes, base: defaultBase, startAt }
  // The fetch may bring it.
  if (remotes.length > 0 && isValidBranch(requestedBase))
    return { refs, remotes, base: requestedBase, startAt: null }
  throw new SpinneyError(
    'base-not-found',
    `There is no branch, tag or commit ${requestedBase}.`,
    'Name one that exists.',
  )
}

export function branchNames(refs: Ref[], checkouts: Worktree[]): string[] {
  return [
    ...refs.map(({ name }) => splitRef(name).branch),
    ...checkouts.flatMap(({ branch }) => branch ?? []),
  ]
}

export function chooseBranch(request: NewWorktree, refs: Ref[], checkouts: Worktree[]): string {
  const { branch, existing } = request
  if (branch === undefined) return suggestBranch(request.title ?? request.task, branchNames(refs, checkouts))
  checkBranchName(branch)
  const holder = checkouts.find((checkout) => checkout.branch === branch)
  if (holder) {
    throw new SpinneyError(
      'branch-taken',
      `${branch} is already checked out in ${holder.path}.`,
      'Open that worktree, or choose another name.',
    )
  }
  if (existing === false && branchNames(refs, []).includes(branch)) {
    throw new SpinneyError(
      'branch-taken',
      `A branch named ${branch} exists already.`,
      'Choose another name, or start from that branch.',
    )
  }
  const local = refs.filter(({ name }) => name.startsWith(HEADS))
  const clash = local.some(({ name }) => name === HEADS + branch)
    ? undefined
    : clashingBranch(branch, branchNames(local, checkouts))
  if (clash)
    throw new SpinneyError(
      'branch-taken',
      `Git cannot keep a branch ${branch} beside ${clash}.`,
      'Choose another name.',
    )
  return branch
}

/** `a/b` and `a-b` want the same folder, so a second worktree gets a number. Any other folder there is refused. */
export function chooseFolder(parent: string, branch: string, checkouts: Worktree[]): string {
  const path = firstFree(join(parent, folderName(branch)), (candidate) =>
    checkouts.some((checkout) => checkout.path.toLowerCase() === candidate.toLowerCase()),
  )
  if (
    !isTaken(path) ||
    (statSync(path, { throwIfNoEntry: false })?.isDirectory() && readdirSync(path).length === 0)
  )
    return path
  throw new SpinneyError(
    'folder-in-the-way',
    `${path} exists already.`,
    'Move it away, or choose another branch name.',
  )
}
