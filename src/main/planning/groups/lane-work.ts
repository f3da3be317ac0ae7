// The work of each stage of a lane. Each returns the entry that records it.
import { hasCode, messageOf, SpinneyError } from '../../../shared/errors.ts'
import { aboutMember } from '../../../shared/members.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { CheckoutGate } from '../../checkouts/worktrees/index.ts'
import { failureLog, type Checks } from '../../lifecycle/checks/index.ts'
import type { LandingQueue } from '../../lifecycle/landing/index.ts'
import {
  HEADS,
  mergeBase,
  operationInProgress,
  readBase,
  readStatus,
  resolveCommit,
  treeOf,
} from '../../platform/git/index.ts'
import { combine, prepareAbort, type AfterUpdate, type Merges } from '../../shipping/branches/index.ts'
import { openTogether, type Forges, type PullRequests } from '../../shipping/forge/index.ts'
import type { Proofs } from '../../shipping/merge-proof/index.ts'
import { runJob, type JobDeps } from './jobs.ts'
import {
  commitOthers,
  diffsOfOthers,
  othersAreAsChecked,
  othersHaveLanded,
  stackOthers,
} from './lane-members.ts'
import {
  isAgentStage,
  type AgentStage,
  type GroupState,
  type LaneEntry,
  type LaneState,
  type WorkStage,
} from './model.ts'
import { laneBrief, reviewBrief, type LaneDiff } from './prompts.ts'
import { footingOf, parentsOf } from './scheduler.ts'
import { seatInLane } from './seats.ts'
import { commitLeftovers, forkPoint, stack } from './stacking.ts'
import { ensureWorktree, type WorkplaceDeps } from './workplaces.ts'

export type WorkDeps = WorkplaceDeps &
  JobDeps & {
    projects: Projects
    proofs: Proofs
    forges: Forges
    pullRequests: PullRequests
    gate: CheckoutGate
    merges: Merges
    checks: Checks
    landing: LandingQueue
    afterUpdate: AfterUpdate
  }

interface Work {
  group: GroupState
  lane: LaneState
  step: string
  signal: AbortSignal
}

const gitDirOf = ({ projects }: WorkDeps, { projectId }: GroupState): string =>
  projects.get(projectId).commonDir

/** What a lane should sit on: its parents that have not landed, and the base once that holds something it needs. */
async function targetsOf(deps: WorkDeps, { group, lane }: Work): Promise<string[]> {
  const parents = parentsOf(group, lane)
  const unlanded = parents.flatMap(({ stage, head }) => (stage === 'landed' || !head ? [] : [head]))
  if (!lane.staleBase && unlanded.length === parents.length) return unlanded
  return [(await readBase(deps.git, gitDirOf(deps, group), group.base)).tip, ...unlanded]
}

async function prepare(deps: WorkDeps, work: Work): Promise<LaneEntry> {
  const { git } = deps
  const { group, lane, signal } = work
  const cwd = gitDirOf(deps, group)
  const targets = await targetsOf(deps, work)
  // The branch is made first, so that the setup runs on the parents' files.
  if (targets[0] && !(await resolveCommit(git, cwd, HEADS + lane.branch))) {
    const start = (await combine(git, cwd, targets)) ?? targets[0]
    await git.write(cwd, () =>
      git.run(cwd, ['update-ref', '--create-reflog', HEADS + lane.branch, start, '']),
    )
  }
  const { id, path } = await ensureWorktree(
    deps,
    group,
    {
      branch: lane.branch,
      title: lane.title,
      task: lane.requirements,
      with: lane.with?.map((projectId) => ({ projectId, readOnly: false })),
    },
    signal,
  )
  const fromBase = await mergeBase(git, path, 'HEAD', (await readBase(git, cwd, group.base)).tip)
  return {
    type: 'prepared',
    lane: lane.id,
    worktreeId: id,
    stackedOn: targets.length > 0 ? targets : fromBase ? [fromBase] : [],
  }
}

