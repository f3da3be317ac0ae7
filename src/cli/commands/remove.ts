import type { Register } from '../context.ts'
import { safe } from '../format.ts'

export const register: Register = (program, context) => {
  program
    .command('remove')
    .description('delete a worktree')
    .argument('<wt>', 'a worktree’s branch or path')
    .action(async (name: string) => {
      const worktree = await context.worktree(name)
      context.print(await context.call('cleanup.remove', { worktreeId: worktree.id }), () =>
        safe(`Removed ${worktree.title}.`),
      )
    })
}
