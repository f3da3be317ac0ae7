import type { Handlers } from '../../shared/method.ts'
import type { reviewMethods } from '../../shared/methods/review.ts'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import { commitChanges } from '../git/commit.ts'
import { runOnPaths } from '../git/pathspec.ts'
import type { Foundations } from '../system/foundations.ts'
import { KeyedQueue } from '../system/queues.ts'
import { present } from '../worktrees/present.ts'
import type { Watcher } from '../worktrees/watcher.ts'
import type { Worktrees } from '../worktrees/worktrees.ts'
import type { Changes } from './changes.ts'
import { contentInTree, contentOnDisk } from './sides.ts'

type Deps = Foundations & { worktrees: Worktrees; watcher: Watcher; changes: Changes }

export function reviewHandlers({ git, worktrees, watcher, changes }: Deps): Handlers<typeof reviewMethods> {
  const open = (worktreeId: string): Worktree => present(worktrees.get(worktreeId))
  // Quick clicks must not meet each other's index lock.
  const edits = new KeyedQueue()
  const edit = <Result>(worktreeId: string, work: (checkout: string) => Promise<Result>): Promise<Result> => {
    const worktree = open(worktreeId)
    return edits.run(worktreeId, () => work(worktree.path)).finally(() => watcher.touch(worktree))
  }
  return {
    'review.summary': ({ worktreeId }) => changes.summary(open(worktreeId)),
    'review.changes': ({ worktreeId, scope }) => changes.files(open(worktreeId), scope),
    async 'review.diff'({ worktreeId, scope, path, oldPath }) {
      const worktree = open(worktreeId)
      const after = await contentOnDisk(git, worktree.path, path)
      return {
        before: await contentInTree(
          git,
          worktree.path,
          await changes.startOf(worktree, scope),
          oldPath ?? path,
        ),
        after,
      }
    },
    'review.stage': ({ worktreeId, paths }) =>
      edit(worktreeId, async (checkout) => {
        // Git refuses a path that is gone from both the disk and the index, as a staged deletion is.
        const unstaged = new Set(
          (await changes.status(checkout)).filter(({ staged }) => staged !== 'yes').map(({ path }) => path),
        )
        await runOnPaths(
          git,
          checkout,
          ['add', '--all'],
          paths.filter((path) => unstaged.has(path)),
        )
      }),
    'review.unstage': ({ worktreeId, paths }) =>
      edit(worktreeId, (checkout) => runOnPaths(git, checkout, ['reset', '--quiet'], paths)),
    'review.commit': ({ worktreeId, message }) =>
      edit(worktreeId, async (checkout) => ({
        commit: await commitChanges(git, checkout, message, 'staged'),
      })),
  }
}
