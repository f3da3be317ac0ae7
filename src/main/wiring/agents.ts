import type { Handlers } from '../../shared/method.ts'
import type { agentMethods } from '../../shared/methods/agents.ts'
import type { inboxMethods } from '../../shared/methods/inbox.ts'
import type { toolMethods } from '../../shared/methods/tools.ts'
import type { usageMethods } from '../../shared/methods/usage.ts'
import { Agents } from '../agents/agents.ts'
import { agentHandlers } from '../agents/handlers.ts'
import { Programs } from '../agents/programs.ts'
import type { Dispatcher } from '../api/dispatcher.ts'
import { Inbox, inboxHandlers } from '../inbox/inbox.ts'
import type { Core } from './core.ts'

export interface AgentFeatures {
  agents: Agents
  programs: Programs
  inbox: Inbox
  handlers: Handlers<typeof agentMethods & typeof inboxMethods & typeof toolMethods & typeof usageMethods>
  /** Opens the loopback endpoints, and picks up the agents that outlived the last host. */
  start: (dispatch: Dispatcher) => Promise<void>
  stop: () => Promise<void>
}

export function wireAgents(core: Core): AgentFeatures {
  const programs = new Programs(core)
  const agents = new Agents({ ...core, programs })
  const inbox = new Inbox({
    ...core,
    agentLabel: (id) => agents.list().find((agent) => agent.id === id)?.label ?? null,
  })
  const all = { ...core, programs, agents, inbox }
  return {
    agents,
    programs,
    inbox,
    handlers: { ...agentHandlers(all), ...inboxHandlers(all) },
    start: async () => {},
    stop: async () => {},
  }
}