async function restack(deps: WorkDeps, work: Work, found: Worktree): Promise<LaneEntry> {
  const { gate, worktrees } = deps
  const { group, lane } = work
  // This very step may have paused at a conflict after the last host died.
  await gate.change(found.id, async (held) => {
    if ((await operationInProgress(held.git, found.path)) !== 'rebase') return
    await prepareAbort(deps.home, held, 'rebase')
    await held.git.run(found.path, ['rebase', '--abort'])
  })
  const targets = await targetsOf(deps, work)
  const mayRewrite = lane.pushed === null && lane.coded
  const { before, ...stacked } = await gate.change(found.id, async (held) => ({
    before: held.worktree.head,
    ...(await stack(held, lane.stackedOn, targets, mayRewrite)),
  }))
  if (before && stacked.conflicts.length === 0) await deps.afterUpdate(worktrees.get(found.id), before)
  stacked.conflicts.push(...(await stackOthers(deps, group, lane, found.id)))
  // After a conflict some targets may not be in yet, so the footing stays stale.
  return {
    type: 'stacked',
    lane: lane.id,
    ...stacked,
    footing: stacked.conflicts.length > 0 ? '' : footingOf(group, lane),
  }
}

export async function diffOf(deps: WorkDeps, group: GroupState, lane: LaneState): Promise<LaneDiff> {
  const cwd = gitDirOf(deps, group)
  const range = [await forkPoint(deps.git, cwd, lane.head ?? '', lane.stackedOn), lane.head ?? '']
  const diff = await deps.git.text(cwd, [
    'diff',
    '--no-ext-diff',
    '--no-textconv',
    '--patch-with-stat',
    ...range,
    '--',
  ])
  return {
    lane,
    diff: [diff, ...(lane.beside ? await diffsOfOthers(deps, group, lane) : [])].filter(Boolean).join('\n\n'),
    path: deps.worktrees.get(lane.worktreeId ?? '').path,
    command: `git diff ${range.join(' ')}`,
  }
}

async function consult(
  deps: WorkDeps,
  { group, lane, step, signal }: Work,
  worktree: Worktree,
  stage: AgentStage,
): Promise<LaneEntry> {
  const brief =
    stage === 'verify'
      ? reviewBrief('', [await diffOf(deps, group, lane)], [lane.id])
      : laneBrief(lane, stage)
  const job = {
    ...seatInLane(deps.roles, group, lane, stage),
    groupId: group.id,
    step,
    worktree,
    laneId: lane.id,
    brief,
    takenUp: lane.takenUp,
  }
  const result = await runJob(deps, job, signal)
  if (stage === 'verify') return { type: 'verified', lane: lane.id, verdict: result?.verdicts?.[0] ?? null }
  return stage === 'implement'
    ? { type: 'implemented', lane: lane.id }
    : { type: 'advised', lane: lane.id, text: result?.summary ?? '' }
}

async function check(deps: WorkDeps, { group, lane, signal }: Work, worktree: Worktree): Promise<LaneEntry> {
  const { git, worktrees, heavy, checks, gate } = deps
  try {
    await gate.change(worktree.id, (held) => commitLeftovers(held, lane.conflicts))
    await commitOthers(deps, worktree.id)
  } catch (error) {
    if (!hasCode(error, 'unresolved-conflicts', 'commit-failed', 'detached')) throw error
    return { type: 'check-failed', lane: lane.id, output: messageOf(error) }
  }
  let outcome: 'passed' | 'none' = 'none'
  for (const member of await worktrees.presentMembers(worktree.id)) {
    const setup = await checks.setupOf(member.projectId)
    const result = await heavy.run({ label: 'Checks', worktree: member, urgent: false, signal }, (place) =>
      checks.run(member, { setup, place, signal }),
    )
    if (result.outcome === 'passed') outcome = 'passed'
    else if (result.outcome !== 'none') {
      const output = `${aboutMember(member, result.summary)}\n\n${failureLog(result)}`.trim()
      return { type: 'check-failed', lane: lane.id, output }
    }
  }
  // What the checks wrote and Git does not ignore, a formatter's changes say, goes with the lane. Landing tests it again.
  const head = await gate.change(worktree.id, commitLeftovers)
  const beside = await commitOthers(deps, worktree.id)
  const before = await forkPoint(git, worktree.path, head, lane.stackedOn)
  const isEmptyHere = (await treeOf(git, worktree.path, before)) === (await treeOf(git, worktree.path, head))
  const empty = isEmptyHere && (await diffsOfOthers(deps, group, { ...lane, beside })).length === 0
  return { type: 'checked', lane: lane.id, checks: outcome, head, beside, empty }
}

