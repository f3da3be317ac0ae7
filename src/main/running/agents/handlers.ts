import type { Handlers } from '../../../shared/method.ts'
import type { agentMethods } from '../../../shared/methods/agents.ts'
import { plainText } from '../../../shared/text.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { Agents } from './agents.ts'
import { Conversations } from './conversations.ts'
import type { Launcher } from './launcher.ts'
import type { Outbox } from './outbox.ts'
import { programHandlers } from './program-handlers.ts'
import type { Programs } from './programs.ts'
import type { AgentRows } from './rows.ts'
import type { Stoppages } from './stoppages.ts'

type Deps = Foundations & {
  agents: Agents
  programs: Programs
  worktrees: Worktrees
  launcher: Launcher
  rows: AgentRows
  stoppages: Stoppages
  outbox: Outbox
}

export function agentHandlers({
  agents,
  programs,
  worktrees,
  launcher,
  rows,
  stoppages,
  outbox,
  events,
  terminals,
  store,
}: Deps): Handlers<typeof agentMethods> {
  const conversations = new Conversations({ agents, rows, programs, terminals, store })
  agents.turnEnded.on(({ id: agentId, projectId, worktreeId, label, turn, unread, limit }) => {
    if (!(unread || limit) || !worktrees.exists(worktreeId)) return
    const outcome = turn === 'failed' ? 'failed' : 'is done'
    const title = `${label} ${limit ? 'has reached its usage limit' : outcome}`
    events.notice(title, worktrees.get(worktreeId).title, {
      projectId,
      worktreeId,
      agentId,
      failed: turn === 'failed',
    })
  })
  return {
    ...programHandlers(programs),
    'agents.list': (place) => agents.list(place),
    'agents.start': ({ worktreeId, ...launch }) => agents.start(worktrees.get(worktreeId), launch),
    'agents.send': (message, { signal, emit }) =>
      message.lasting ? outbox.send(message, signal, () => emit('accepted')) : agents.send(message, signal),
    'agents.resume': ({ agentId }) => agents.resume(agentId),
    'agents.carryOn': ({ agentId }) => stoppages.carryOn(rows.get(agentId)),
    'agents.resumeAtReset': ({ agentId, resumes }) => stoppages.resumeAtReset(rows.get(agentId), resumes),
    'agents.sleep': ({ agentId }) => agents.sleep(agentId),
    'agents.lastMessage': ({ agentId }) => agents.lastMessage(agentId),
    'agents.conversation': ({ agentId }) => conversations.of(agentId),
    'agents.seen': ({ agentId }) => agents.markSeen(agentId),
    'agents.close': ({ agentId }) => agents.close(agentId),
    'agents.briefing': ({ worktreeId }) => launcher.briefing(worktreeId),
    'agents.notify'({ worktreeId, message }) {
      const { projectId, title } = worktrees.get(worktreeId)
      events.notice(title, plainText(message), { projectId, worktreeId })
    },
  }
}
