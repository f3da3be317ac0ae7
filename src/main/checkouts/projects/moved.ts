// How a repository is known again after it was moved or renamed.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { listGitWorktrees } from '../../platform/git/index.ts'
import { replaceFile } from '../../platform/system/index.ts'

const markerIn = (commonDir: string): string => join(commonDir, 'spinney-project')

/** A repository that cannot be written to is still known by its worktrees. */
export function mark({ id, commonDir }: Project): void {
  try {
    replaceFile(markerIn(commonDir), id)
  } catch {
    return
  }
}

/** Of the projects that are missing, the one whose repository this is: it bears its mark, or lists its worktree. */
export async function formerProject(
  { git, store }: Pick<Foundations, 'git' | 'store'>,
  commonDir: string,
  missing: Project[],
): Promise<Project | undefined> {
  if (missing.length === 0) return undefined
  const marked = existsSync(markerIn(commonDir)) ? readFileSync(markerIn(commonDir), 'utf8') : ''
  const linked = (await listGitWorktrees(git, commonDir)).slice(1).map(({ path }) => path)
  const sharesWorktree = ({ id }: Project): boolean =>
    store
      .all<{ path: string }>('SELECT path FROM worktrees WHERE projectId = ?', id)
      .some(({ path }) => linked.includes(path))
  return missing.find(({ id }) => id === marked) ?? missing.find(sharesWorktree)
}
