import type { Handlers } from '../../../shared/method.ts'
import type { environmentMethods } from '../../../shared/methods/worktrees.ts'
import { present, type Worktrees } from '../worktrees/index.ts'
import type { Environments } from './environments.ts'

interface Deps {
  worktrees: Worktrees
  environments: Environments
}

export function environmentHandlers({ worktrees, environments }: Deps): Handlers<typeof environmentMethods> {
  return {
    async 'worktrees.environment'({ worktreeId }) {
      const worktree = await worktrees.fresh(worktreeId)
      return environments.variables(worktree, await environments.usableSetup(worktree.projectId))
    },
    'worktrees.commandEnvironment': async ({ worktreeId, inherited }) =>
      environments.forTerminal(present(await worktrees.fresh(worktreeId)), { inherited }),
  }
}
