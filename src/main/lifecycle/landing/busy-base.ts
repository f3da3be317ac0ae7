import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import { listSome } from '../../../shared/text.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import {
  changedPaths,
  gitDirOf,
  HEADS,
  occupiedPaths,
  operationInProgress,
  readStatus,
  type Base,
  type Git,
} from '../../platform/git/index.ts'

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

/** Also what a landing by itself would find out by trying, since a joint one cannot take a move back. */
export async function refuseStuck(
  deps: { git: Git; projects: Projects; worktrees: Worktrees },
  projectId: string,
  base: Base,
  commit: string,
): Promise<void> {
  const { git, projects, worktrees } = deps
  const busy = (message: string): SpinneyError => new SpinneyError('base-busy', message, 'Finish that first.')
  const checkout = (await worktrees.list(projectId)).find(
    ({ branch, rebasing }) => (branch ?? rebasing) === base.name,
  )
  if (checkout?.missing) throw busy(`${base.name} is checked out in ${checkout.path}, which is missing.`)
  const operation = checkout && (await operationInProgress(git, checkout.path))
  if (operation && operation !== 'bisect')
    throw busy(`A ${operation} is in progress in the checkout of ${base.name}.`)
  const { commonDir } = projects.get(projectId)
  const locks = [
    join(commonDir, `${HEADS}${base.name}.lock`),
    join(commonDir, 'reftable', 'tables.list.lock'),
    ...(checkout ? ['index.lock', 'HEAD.lock'].map((name) => join(gitDirOf(checkout.path), name)) : []),
  ]
  const lock = locks.find((path) => existsSync(path))
  if (lock) throw busy(`Another Git command holds ${lock}, or has left it behind.`)
  await refuseBusy(deps, projectId, base, commit)
}
