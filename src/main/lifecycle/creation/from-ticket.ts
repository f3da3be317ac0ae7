import type { NewWorktree, Source } from '../../../shared/methods/worktrees.ts'
import {
  branchOf,
  checkBranchName,
  clashingBranch,
  firstFree,
  isValidBranch,
  suggestBranch,
  titleFrom,
} from '../../checkouts/worktrees/index.ts'
import { advanceBranch, HEADS, isAncestor, resolveCommit } from '../../platform/git/index.ts'
import { fetchRef, pullRef } from '../../shipping/branches/index.ts'
import type { Start } from '../../shipping/forge/index.ts'
import type { PreparationJob, StepDeps } from './steps.ts'

/** The request that an issue or a pull request stands for. `taken` are the branch names in use. */
export function requestFor(
  request: NewWorktree,
  { ticket, task, pull }: Start,
  taken: string[],
): NewWorktree {
  const filled = { ...request, task, title: request.title ?? titleFrom(ticket.title) }
  if (!pull)
    return { ...filled, branch: request.branch ?? suggestBranch(`${ticket.number} ${ticket.title}`, taken) }
  checkBranchName(pull.base)
  // A fork's branch may be called anything, `main` included, so it never gets a name that means something here.
  const keepsName = !pull.fork && pull.branch !== pull.base && isValidBranch(pull.branch)
  if (keepsName && request.branch === undefined) return { ...filled, branch: pull.branch }
  return {
    ...filled,
    existing: false,
    branch:
      request.branch ??
      firstFree(
        `pr-${ticket.number}`,
        (name) => taken.includes(name) || clashingBranch(name, taken) !== undefined,
      ),
  }
}

export function sourceFor({ ticket: { kind, number, url }, pull }: Start, branch: string): Source {
  const push =
    pull?.pushTo && isValidBranch(pull.branch) ? { from: branch, remote: pull.pushTo, to: pull.branch } : null
  return { kind, number, url, push, fork: pull?.fork ?? null }
}

/** Fetches a pull request's head to a private ref. A branch of its name that is merely behind catches up. */
export async function fetchPullHead(
  { git }: StepDeps,
  { project, worktree, progress, signal }: PreparationJob,
  remote: string,
  number: number,
): Promise<string> {
  const head = await fetchRef(git, project.path, remote, `refs/pull/${number}/head`, pullRef(number), signal)
  const branch = branchOf(worktree)
  await git.write(project.commonDir, async () => {
    const local = await resolveCommit(git, project.commonDir, HEADS + branch)
    if (!local || local === head) return
    if (await isAncestor(git, project.commonDir, local, head))
      await advanceBranch(git, project.commonDir, branch, local, head, null)
    else progress.warn(`${branch} has commits here that #${number} lacks, so it is checked out as it is.`)
  })
  return head
}