/** Whether the base holds the lane's work, whoever put it there and however. */
export async function hasLanded(deps: WorkDeps, group: GroupState, lane: LaneState): Promise<boolean> {
  if (!lane.head) return false
  const cwd = gitDirOf(deps, group)
  const tip = (await resolveCommit(deps.git, cwd, HEADS + lane.branch)) ?? lane.head
  const { verdict } = await deps.proofs.of(group.projectId, tip, await readBase(deps.git, cwd, group.base))
  return verdict === 'held' && othersHaveLanded(deps, lane)
}

async function finish(
  deps: WorkDeps,
  work: Work,
  worktree: Worktree,
  stage: 'land' | 'open',
): Promise<LaneEntry> {
  const { git, landing, pullRequests, background } = deps
  const { group, lane, signal } = work
  if (worktree.head !== lane.head || (await readStatus(git, worktree.path)).length > 0)
    return { type: 'edited', lane: lane.id }
  if (!(await othersAreAsChecked(deps, lane, worktree.id))) return { type: 'edited', lane: lane.id }
  if ((stage === 'land' || !lane.empty) && (await hasLanded(deps, group, lane)))
    return { type: 'landed', lane: lane.id }
  if (stage === 'open') {
    const request = { worktreeId: worktree.id, draft: false }
    const [first] = worktree.members ? await openTogether(deps, request, signal) : []
    const { number } = first?.pull ?? (await pullRequests.open(request, signal))
    return { type: 'opened', lane: lane.id, pullRequest: number }
  }
  await landing.add([worktree.id], { attended: true, squash: false, commit: false })
  const { state, detail, output } = await landing.wait(worktree.id, signal).catch(async (error: unknown) => {
    // The queue outlives a host that stops, but not a lane that was stopped.
    if (!background.signal.aborted) await landing.cancel(worktree.id)
    throw error
  })
  if (state === 'landed') return { type: 'landed', lane: lane.id }
  if (state !== 'conflict' && state !== 'checks-failed')
    return { type: 'lane-failed', lane: lane.id, reason: detail }
  const reason = state === 'conflict' ? detail : `Together with ${group.base} as it is now: ${detail}`
  return { type: 'lane-failed', lane: lane.id, reason, output, retryAt: 'stack', staleBase: true }
}

/** For an agent that the user has started beside the lane's own. Its half-written files would be committed. */
function refuseOthersAtWork({ agents }: WorkDeps, { briefed }: GroupState, worktreeId: string): void {
  const other = agents.list({ worktreeId }).find(({ id, turn }) => turn === 'open' && !(id in briefed))
  if (other)
    throw new SpinneyError(
      'agent-busy',
      `${other.label} is at work in its worktree.`,
      'Retry once it is done.',
    )
}

export async function doLaneWork(deps: WorkDeps, work: Work, stage: WorkStage): Promise<LaneEntry> {
  if (stage === 'prepare') return prepare(deps, work)
  const worktree = await deps.worktrees.fresh(work.lane.worktreeId ?? '')
  if (!isAgentStage(stage)) refuseOthersAtWork(deps, work.group, worktree.id)
  if (stage === 'stack') return restack(deps, work, worktree)
  if (stage === 'check') return check(deps, work, worktree)
  return stage === 'land' || stage === 'open'
    ? finish(deps, work, worktree, stage)
    : consult(deps, work, worktree, stage)
}
