import { Option } from 'commander'
import type { MergeMethod } from '../../shared/methods/forge.ts'
import { count } from '../../shared/text.ts'
import type { Register } from '../context.ts'
import { safe, warn } from '../format.ts'

interface Committing {
  commit?: boolean
  message?: string
}

interface UpdateOptions extends Committing {
  rebase?: boolean
  remote?: boolean
  continue?: boolean
  abort?: boolean
}

interface MergeOptions extends Committing {
  squash?: boolean
  method?: MergeMethod
  head?: string
  local?: boolean
  reconcile?: boolean
}

const SETUP_RAN = ' The setup ran again, for its dependencies and migrations.'

export const register: Register = (program, context) => {
  program
    .command('update')
    .description('fetch, and bring the base’s new commits into a worktree')
    .argument('<wt>', 'a worktree’s branch or path')
    .option('--rebase', 'rebase instead of merging')
    .option('--remote', 'take in what others pushed to this branch instead')
    .option('--commit', 'commit uncommitted changes first')
    .option('-m, --message <text>', 'the message of that commit')
    .addOption(new Option('--continue', 'go on after resolving conflicts').conflicts('abort'))
    .option('--abort', 'give up an update that stopped at conflicts')
    .action(async (name: string, { remote, abort, continue: goOn, ...options }: UpdateOptions) => {
      const { id: worktreeId } = await context.worktree(name)
      if (abort) {
        const { keptIn } = await context.call('merge.abort', { worktreeId })
        const kept = keptIn ? ` The files as they were are kept for 30 days in ${safe(keptIn)}.` : ''
        return context.print({ aborted: true, keptIn }, () => `The update was taken back.${kept}`)
      }
      if (goOn) {
        const caughtUp = await context.call('merge.continue', { worktreeId })
        caughtUp.warnings.forEach(warn)
        return context.print(
          { aborted: false, ...caughtUp },
          () => `Updated.${caughtUp.prepared ? SETUP_RAN : ''}`,
        )
      }
      const updated = await context.call('merge.update', {
        worktreeId,
        from: remote ? 'remote' : 'base',
        ...options,
      })
      const { branch, from, commits, prepared, warnings } = updated
      warnings.forEach(warn)
      context.print(updated, () =>
        safe(
          commits > 0
            ? `${branch} took in ${count(commits, 'commit')} from ${from}.${prepared ? SETUP_RAN : ''}`
            : `${branch} is up to date with ${from}.`,
        ),
      )
    })

  program
    .command('push')
    .description('push a worktree’s branch')
    .argument('<wt>', 'a worktree’s branch or path')
    .option('--force', 'after a rebase or an amend; it never replaces someone else’s commits')
    .action(async (name: string, { force }: { force?: boolean }) => {
      const pushed = await context.call('merge.push', {
        worktreeId: (await context.worktree(name)).id,
        force,
      })
      context.print(pushed, () => safe(`Pushed ${pushed.branch} to ${pushed.remote}.`))
    })

  program
    .command('merge')
    .description('merge a worktree’s branch: through its pull request if it has one, else locally')
    .argument('<wt>', 'a worktree’s branch or path')
    .option('--squash', 'as one commit')
    .addOption(
      new Option('--method <method>', 'how a pull request is merged')
        .choices(['merge', 'squash', 'rebase'])
        .conflicts('squash'),
    )
    .option('--head <commit>', 'refuse unless the branch is at this full commit id')
    .option('--local', 'merge here, even if there is a pull request')
    .option('--commit', 'commit uncommitted changes first')
    .option('-m, --message <text>', 'the message of the commits that this makes')
    .option('--reconcile', 'if the base and its remote have diverged, merge them first')
    .action(async (name: string, { reconcile, ...options }: MergeOptions) => {
      const { id: worktreeId } = await context.worktree(name)
      if (reconcile) await context.call('merge.reconcileBase', { worktreeId })
      const merged = await context.call('merge.run', { worktreeId, ...options })
      const what = merged.pullRequest ? `#${merged.pullRequest} (${merged.branch})` : merged.branch
      context.print(merged, () =>
        safe(
          merged.commit
            ? `Merged ${what} into ${merged.base} as ${merged.commit.slice(0, 7)}.`
            : `${what} is in the merge queue of ${merged.base}.`,
        ),
      )
    })
}
