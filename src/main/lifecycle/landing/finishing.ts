// Every merge is of one commit that somebody looked at. If the branch has moved from it, nothing merges.
import { SpinneyError } from '../../../shared/errors.ts'
import { isOver } from '../../../shared/kinds.ts'
import { aboutMember } from '../../../shared/members.ts'
import type { Caller, Handlers } from '../../../shared/method.ts'
import type { PullRequest } from '../../../shared/methods/forge.ts'
import type { finishingMethods, Merged, MergeRequest, Pushed } from '../../../shared/methods/merge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { checksIn } from '../../../shared/pull-requests.ts'
import { listSome } from '../../../shared/text.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import { branchOf, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { isAncestor, ownCommits, resolveCommit } from '../../platform/git/index.ts'
import type { Inbox } from '../../running/inbox/index.ts'
import { headMoved, refuseDiverged, type Merges } from '../../shipping/branches/index.ts'
import type { PullRequests } from '../../shipping/forge/index.ts'
import { findEntry } from './entries.ts'
import { objectionsTo } from './objections.ts'
import type { Tip } from './queueing.ts'

export type FinishDeps = Foundations & {
  projects: Projects
  worktrees: Worktrees
  merges: Merges
  pullRequests: PullRequests
  inbox: Inbox
}

interface Asking {
  caller: Caller
  signal: AbortSignal
}

export function refuseUnlessGreen(pull: PullRequest | null): void {
  for (const state of ['failed', 'running'] as const) {
    const names = pull ? checksIn(pull, state).map(({ name }) => name) : []
    if (names.length === 0) continue
    throw state === 'failed'
      ? new SpinneyError(
          'checks-failed',
          `Checks have failed: ${listSome(names)}.`,
          'Fix them and push, then merge again.',
        )
      : new SpinneyError(
          'checks-running',
          `Checks have yet to pass: ${listSome(names)}.`,
          'Merge once they have passed.',
        )
  }
}

/** The landing queue's checks count as a forge's do. */
function refuseUnlessPassed({ store }: FinishDeps, { id }: Worktree, tip: string): void {
  const entry = findEntry(store, id)
  if (entry?.tip !== tip) return
  if (entry.state === 'checks-failed')
    throw new SpinneyError('checks-failed', entry.detail, 'Fix the failure and commit, then merge again.')
  if (!isOver(entry))
    throw new SpinneyError(
      'checks-running',
      'It is in the landing queue.',
      'It lands by itself once its checks pass.',
    )
}

/** Asks the user on an agent's behalf, showing the commits that would go in. */
export async function approveMerge(
  { git, projects, worktrees, inbox }: FinishDeps,
  { caller, signal }: Asking,
  tips: Tip[],
  title: string,
  objections: string[] = [],
): Promise<void> {
  if (caller.kind === 'user') return
  const lines: string[] = []
  for (const { worktree, tip } of tips) {
    const { commonDir } = projects.get(worktree.projectId)
    const commits = await ownCommits(git, commonDir, (await worktrees.baseOf(worktree)).tip, tip)
    lines.push(
      ...commits.slice(-20).map(({ id, subject }) => aboutMember(worktree, `${id.slice(0, 7)} ${subject}`)),
    )
  }
  const ids = tips.map(({ tip }) => tip.slice(0, 7))
  const limit = `Only ${ids.join(' and ')} ${ids.length > 1 ? 'are' : 'is'} merged, and nothing that comes after ${ids.length > 1 ? 'them' : 'it'}.`
  await inbox.approve(
    caller,
    { title, detail: lines.join('\n'), note: [...objections, limit].join(' ') },
    signal,
  )
}

async function pushBranch(
  deps: FinishDeps,
  worktreeId: string,
  force: boolean,
  { caller, signal }: Asking,
): Promise<Pushed> {
  const worktree = await deps.merges.current(worktreeId)
  const branch = branchOf(worktree)
  if (branch === worktree.base)
    await deps.inbox.approve(caller, { title: `Push ${branch}, the base itself?` }, signal)
  const note = 'It replaces only commits that this branch once had.'
  const allowForce = (): Promise<void> =>
    deps.inbox.approve(caller, { title: `Force-push ${branch}?`, note }, signal)
  const pushed = await deps.merges.push(worktree, signal, force ? allowForce : undefined)
  deps.pullRequests.stirred.emit(worktree.projectId)
  return pushed
}

async function refuseOtherHead(
  { git }: FinishDeps,
  worktree: Worktree,
  pull: PullRequest,
  tip: string,
): Promise<void> {
  if (pull.head === tip) return
  if (
    (await resolveCommit(git, worktree.path, pull.head)) &&
    !(await isAncestor(git, worktree.path, tip, pull.head))
  )
    throw new SpinneyError(
      'not-pushed',
      `${worktree.branch} has commits that #${pull.number} lacks.`,
      'Push them, then merge.',
    )
  throw new SpinneyError(
    'head-moved',
    `#${pull.number} has commits that are not here, so nothing was merged.`,
    'Take them in (`spinney update <wt> --remote`) and read them, then merge.',
  )
}

