import type { Handlers } from '../../../shared/method.ts'
import type { environmentMethods } from '../../../shared/methods/worktrees.ts'
import type { Environments } from './environments.ts'
import { present } from '../worktrees/present.ts'
import type { Worktrees } from '../worktrees/worktrees.ts'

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
