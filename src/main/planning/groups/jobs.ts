// Gives an agent a job and waits for what it hands in. After a crash it finds the agent as it is: not yet told, at
// work, finished or dead.
import { SpinneyError } from '../../../shared/errors.ts'
import type { Agent } from '../../../shared/methods/agents.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { abortable } from '../../platform/system/index.ts'
import type { Agents, Programs } from '../../running/agents/index.ts'
import type { Journal } from './journal.ts'
import type { HandIn } from './model.ts'
import { toPrompt, type Brief } from './prompts.ts'
import type { Roles } from './roles.ts'
import type { Seat } from './seats.ts'
import { atRest, jobIsOver } from './standstill.ts'

export type JobDeps = { agents: Agents; programs: Programs; journal: Journal; roles: Roles }

export interface Job extends Seat {
  groupId: string
  step: string
  worktree: Worktree
  laneId: string
  brief: Brief
  /** The user has set the agent to work, and the end of that turn is the end of the job. */
  takenUp?: boolean
}

const MAX_RESTARTS = 2

const stuck = (message: string): SpinneyError =>
  new SpinneyError('agent-stuck', message.replace(/(?<![.!?…])$/, '.'), 'Look at its terminal, then retry.')

/** Resolves with the agent once `holds`; with undefined if its card is closed. */
function agentWhen(
  agents: Agents,
  id: string,
  holds: (agent: Agent) => boolean,
  signal: AbortSignal,
): Promise<Agent | undefined> {
  const found = Promise.withResolvers<Agent | undefined>()
  const look = (): void => {
    const agent = agents.find(id)
    if (!agent || holds(agent)) found.resolve(agent)
  }
  const stop = agents.changed.on(look)
  look()
  return abortable(found.promise, signal).finally(stop)
}

/** Null if a command with no adapter finished and had nothing to report. */
export async function runJob(
  { agents, programs, journal, roles }: JobDeps,
  job: Job,
  signal: AbortSignal,
): Promise<HandIn | null> {
  const { groupId, step, agentId, worktree, choice } = job
  const prompt = toPrompt((await roles.get(worktree.projectId, job.role)).prompt, {
    ...job.brief,
    parts: [...job.brief.parts, job.story],
  })
  const handedIn = (): HandIn | undefined => journal.get(groupId).handedIn[agentId]
  const turnsWhenTold = (): number => journal.get(groupId).briefed[agentId]?.turns ?? 0
  const isAdapted = ({ name }: Agent): boolean => programs.adapterOf(name).protocol !== undefined

  async function tell(text: string): Promise<void> {
    // A message would be typed into a command that still runs.
    await agentWhen(agents, agentId, (agent) => isAdapted(agent) || atRest(agent), signal)
    signal.throwIfAborted()
    const known = agents.find(agentId) ?? agents.list({ closed: true }).find(({ id }) => id === agentId)
    journal.record(groupId, { type: 'briefed', agentId, step, turns: known?.turns ?? 0 })
    // One that has no conversation to go back to needs the whole job.
    if (known)
      await agents.send({ worktreeId: worktree.id, agentId, text: known.resumable ? text : prompt }, signal)
    else {
      const env = { SPINNEY_ROLE: job.role, SPINNEY_LANE: job.laneId }
      await agents.start(worktree, { ...choice, task: prompt, lane: { agentId, env } })
    }
  }

  const before = agents.find(agentId)
  const arrived =
    before &&
    (job.takenUp || before.turns > turnsWhenTold() || before.turn === 'expected' || before.state === 'queued')
  if (!handedIn() && !(journal.get(groupId).briefed[agentId]?.step === step && arrived)) await tell(prompt)

  let restarts = 0
  let reminded = false
  for (;;) {
    const agent = await agentWhen(agents, agentId, (each) => jobIsOver(each, Boolean(handedIn())), signal)
    const result = handedIn()
    if (result) return result
    if (!agent) throw stuck('Its agent was closed.')
    // A command that was killed may have been ended on purpose, and would do all its work again.
    const mayGoOn = agent.died && (isAdapted(agent) || agent.exitCode === null)
    if (agent.state === 'failed' && !mayGoOn) throw stuck(`${agent.label} failed: ${agent.detail}`)
    if (agent.turn !== 'finished') {
      if (++restarts > MAX_RESTARTS) throw stuck(`${agent.label} keeps exiting. ${agent.detail}`.trim())
      await tell(`You were interrupted. Carry on:\n\n${prompt}`)
    } else if (job.takenUp || !isAdapted(agent)) return null
    else if (reminded)
      throw stuck(`${agent.label} stopped without handing in its work, and may have a question.`)
    else {
      reminded = true
      await tell(
        `You have not handed this job in. If you need the user, ask and stop. Otherwise: ${job.brief.ending}`,
      )
    }
  }
}
