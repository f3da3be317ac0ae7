import type { Agent } from '../../../shared/methods/agents.ts'
import type { Standing } from '../../../shared/methods/waiting.ts'
import type { Preparation } from '../../../shared/methods/worktrees.ts'

/** With several agents, the first of these that applies to any of them is the worktree's state. */
const TELLING_FIRST: Standing['state'][] = ['queued', 'working', 'failed', 'limited', 'needs-you', 'done']

function standingOf(agent: Agent): Standing {
  const { id: agentId, state, turn, detail, limit, exitCode } = agent
  const settled = (as: Standing['state'], why = detail): Standing => ({
    state: as,
    settled: true,
    detail: why,
    agentId,
  })
  const goesOn = (as: Standing['state']): Standing => ({ ...settled(as), settled: false })
  if (state === 'queued') return goesOn('queued')
  if (state === 'starting' || state === 'working') return goesOn('working')
  if (state === 'needs-you') return settled('needs-you')
  if (limit) return limit.resumes ? goesOn('limited') : settled('limited')
  if (state === 'failed' || turn === 'failed' || exitCode) return settled('failed')
  if (turn === 'finished') return settled('done', '')
  if (turn === 'none') return settled('needs-you', 'It has been given no task')
  // Its program has gone quiet or ended, and the turn's end is about to be recorded.
  if (turn !== 'interrupted') return goesOn('working')
  return settled('needs-you', 'Its turn was interrupted')
}

export function standingIn(preparation: Pick<Preparation, 'state' | 'error'>, agents: Agent[]): Standing {
  const nobody = { agentId: null, detail: '', settled: true }
  if (preparation.state === 'preparing') return { ...nobody, state: 'preparing', settled: false }
  // A card that was only opened says nothing about the work of the agent beside it.
  const given = agents.filter(
    ({ turn, state }) => turn !== 'none' || (state !== 'done' && state !== 'exited'),
  )
  const rank = ({ state, settled }: Standing): number =>
    TELLING_FIRST.indexOf(state) + (settled ? TELLING_FIRST.length : 0)
  const [telling] = (given.length > 0 ? given : agents).map(standingOf).sort((a, b) => rank(a) - rank(b))
  if (telling) return telling
  if (preparation.state === 'ready') return { ...nobody, state: 'no-agent' }
  return { ...nobody, state: 'failed', detail: preparation.error?.message ?? 'Its preparation failed' }
}
