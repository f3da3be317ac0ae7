import { SpinneyError } from '../../../shared/errors.ts'
import { listSome } from '../../../shared/text.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import { changedPaths, occupiedPaths, readStatus, type Base, type Git } from '../../platform/git/index.ts'

/** Looks without taking the checkout's lock, since this is asked again and again while someone works there. */
export async function refuseBusy(
  { git, worktrees }: { git: Git; worktrees: Worktrees },
  projectId: string,
  { name, local }: Base,
  commit: string,
): Promise<void> {
  const checkout = worktrees.known(projectId).find(({ branch, missing }) => branch === name && !missing)
  if (!checkout || !local) return
  const [changes, status] = await Promise.all([
    changedPaths(git, checkout.path, local, commit),
    readStatus(git, checkout.path),
  ])
  const touched = new Set(changes.map(({ path }) => path))
  const inTheWay = new Set([
    ...status.map(({ path }) => path).filter((path) => touched.has(path)),
    ...occupiedPaths(checkout.path, changes),
  ])
  if (inTheWay.size > 0)
    throw new SpinneyError(
      'base-busy',
      `The checkout of ${name} has uncommitted files in the way: ${listSome([...inTheWay])}.`,
      'Commit or move them.',
    )
}
