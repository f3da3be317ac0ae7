import type { CallContext, Handlers } from '../../../shared/method.ts'
import type { secretMethods } from '../../../shared/methods/secrets.ts'
import type { KeyFiles } from '../../checkouts/dotenv/index.ts'
import type { Environments } from '../../checkouts/environments/index.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { Inbox } from '../inbox/index.ts'
import type { Broker, Use } from './broker.ts'
import { fetchApi } from './fetch-api.ts'
import type { Gateway } from './gateway.ts'
import type { Grants, Holder } from './grants.ts'
import { importKeys, listKeyFiles } from './importing.ts'
import type { GrantRequests } from './requests.ts'
import { runCommand } from './run-command.ts'
import type { UseLog } from './use-log.ts'
import type { Vault } from './vault.ts'

interface Deps extends Foundations {
  projects: Projects
  worktrees: Worktrees
  environments: Environments
  inbox: Inbox
  vault: Vault
  grants: Grants
  useLog: UseLog
  broker: Broker
  requests: GrantRequests
  threadOf: (worktreeId: string) => Holder | null
  gateway: Gateway
  keyFiles: KeyFiles
  agentLabel: (agentId: string) => string
}

export function secretHandlers(deps: Deps): Handlers<typeof secretMethods> {
  const { projects, worktrees, vault, grants, useLog, broker, gateway } = deps
  const asker = (worktreeId: string, { caller, signal }: CallContext): Omit<Use, 'names' | 'purpose'> => ({
    worktree: worktrees.get(worktreeId),
    signal,
    ...(caller.kind === 'agent'
      ? { who: deps.agentLabel(caller.agentId), agentId: caller.agentId }
      : { who: 'You' }),
  })
  return {
    'secrets.list'({ projectId }) {
      return (projectId ? vault.usableBy(projectId) : vault.all()).map((secret) => ({
        ...secret,
        grants: grants.of(secret.id),
      }))
    },
    'secrets.available': ({ worktreeId }) =>
      vault
        .usableBy(worktrees.get(worktreeId).projectId)
        .map(({ id, name, api }) => ({ name, api, granted: Boolean(grants.live(id, worktreeId)) })),
    async 'secrets.set'(change) {
      if (change.projectId) projects.get(change.projectId)
      return { name: change.name, warnings: await vault.set(change) }
    },
    async 'secrets.delete'({ id }) {
      for (const secret of vault.all()) if (secret.id === id) vault.refuseLent(secret)
      await vault.checkKeychain()
      await grants.revoke(id)
      await vault.delete(id)
    },
    'secrets.grant'({ worktreeId, name, only, ...terms }) {
      const worktree = worktrees.get(worktreeId)
      const holder = (!only && deps.threadOf(worktreeId)) || worktree
      return grants.give(vault.find(worktree.projectId, name), holder, terms)
    },
    'secrets.revoke': async ({ id, ...which }) => ({ revoked: await grants.revoke(id, which) }),
    'secrets.request': ({ worktreeId, names, reason, waitSeconds }, context) =>
      deps.requests.request({ ...asker(worktreeId, context), names, purpose: reason }, waitSeconds * 1000),
    'secrets.run': (request, context) => runCommand(deps, asker(request.worktreeId, context), request),
    'secrets.endpoint': ({ worktreeId, name }, context) =>
      gateway.endpoint({ ...asker(worktreeId, context), names: [name] }),
    'secrets.fetch': (request, context) => fetchApi(broker, asker(request.worktreeId, context), request),
    'secrets.log': ({ limit }) => useLog.list(limit),
    'secrets.keychain': () => vault.checkKeychain().then(() => true as const),
    'secrets.keyFiles': ({ projectId }, { signal }) => listKeyFiles(deps, projects.get(projectId), signal),
    'secrets.import': async ({ projectId, ...request }) => ({
      names: request.names,
      warnings: await importKeys(deps, projects.get(projectId), request),
    }),
  }
}
