import { existsSync } from 'node:fs'
import { deleteFolder } from '../system/index.ts'
import type { Git } from './runner.ts'
import { listGitWorktrees } from './worktree-list.ts'

/**
 * Removes a worktree from Git, with no way back. Its files are either `disposable`, because Spinney made
 * them and nobody has worked there, or were `moved-away` by the first release: whatever is at the path then is left alone.
 */
export async function removeWorktree(
  git: Git,
  commonDir: string,
  path: string,
  files: 'disposable' | 'moved-away',
): Promise<void> {
  const isListed = async (): Promise<boolean> =>
    (await listGitWorktrees(git, commonDir)).some((checkout) => checkout.path === path)
  if (files === 'disposable' && (await isListed())) await deleteFolder(path)
  await git.write(commonDir, async () => {
    // With its folder gone, this removes only Git's record. Twice, because an interrupted `add` leaves that locked.
    if (!existsSync(path) && (await isListed()))
      await git.run(commonDir, ['worktree', 'remove', '--force', '--force', '--', path])
  })
}
