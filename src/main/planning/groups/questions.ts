import { count, firstLine } from '../../../shared/text.ts'
import type { Inbox, Question } from '../../running/inbox/index.ts'
import type { Groups } from './groups.ts'
import { agentOf, type GroupState, type LaneState } from './model.ts'
import type { Runner, RunnerDeps } from './runner.ts'
import { destinationOf, nextSteps, parentsOf } from './scheduler.ts'
import { holdUpOf, isInterrupted } from './standstill.ts'

type Deps = RunnerDeps & { inbox: Inbox; groups: Groups; runner: Runner }
/** Each answer's id, with its label and what it does. */
type Asked = Omit<Question, 'choices' | 'worktreeId'> & {
  at: string | null
  answers: Record<string, [string, () => unknown]>
  /** Takes an answer in the user's own words. */
  otherwise?: (text: string) => unknown
}

/** Answered with any words, which become its next message. */
function aboutInterrupted({ agents }: Deps, group: GroupState): Asked[] {
  return nextSteps(group, 0).flatMap((step) => {
    const agent = agents.find(agentOf(group, step) ?? '')
    if (!agent || !isInterrupted(group, agent)) return []
    const { id: agentId, worktreeId, label, turns } = agent
    const send = (text: string): Promise<unknown> => agents.send({ worktreeId, agentId, text })
    const lane = step.type === 'work' ? step.lane : undefined
    return {
      kind: 'group',
      at: worktreeId,
      title: `${label} has stopped, and waits for you`,
      note: `Its turn was cut short, as by a denial or Esc. ${lane ? `The lane ${lane.branch}` : 'The group'} goes on with your next message.`,
      ...{ agentId, laneId: lane?.id, aside: true, identity: `${agentId} ${turns}` },
      answers: {
        continue: ['Carry on', () => send('Carry on with your job, without what the user stopped.')],
      },
      freeText: true,
      otherwise: send,
    }
  })
}

function aboutLane({ groups, journal, landing }: Deps, group: GroupState, lane: LaneState): Asked[] {
  const act = (action: 'retry' | 'skip' | 'land' | 'stop') => () => groups.act(group.id, lane.id, action)
  const at = lane.worktreeId
  if (lane.stage === 'failed') {
    const answers: Asked['answers'] = {
      retry: [lane.staleBase ? `Rerun on ${group.base}` : 'Retry', act('retry')],
      skip: ['Skip it', act('skip')],
    }
    return [
      {
        kind: 'group',
        at,
        title: `The lane ${lane.branch} failed`,
        note: lane.reason,
        detail: lane.feedback.slice(-2000),
        answers,
      },
    ]
  }
  const holdUp = holdUpOf(landing, lane)
  if (holdUp) {
    const note = `${holdUp} It lands by itself once that is out of the way.`
    const title = `The lane ${lane.branch} cannot land yet`
    return [{ kind: 'group', at, title, note, answers: { stop: ['Stop this lane', act('stop')] } }]
  }
  const skipped = parentsOf(group, lane).find(({ stage }) => stage === 'skipped')
  if (skipped && lane.stage !== 'skipped' && lane.stage !== 'landed') {
    const answers: Asked['answers'] = {
      retry: [`Take up ${skipped.branch} again`, () => groups.act(group.id, skipped.id, 'retry')],
      skip: ['Skip this one too', act('skip')],
    }
    return [{ kind: 'group', at, title: `The lane ${lane.branch} builds on one that was skipped`, answers }]
  }
  if (lane.stage !== 'ready' || lane.seen || destinationOf(group, lane)) return []
  const seen: Asked['answers'] = {
    seen: ['Mark as seen', () => journal.record(group.id, { type: 'seen', lane: lane.id })],
  }
  if (lane.pullRequest !== null)
    return [{ kind: 'finished', at, title: `Pull request #${lane.pullRequest} is open`, answers: seen }]
  const answers: Asked['answers'] =
    group.kind === 'variations' ? seen : { land: ['Land it', act('land')], ...seen }
  return [{ kind: 'finished', at, title: `The lane ${lane.branch} is ready`, answers }]
}

export function about(deps: Deps, group: GroupState): Asked[] {
  const { groups, runner, tasks } = deps
  const { id, halt, stage, desk: at } = group
  const goal = firstLine(group.goal, 80)
  const carryOn: Asked['answers'] = {
    resume: ['Resume', () => groups.resume(id)],
    stop: ['Stop it', () => groups.stop(id)],
  }
  if (runner.isPaused(group))
    return [
      {
        kind: 'group',
        at,
        title: `Resume “${goal}”?`,
        note: 'Spinney stopped while it ran. No completed step is repeated.',
        answers: carryOn,
      },
    ]
  if (halt)
    return halt.reason
      ? [{ kind: 'group', at, title: `“${goal}” has stopped`, note: halt.reason, answers: carryOn }]
      : []
  if (stage !== 'proposed' || group.auto)
    return [
      ...aboutInterrupted(deps, group),
      ...group.lanes.flatMap((lane) =>
        aboutLane(deps, group, lane).map((asked) => ({ ...asked, laneId: lane.id })),
      ),
    ]
  const open = tasks.all(group.projectId).filter(({ threadId, done }) => threadId === group.threadId && !done)
  const answers: Asked['answers'] = {
    run: ['Run the plan', () => groups.approve(id)],
    backlog: ['Leave it in the backlog', () => groups.shelve(id)],
  }
  return [
    {
      kind: 'group',
      at,
      title: `Run ${count(open.length, 'task')} for “${goal}”?`,
      detail: open.map(({ title }) => `- ${title}`).join('\n'),
      answers,
    },
  ]
}

/** Keeps in the inbox all that the groups want from the user. It follows from the journal, so it outlives a host. */
export function askAboutGroups(deps: Deps): void {
  const { journal, inbox, runner, worktrees } = deps
  const shown = new Map<string, AbortController>()
  function review(): void {
    const wanted = new Map<string, () => void>()
    for (const group of journal.all()) {
      for (const { at, answers, otherwise, ...question } of about(deps, group)) {
        const worktreeId = at && worktrees.exists(at) ? at : worktrees.known(group.projectId)[0]?.id
        const key = JSON.stringify([group.id, worktreeId, question])
        const choices = Object.entries(answers).map(([id, [label]]) => ({ id, label }))
        if (!worktreeId) continue
        wanted.set(key, () => {
          const withdraw = new AbortController()
          shown.set(key, withdraw)
          const act = (choice: string): unknown =>
            Object.hasOwn(answers, choice) ? answers[choice]?.[1]() : otherwise?.(choice)
          const asked = { ...question, worktreeId, choices, groupId: group.id, identity: key, act }
          // If the answer has changed nothing, or its worktree is gone, the question comes back.
          const again = (): void => {
            if (withdraw.signal.aborted) return
            shown.delete(key)
            runner.soon()
          }
          inbox.ask(asked, withdraw.signal).then(again, again)
        })
      }
    }
    for (const [key, withdraw] of shown) {
      if (wanted.has(key)) continue
      withdraw.abort()
      shown.delete(key)
    }
    for (const [key, ask] of wanted) if (!shown.has(key)) ask()
  }
  runner.settled.on(review)
}