/** Without the forge's answer nobody knows whether there is a pull request. */
function offerLocalMerge(error: unknown): never {
  if (!(error instanceof SpinneyError)) throw error
  throw new SpinneyError(
    error.code,
    error.message,
    `${error.hint} To merge on this machine instead, add --local.`,
  )
}

/** Whoever gives no `despite` is only warned. */
function isStopped({ despite }: MergeRequest, objections: string[]): boolean {
  return despite !== undefined && objections.some((objection) => !despite.includes(objection))
}

const methodOf = ({ method, squash }: MergeRequest): MergeRequest['method'] =>
  method ?? (squash ? 'squash' : undefined)

async function mergeHere(
  deps: FinishDeps,
  worktree: Worktree,
  request: MergeRequest,
  asking: Asking,
): Promise<Merged> {
  const { store, worktrees, merges, pullRequests } = deps
  const [branch, { base, head }, method] = [branchOf(worktree), worktree, methodOf(request)]
  if (method === 'rebase')
    throw new SpinneyError(
      'method-not-allowed',
      'Only a pull request is merged by rebasing.',
      'Run `spinney update <wt> --rebase`, then merge.',
    )
  refuseDiverged(await worktrees.baseOf(worktree))
  // Before the commit: one more on top says nothing about what made the landing fail.
  const warnings = objectionsTo(worktree, findEntry(store, worktree.id), pullRequests.known(worktree))
  const outcome = { branch, base, pullRequest: null, warnings }
  if (head && isStopped(request, warnings)) return { ...outcome, commit: null, stoppedAt: head }
  const tip = await merges.committedTip(worktree, request)
  if (request.head && !request.commit && tip !== request.head) throw headMoved(worktree)
  await approveMerge(deps, asking, [{ worktree, tip }], `Merge ${branch} into ${base}?`, warnings)
  const options = { squash: method === 'squash', message: request.message }
  return { ...outcome, commit: await merges.mergeLocally(worktree, tip, options) }
}

async function mergeOnForge(
  deps: FinishDeps,
  worktree: Worktree,
  found: PullRequest,
  request: MergeRequest,
  asking: Asking,
): Promise<Merged> {
  const { store, merges, pullRequests } = deps
  const branch = branchOf(worktree)
  const tip = await merges.committedTip(worktree, request)
  if (request.head && !request.commit && tip !== request.head) throw headMoved(worktree)
  if (request.commit && tip !== found.head) await merges.push(worktree, asking.signal)
  let pull = await pullRequests.settled(worktree, found, asking.signal)
  await refuseOtherHead(deps, worktree, pull, tip)
  const objections = (): string[] => objectionsTo(worktree, findEntry(store, worktree.id), pull)
  if (asking.caller.kind === 'agent') {
    refuseUnlessGreen(pull)
    const approved = objections()
    const title = `Merge #${pull.number} (${branch}) into ${pull.base}?`
    await approveMerge(deps, asking, [{ worktree, tip }], title, approved)
    // The answer may have taken minutes.
    pull = await pullRequests.requireOpen(worktree)
    if (pull.head !== tip) throw headMoved(worktree)
    refuseUnlessGreen(pull)
    const unseen = objections().filter((objection) => !approved.includes(objection))
    if (unseen.length > 0)
      throw new SpinneyError('not-mergeable', unseen.join(' '), 'The user approved before that. Ask again.')
  }
  const outcome = { branch, base: pull.base, pullRequest: pull.number, warnings: objections() }
  if (isStopped(request, outcome.warnings)) return { ...outcome, commit: null, stoppedAt: tip }
  const options = { head: tip, method: methodOf(request), message: request.message }
  return { ...outcome, commit: (await pullRequests.merge(worktree, pull, options)).mergeCommit }
}

async function mergeBranch(deps: FinishDeps, request: MergeRequest, asking: Asking): Promise<Merged> {
  await deps.merges.refreshBase(request.worktreeId)
  const worktree = await deps.worktrees.fresh(request.worktreeId)
  branchOf(worktree)
  if (request.head && request.head !== worktree.head) throw headMoved(worktree)
  if (asking.caller.kind === 'agent' && worktree.head) refuseUnlessPassed(deps, worktree, worktree.head)
  const found = request.local ? null : await deps.pullRequests.current(worktree).catch(offerLocalMerge)
  if (found?.state === 'open') return mergeOnForge(deps, worktree, found, request, asking)
  if (found?.state === 'merged' && found.head === worktree.head && !request.commit)
    throw new SpinneyError(
      'nothing-to-merge',
      `#${found.number} is merged already.`,
      'The worktree can be removed.',
    )
  return mergeHere(deps, worktree, request, asking)
}

export function finishingHandlers(deps: FinishDeps): Handlers<typeof finishingMethods> {
  return {
    'merge.push': ({ worktreeId, force }, context) => pushBranch(deps, worktreeId, force, context),
    'merge.run': (request, context) => mergeBranch(deps, request, context),
  }
}
