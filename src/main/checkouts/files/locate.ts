import { join } from 'node:path'
import { hasCode } from '../../../shared/errors.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { realPath } from '../../platform/system/index.ts'
import { present, type Worktrees } from '../worktrees/index.ts'
import { resolveInside } from './inside.ts'

export interface Located {
  worktree: Worktree
  path: string
  /** The path as it lies in the worktree, which may be a link. */
  entry: string
  /** Where its content really is. */
  file: string
  /** The checkout that holds `file`. */
  owner: Worktree
}

/**
 * Finds a file to show or save. One kind of link may leave the worktree: the kind that Smart Copy makes, to the same
 * path in the main checkout.
 */
export function locateFile(worktrees: Worktrees, worktreeId: string, path: string): Located {
  const worktree = present(worktrees.get(worktreeId))
  const asked = { worktree, path, entry: join(realPath(worktree.path), path) }
  try {
    return { ...asked, file: resolveInside(worktree.path, path), owner: worktree }
  } catch (error) {
    const main = worktrees.known(worktree.projectId).find(({ isMain }) => isMain)
    if (!main || !hasCode(error, 'outside-checkout')) throw error
    const file = resolveInside(main.path, path)
    if (file !== realPath(asked.entry)) throw error
    return { ...asked, file, owner: main }
  }
}
