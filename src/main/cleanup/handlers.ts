import { SpinneyError } from '../../shared/errors.ts'
import type { Handlers } from '../../shared/method.ts'
import type { cleanupMethods } from '../../shared/methods/cleanup.ts'
import { listSome } from '../../shared/text.ts'
import { readStatus } from '../git/status.ts'
import type { Projects } from '../projects/projects.ts'
import type { Foundations } from '../system/foundations.ts'
import type { Worktrees } from '../worktrees/worktrees.ts'

export function cleanupHandlers({
  git,
  projects,
  worktrees,
  terminals,
}: Foundations & { projects: Projects; worktrees: Worktrees }): Handlers<typeof cleanupMethods> {
  return {
    async 'cleanup.remove'({ worktreeId: id }) {
      const worktree = await worktrees.fresh(id)
      const { commonDir } = projects.get(worktree.projectId)
      const unsaved = worktree.missing ? [] : (await readStatus(git, worktree.path)).map(({ path }) => path)
      if (unsaved.length > 0)
        throw new SpinneyError(
          'unsaved-work',
          `Not committed: ${listSome(unsaved)}.`,
          'Commit or discard it first.',
        )
      await terminals.closeAll(id)
      await git.write(commonDir, () => git.run(commonDir, ['worktree', 'remove', '--', worktree.path]))
      worktrees.forget(id)
      return { id, branchDeleted: false }
    },
  }
}
