// One operation for a card, a backlog task and a lane. All that can be refused is checked before the old agent is
// stopped, and the old one has ended before the new one starts.
import { SpinneyError } from '../../../shared/errors.ts'
import { MAX_TASK_BYTES } from '../../../shared/limits.ts'
import type { Handlers } from '../../../shared/method.ts'
import type { Agent } from '../../../shared/methods/agents.ts'
import type { handOverMethods } from '../../../shared/methods/hand-over.ts'
import type { AgentChoice } from '../../../shared/methods/programs.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { present, refuseUntrustedFork } from '../../checkouts/worktrees/index.ts'
import { KeyedQueue } from '../../platform/system/index.ts'
import type { Agents, Legacy, Predecessors, Programs } from '../../running/agents/index.ts'
import type { Post, Successions } from '../groups/index.ts'
import { moveClaims, type StoredTask } from '../threads/index.ts'
import { tellStory, type StoryDeps } from './story.ts'

type Deps = StoryDeps & {
  agents: Agents
  programs: Programs
  predecessors: Predecessors
  successions: Successions
}

/** A lane's own brief takes the rest of a task's room. */
const LANE_STORY_BYTES = 40_000
const NO_LEGACY: Legacy = { task: '', exchanges: [], output: '' }

/** Unless the user names a mode, it is held to the old agent's, whatever the project's default is. */
async function successorOf(
  { programs }: Deps,
  asked: AgentChoice,
  before: Agent | undefined,
  { projectId, inLane }: { projectId: string; inLane: boolean },
): Promise<AgentChoice> {
  const named = await programs.resolve(asked)
  if (!named?.agent)
    throw new SpinneyError(
      'invalid-input',
      'A hand-over needs an agent to take over.',
      'To stop an agent, close its card.',
    )
  const takesModes = programs.adapterOf(named.agent).permissionModes.length > 0
  const inherited = takesModes ? before?.permissionMode : undefined
  const choice = { ...named, permissionMode: named.permissionMode ?? inherited }
  await programs.resolve({ ...choice, projectId }, { inLane })
  return choice
}

function claimsOf({ tasks }: Deps, agent: Agent | undefined): StoredTask[] {
  return agent ? tasks.heldBy({ kind: 'agent', id: agent.id }) : []
}

function retire({ predecessors }: Deps, agent: Agent | undefined): Promise<Legacy> {
  return agent ? predecessors.retire(agent.id) : Promise.resolve(NO_LEGACY)
}

async function handOverCard(
  deps: Deps,
  worktree: Worktree,
  before: Agent | undefined,
  choice: AgentChoice,
): Promise<Agent> {
  const { agents, predecessors } = deps
  const claims = claimsOf(deps, before)
  const legacy = await retire(deps, before)
  claims.push(...claimsOf(deps, before).filter(({ id }) => !claims.some((known) => known.id === id)))
  let successor: Agent
  try {
    const inherited = legacy.task || worktree.task
    const handed = { ...legacy, worktree, claims, from: before?.label ?? null }
    const task = await tellStory(deps, handed, inherited, MAX_TASK_BYTES)
    successor = await agents.start(worktree, { ...choice, task, inherited })
  } catch (error) {
    if (before) predecessors.leftWithoutSuccessor(before.id, error)
    throw error
  }
  moveClaims(deps, claims, successor)
  if (before && agents.find(before.id)) await agents.close(before.id)
  return successor
}

/** Whose work it is: the named agent's, else that of the one with a lane's job or a task, else the latest one's. */
function predecessorIn(
  deps: Deps,
  worktreeId: string,
  agentId: string | undefined,
): { post: Post | null; before: Agent | undefined } {
  const { agents, successions } = deps
  const open = agents.list({ worktreeId }).filter(({ job }) => job !== 'review')
  const all = [...agents.list({ worktreeId, closed: true }), ...open]
  const post = successions.postAt(worktreeId, agentId)
  const wanted = post?.seat.agentId ?? agentId
  const before = wanted
    ? all.find(({ id }) => id === wanted)
    : (open.findLast((agent) => claimsOf(deps, agent).length > 0) ?? all.at(-1))
  // A closed one still has the work only while nobody has come after it.
  const hasTheWork = post !== null || before === all.at(-1) || open.some((agent) => agent === before)
  if (agentId && (!before || !hasTheWork))
    throw new SpinneyError(
      'agent-not-found',
      'That agent is closed, or has handed over already.',
      'Hand over from the one that has the work now.',
    )
  return { post, before }
}

async function handOver(
  deps: Deps,
  worktreeId: string,
  agentId: string | undefined,
  asked: AgentChoice,
): Promise<Agent | null> {
  const { agents, worktrees, successions } = deps
  const worktree = present(worktrees.get(worktreeId))
  refuseUntrustedFork(worktree)
  const { post, before } = predecessorIn(deps, worktreeId, agentId)
  // Its first agent is yet to start, and would work beside the new one.
  if (agents.list({ worktreeId }).length === 0 && worktree.preparation.state !== 'ready')
    throw new SpinneyError(
      'not-ready',
      `${worktree.title} is not ready.`,
      'Let its preparation finish first.',
    )
  const choice = await successorOf(deps, asked, before, {
    projectId: worktree.projectId,
    inLane: post !== null,
  })
  if (!post) return handOverCard(deps, worktree, before, choice)
  return successions.handOver(post, choice, async () => {
    const handed = { ...(await retire(deps, before)), worktree, claims: [], from: before?.label ?? null }
    return tellStory(deps, handed, '', LANE_STORY_BYTES)
  })
}

export function handOverHandlers(deps: Deps): Handlers<typeof handOverMethods> {
  const inOrder = new KeyedQueue()
  return {
    'agents.predecessor': ({ worktreeId, agentId }) =>
      predecessorIn(deps, worktreeId, agentId).before ?? null,
    'agents.handOver'({ worktreeId, agentId, ...choice }) {
      const work = inOrder.run(worktreeId, () => handOver(deps, worktreeId, agentId, choice))
      // Half of it would leave the work with nobody, so it goes on if its caller leaves.
      deps.background.run(
        'Handing over',
        work.catch(() => {}),
      )
      return work
    },
  }
}
