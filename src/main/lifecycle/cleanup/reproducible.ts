// What a deletion may drop instead of keeping, because the restore's setup makes it again.
import type { Project } from '../../../shared/methods/projects.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { withSidecars } from '../../checkouts/databases/index.ts'
import type { Setup } from '../../checkouts/setup/index.ts'
import { selectIncludes } from '../../checkouts/smart-copy/index.ts'
import { ignoredAmong, type Git } from '../../platform/git/index.ts'
import { isInside } from '../../platform/system/index.ts'

/** `included` may go only once it is seen to equal the main checkout's. A database never goes. */
export async function reproducible(
  git: Git,
  project: Project,
  worktree: Worktree,
  setup: Setup,
  disposable: string[],
): Promise<{ disposable: string[]; included: string[] }> {
  if (worktree.missing) return { disposable: [], included: [] }
  const { selected } = await selectIncludes(git, project.path, setup, new AbortController().signal)
  const copied = selected.filter(({ link }) => !link).map(({ path }) => path)
  const data = setup.databases.flatMap(({ path }) => (path ? withSidecars(path) : []))
  const holdsNoData = (path: string): boolean => !data.some((file) => isInside(path, file))
  return {
    disposable: disposable.filter(holdsNoData),
    included: (await ignoredAmong(git, worktree.path, copied)).filter(holdsNoData),
  }
}
