// Everything that can be checked before anything is made.
import { lstatSync, readdirSync } from 'node:fs'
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
  if (!refs.some(({ name }) => name === HEADS + branch)) refuseClash(branch, branchNames(refs, checkouts))
  return branch
}

function refuseClash(branch: string, names: string[]): void {
  const clash = names.includes(branch) ? undefined : clashingBranch(branch, names)
  if (clash)
    throw new SpinneyError(
      'branch-taken',
      `Git cannot keep a branch ${branch} beside ${clash}, here or on the remote.`,
      'Choose another name.',
    )
}

/** Once the remote has said which branches it has. A name that Spinney picked gives way, and the user's is refused. */
export function nameBesideRemote(
  asked: NewWorktree,
  branch: string,
  here: string[],
  onRemote: string[],
): string {
  if (asked.branch !== undefined) {
    if (asked.existing === false && onRemote.includes(branch))
      throw new SpinneyError(
        'branch-taken',
        `The remote has a branch named ${branch} already.`,
        'Choose another name, or start from that branch.',
      )
    if (!here.includes(branch)) refuseClash(branch, onRemote)
    return branch
  }
  const isIn = (names: string[], name: string): boolean =>
    names.includes(name) || clashingBranch(name, names) !== undefined
  return isIn(onRemote, branch) ? firstFree(branch, (name) => isIn([...here, ...onRemote], name)) : branch
}

/** `a/b` and `a-b` want the same folder, so a second worktree gets a number. So does one whose place is taken. */
export function chooseFolder(parent: string, branch: string, checkouts: Worktree[]): string {
  const isEmptyFolder = (path: string): boolean =>
    lstatSync(path).isDirectory() && readdirSync(path).length === 0
  return firstFree(
    join(parent, folderName(branch)),
    (path) =>
      checkouts.some((checkout) => checkout.path.toLowerCase() === path.toLowerCase()) ||
      (isTaken(path) && !isEmptyFolder(path)),
  )
}
