import type { Handlers } from '../../shared/method.ts'
import type { secretMethods } from '../../shared/methods/secrets.ts'
import type { Agents } from '../running/agents/agents.ts'
import type { Inbox } from '../running/inbox/inbox.ts'
import { Broker } from '../running/secrets/broker.ts'
import { Gateway } from '../running/secrets/gateway.ts'
import { Grants } from '../running/secrets/grants.ts'
import { secretHandlers } from '../running/secrets/handlers.ts'
import { KeyedTerminals } from '../running/secrets/keyed-terminals.ts'
import { UseLog } from '../running/secrets/use-log.ts'
import { Vault } from '../running/secrets/vault.ts'
import type { Core } from './core.ts'

export interface SecretFeatures {
  keyedTerminals: KeyedTerminals
  handlers: Handlers<typeof secretMethods>
  start: () => Promise<void>
  stop: () => void
}

export function wireSecrets(core: Core & { agents: Agents; inbox: Inbox }): SecretFeatures {
  const grants = new Grants({ ...core, threadOf: (id) => core.threads.of(id) })
  const base = { ...core, grants, vault: new Vault(core), useLog: new UseLog(core) }
  const broker = new Broker(base)
  const gateway = new Gateway({ ...base, broker })
  const agentLabel = (id: string): string => core.agents.find(id)?.label ?? 'An agent'
  core.agents.addBriefing((worktree) => base.vault.briefing(worktree.projectId))
  core.worktrees.forgotten.on(({ id }) => grants.forgetWorktree(id))
  core.threads.removed.on((id) => grants.forgetWorktree(id))
  return {
    keyedTerminals: new KeyedTerminals({ ...base, broker }),
    handlers: secretHandlers({ ...base, broker, gateway, agentLabel }),
    async start() {
      await base.useLog.recover()
      await gateway.recover()
    },
    stop() {
      gateway.stop()
      grants.stop()
    },
  }
}
