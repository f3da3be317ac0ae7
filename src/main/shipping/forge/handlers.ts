import type { Handlers } from '../../../shared/method.ts'
import type { forgeMethods } from '../../../shared/methods/forge.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { Agents } from '../../running/agents/index.ts'
import type { Accounts } from './accounts.ts'
import type { Forges } from './forges.ts'
import { failingChecksMessage, objectionsMessage } from './messages.ts'
import type { Poller } from './poller.ts'
import { propose } from './proposal.ts'
import type { PullRequests } from './pull-requests.ts'
import { searchTickets } from './tickets.ts'

type Deps = Foundations & {
  worktrees: Worktrees
  agents: Agents
  accounts: Accounts
  forges: Forges
  pullRequests: PullRequests
  poller: Poller
}

export function forgeHandlers(deps: Deps): Handlers<typeof forgeMethods> {
  const { worktrees, agents, accounts, forges, pullRequests, poller } = deps
  return {
    'forge.status': ({ projectId }) => pullRequests.status(projectId),
    'forge.refresh': ({ projectId }) => pullRequests.refresh(projectId),
    'forge.follow': ({ visible }, { signal }) => poller.follow(visible, signal),
    async 'forge.pullRequest'({ worktreeId }) {
      const worktree = await worktrees.fresh(worktreeId)
      await forges.require(worktree.projectId)
      return pullRequests.current(worktree)
    },
    'forge.propose': async ({ worktreeId }) => propose(deps, await worktrees.fresh(worktreeId)),
    'forge.open': (request, { signal }) => pullRequests.open(request, signal),
    'forge.markReady': async ({ worktreeId }) => pullRequests.markReady(await worktrees.fresh(worktreeId)),
    async 'forge.send'({ worktreeId, what }, { signal }) {
      const worktree = await worktrees.fresh(worktreeId)
      const { forge } = await forges.require(worktree.projectId)
      const compose = what === 'checks' ? failingChecksMessage : objectionsMessage
      return agents.send(
        { worktreeId, text: await compose(forge, await pullRequests.requireOpen(worktree)) },
        signal,
      )
    },
    'tickets.search': ({ projectId, kind, query, page }) =>
      searchTickets(forges, projectId, kind, query, page),
    'accounts.list': () => accounts.list(),
    'accounts.add': (credentials) => forges.addAccount(credentials),
    'accounts.remove': ({ url }) => forges.removeAccount(url),
  }
}
