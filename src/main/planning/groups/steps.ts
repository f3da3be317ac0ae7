import { toFailure } from '../../../shared/errors.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import { titleFrom } from '../../checkouts/worktrees/index.ts'
import { runJob } from './jobs.ts'
import { diffOf, doLaneWork, type WorkDeps } from './lane-work.ts'
import type { GroupState, GroupStep, HandIn, JournalEntry } from './model.ts'
import { addTasks, lanesFromThread, type PlanDeps } from './plans.ts'
import { planBrief, reviewBrief, type Brief } from './prompts.ts'
import { seatAtDesk } from './seats.ts'
import { ensureWorktree } from './workplaces.ts'

export type StepDeps = WorkDeps & PlanDeps

async function perform(
  deps: StepDeps,
  group: GroupState,
  step: GroupStep,
  signal: AbortSignal,
): Promise<JournalEntry> {
  const { threads, tasks, worktrees, roles } = deps
  function atDesk(job: 'plan' | 'review', brief: Brief): Promise<HandIn | null> {
    const place = { groupId: group.id, step: step.key, worktree: worktrees.get(group.desk ?? ''), laneId: '' }
    return runJob(deps, { ...place, ...seatAtDesk(roles, group, job), brief }, signal)
  }
  switch (step.type) {
    case 'record':
      return step.entry
    case 'work':
      return doLaneWork(deps, { group, lane: step.lane, step: step.key, signal }, step.stage)
    case 'desk': {
      const place = {
        branch: group.deskBranch,
        title: titleFrom(`Plan and review: ${group.goal}`),
        task: '',
        with: group.with?.map((projectId) => ({ projectId, readOnly: true })),
      }
      return { type: 'desk', worktreeId: (await ensureWorktree(deps, group, place, signal)).id }
    }
    case 'plan': {
      const [own, ...others] = [group.projectId, ...(group.with ?? [])].map((id) =>
        deps.projects.get(id),
      ) as [Project, ...Project[]]
      await atDesk(
        'plan',
        planBrief(
          group,
          [own, ...others].map(({ name }) => name),
        ),
      )
      // With nothing to report, the goal is the one task.
      if (!tasks.all(group.projectId).some(({ threadId }) => threadId === group.threadId))
        addTasks(
          deps,
          threads.get(group.threadId),
          [
            {
              id: 'goal',
              title: titleFrom(group.goal),
              detail: group.goal,
              dependsOn: [],
              research: '',
              repositories: group.with && others.map(({ name }) => name),
            },
          ],
          others,
        )
      return { type: 'proposed' }
    }
    case 'approve':
      return { type: 'approved', lanes: await lanesFromThread(deps, group) }
    case 'review': {
      const shown = group.lanes.filter(({ stage }) => stage === 'review' || stage === 'ready')
      const diffs = await Promise.all(shown.map((lane) => diffOf(deps, group, lane)))
      const plan = `Goal: ${group.goal}\n\n${threads.get(group.threadId).plan}`
      const result = await atDesk('review', reviewBrief(plan, diffs, Object.keys(group.review ?? {})))
      return { type: 'reviewed', verdicts: result?.verdicts ?? [] }
    }
  }
}

/** Does one step, and returns the entry that records how it ended. */
export async function runStep(
  deps: StepDeps,
  group: GroupState,
  step: GroupStep,
  signal: AbortSignal,
): Promise<JournalEntry> {
  try {
    return await perform(deps, group, step, signal)
  } catch (error) {
    const { code, message, hint } = toFailure(error)
    if (code === 'internal' && !signal.aborted) deps.log(`Running ${step.key} of ${group.id}`, error)
    const reason = `${message} ${hint}`
    if (step.type === 'review')
      return { type: 'reviewed', verdicts: [], failure: `It was not reviewed. ${message}` }
    if (step.type !== 'work') return { type: 'halted', state: 'failed', reason }
    return {
      type: 'lane-failed',
      lane: step.lane.id,
      reason,
      retryAt: code === 'worktree-not-found' ? 'prepare' : undefined,
    }
  }
}
