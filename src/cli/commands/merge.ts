import type { Register } from '../context.ts'
import { safe } from '../format.ts'

interface Options {
  squash?: boolean
  commit?: boolean
  message?: string
  reconcile?: boolean
}

export const register: Register = (program, context) => {
  program
    .command('merge')
    .description('merge a worktree’s branch into its base')
    .argument('<wt>', 'a worktree’s branch or path')
    .option('--squash', 'as one commit')
    .option('--commit', 'commit uncommitted changes first')
    .option('-m, --message <text>', 'the message of the commits that this makes')
    .option('--reconcile', 'if the base and its remote have diverged, merge them first')
    .action(async (name: string, { reconcile, ...options }: Options) => {
      const { id: worktreeId } = await context.worktree(name)
      if (reconcile) await context.call('merge.reconcileBase', { worktreeId })
      const merged = await context.call('merge.run', { worktreeId, ...options })
      context.print(merged, () =>
        safe(`Merged ${merged.branch} into ${merged.base} as ${merged.commit.slice(0, 7)}.`),
      )
    })
}
