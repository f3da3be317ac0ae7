import { SpinneyError } from '../../../shared/errors.ts'
import { listSome } from '../../../shared/text.ts'
import { conflictsIn, gitMessage, readStatus, type HeldGit } from '../../platform/git/index.ts'

/** Whatever the user's settings say. */
export const MERGE = [
  'merge',
  '--ff',
  '--no-edit',
  '--commit',
  '--no-squash',
  '--no-autostash',
  '--no-overwrite-ignore',
]

/** Runs a merge or a rebase, which may pause at conflicts. */
export async function drive(git: HeldGit, args: string[]): Promise<void> {
  const result = await git.run(git.checkout, args, { slow: true, expect: 'any' })
  if (result.code === 0) return
  const conflicts = conflictsIn(await readStatus(git, git.checkout))
  if (conflicts.length === 0)
    throw new SpinneyError(
      'git-failed',
      `The ${args[0]} stopped: ${gitMessage(result)}`,
      'Mend what Git reports, then try again.',
    )
  throw new SpinneyError(
    'merge-conflict',
    `The ${args[0]} is paused with conflicts in ${listSome(conflicts)}.`,
    'Resolve them and run `spinney update <wt> --continue`, or give up with --abort.',
  )
}
