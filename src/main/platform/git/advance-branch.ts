import { SpinneyError } from '../../../shared/errors.ts'
import { listSome } from '../../../shared/text.ts'
import type { HeldGit } from './held.ts'
import { HEADS } from './refs.ts'
import { gitMessage, type Git } from './runner.ts'
import { listGitWorktrees } from './worktree-list.ts'

/**
 * Fast-forwards a branch from `from` (null: it does not exist yet) to `to`. Where it is checked out, the files
 * move with it, and nothing uncommitted or ignored is overwritten. Call it inside the write queue, with `held`
 * for that checkout.
 */
export async function advanceBranch(
  git: Git,
  commonDir: string,
  branch: string,
  from: string | null,
  to: string,
  held: HeldGit | null,
): Promise<void> {
  const checkouts = await listGitWorktrees(git, commonDir)
  const moved = new SpinneyError(
    'base-moved',
    `${branch} moved meanwhile, and was left as it is.`,
    'Try again.',
  )
  const rebasing = checkouts.find((checkout) => checkout.rebasing === branch)
  if (rebasing)
    throw new SpinneyError(
      'base-busy',
      `${branch} is being rebased in ${rebasing.path}.`,
      'Finish or abort that rebase first.',
    )

  const checkout = checkouts.find((candidate) => candidate.branch === branch)
  if (!checkout) {
    const { code } = await git.run(
      commonDir,
      ['update-ref', '-m', 'spinney: merge', HEADS + branch, to, from ?? ''],
      { expect: 'any' },
    )
    if (code !== 0) throw moved
    return
  }
  // With a separate Git folder, Git lists that folder in place of the main checkout.
  const path = checkout.path === commonDir ? held?.checkout : checkout.path
  if (checkout.head !== from || !held || held.checkout !== path) throw moved
  const args = [
    'merge',
    '--quiet',
    '--ff-only',
    '--no-overwrite-ignore',
    '--no-autostash',
    '--no-squash',
    '--no-verify-signatures',
    to,
  ]
  const result = await held.run(path, args, { slow: true, expect: 'any' })
  if (result.code === 0) return
  const inTheWay = [...result.stderr.matchAll(/^\t(.+)$/gm)].map(([, file = '']) => file)
  throw new SpinneyError(
    'base-busy',
    inTheWay.length > 0
      ? `The checkout of ${branch} at ${path} has uncommitted files in the way: ${listSome(inTheWay)}.`
      : `${branch} could not be moved in ${path}: ${gitMessage(result)}`,
    'Commit or move what is in the way, then try again.',
  )
}
