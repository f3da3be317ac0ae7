import type { Handlers } from '../../shared/method.ts'
import type { agentMethods } from '../../shared/methods/agents.ts'
import type { inboxMethods } from '../../shared/methods/inbox.ts'
import type { browserMethods } from '../../shared/methods/tools.ts'
import type { usageMethods } from '../../shared/methods/usage.ts'
import { Agents } from '../running/agents/agents.ts'
import { mirrorInInbox } from '../running/agents/attention.ts'
import { browserHandlers } from '../running/agents/browser-relay.ts'
import { agentHandlers } from '../running/agents/handlers.ts'
import { Launcher } from '../running/agents/launcher.ts'
import { Programs } from '../running/agents/programs.ts'
import { AgentRows } from '../running/agents/rows.ts'
import { Runs } from '../running/agents/runs.ts'
import { Turns } from '../running/agents/turns.ts'
import type { Dispatcher } from '../api/dispatcher.ts'
import { openLoopback, type Loopback } from '../api/loopback.ts'
import { Inbox, inboxHandlers } from '../running/inbox/inbox.ts'
import { Usage } from '../running/usage/usage.ts'
import type { Core } from './core.ts'

export interface AgentFeatures {
  agents: Agents
  programs: Programs
  inbox: Inbox
  usage: Usage
  handlers: Handlers<typeof agentMethods & typeof inboxMethods & typeof browserMethods & typeof usageMethods>
  /** Opens the loopback endpoints, and picks up the agents that outlived the last host. */
  start: (dispatch: Dispatcher) => Promise<void>
  stop: () => Promise<void>
}

export function wireAgents(core: Core): AgentFeatures {
  let loopback: Loopback | undefined
  const programs = new Programs(core)
  const rows = new AgentRows(core.store)
  const labelOf = (name: string): string => programs.adapterOf(name).label
  const inbox = new Inbox({ ...core, agentLabel: (id) => labelOf(rows.find(id)?.name ?? 'An agent') })
  const usage = new Usage({ ...core, labelOf })
  const turns = new Turns(rows, core.log)
  const base = { ...core, programs, rows, inbox, usage, turns, loopbackUrl: () => loopback?.url ?? '' }
  const launcher = new Launcher(base)
  const runs = new Runs({ ...base, launcher })
  const agents = new Agents({ ...base, launcher, runs })
  const all = { ...base, launcher, runs, agents }
  mirrorInInbox(all)
  return {
    agents,
    programs,
    inbox,
    usage,
    handlers: {
      ...agentHandlers(all),
      ...inboxHandlers(all),
      ...browserHandlers(),
      'usage.summary': (scope) => usage.summary(scope),
    },
    async start(dispatch) {
      loopback = await openLoopback({ ...all, dispatch })
      await agents.recover()
    },
    async stop() {
      loopback?.close()
      runs.dispose()
    },
  }
}
