import type { Handlers } from '../../../shared/method.ts'
import type { creationMethods } from '../../../shared/methods/worktrees.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import { suggestBranch, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { HEADS, listRefs } from '../../platform/git/index.ts'
import type { Creation } from './creation.ts'
import { branchNames } from './plan.ts'

type Deps = Foundations & { creation: Creation; projects: Projects; worktrees: Worktrees }

export function creationHandlers({
  creation,
  projects,
  worktrees,
  git,
}: Deps): Handlers<typeof creationMethods> {
  return {
    async 'creation.suggestBranch'({ projectId, task }) {
      const refs = await listRefs(git, projects.get(projectId).commonDir, [HEADS, 'refs/remotes/'])
      return suggestBranch(task, branchNames(refs, worktrees.known(projectId)))
    },
    'creation.create': (request, { emit }) => creation.create(request, emit),
    'creation.trustFork': ({ worktreeId }, { emit }) => creation.trustFork(worktreeId, emit),
    'creation.cancel': ({ worktreeId }) => creation.cancel(worktreeId),
    'creation.retry': ({ worktreeId }, { emit }) => creation.retry(worktreeId, emit),
    'creation.rerun': ({ worktreeId }, { emit }) => creation.rerun(worktreeId, emit),
    'creation.startAnyway': ({ worktreeId }) => creation.startAnyway(worktreeId),
  }
}
