import { inRepository } from '../../../shared/members.ts'
import type { Handlers } from '../../../shared/method.ts'
import type { forgeMethods } from '../../../shared/methods/forge.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { Agents } from '../../running/agents/index.ts'
import type { Accounts } from './accounts.ts'
import type { Discussions } from './discussions.ts'
import type { Forges } from './forges.ts'
import { failingChecksMessage } from './messages.ts'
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
  discussions: Discussions
  poller: Poller
}

export function forgeHandlers(deps: Deps): Handlers<typeof forgeMethods> {
  const { worktrees, agents, accounts, forges, pullRequests, discussions, poller } = deps
  return {
    'forge.status': ({ projectId }) => pullRequests.status(projectId),
    'forge.refresh': ({ projectId }) => pullRequests.refresh(projectId),
    'forge.follow': ({ visible }, { signal }) => poller.follow(visible, signal),
    async 'forge.pullRequest'({ worktreeId }) {
      const worktree = await worktrees.fresh(worktreeId)
      await forges.require(worktree.projectId)
      const pull = await pullRequests.current(worktree)
      return pull && discussions.atLinesNow(worktree, pull)
    },
    'forge.propose': async ({ worktreeId }) => propose(deps, await worktrees.fresh(worktreeId)),
    'forge.open': (request, { signal }) => pullRequests.open(request, signal),
    'forge.markReady': async ({ worktreeId }) => pullRequests.markReady(await worktrees.fresh(worktreeId)),
    'forge.discussions': ({ worktreeId }) => discussions.list(worktrees.get(worktreeId)),
    'forge.reply': async ({ worktreeId, discussionId, text }) =>
      discussions.reply(await worktrees.fresh(worktreeId), discussionId, text),
    'forge.resolve': async ({ worktreeId, discussionId, resolved }) =>
      discussions.resolve(await worktrees.fresh(worktreeId), discussionId, resolved),
    async 'forge.send'({ worktreeId, what, discussionIds }, { signal }) {
      const worktree = await worktrees.fresh(worktreeId)
      const { forge } = await forges.require(worktree.projectId)
      const text =
        what === 'checks'
          ? await failingChecksMessage(forge, await pullRequests.requireOpen(worktree))
          : await discussions.messageFor(worktree, discussionIds)
      return agents.send({ worktreeId, text: inRepository(worktree, text) }, signal)
    },
    'tickets.search': ({ projectId, kind, query, page }) =>
      searchTickets(forges, projectId, kind, query, page),
    'accounts.list': () => accounts.list(),
    'accounts.add': (credentials) => forges.addAccount(credentials),
    'accounts.remove': ({ url }) => forges.removeAccount(url),
  }
}
