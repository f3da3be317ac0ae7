import type { Register } from '../context.ts'
import { safe, warn } from '../format.ts'

export const register: Register = (program, context) => {
  program
    .command('base')
    .description('change a worktree’s base, and move its own commits there')
    .argument('<wt>', 'a worktree’s branch or path')
    .argument('<branch>', 'the new base')
    .option('--commit', 'commit uncommitted changes first')
    .option('-m, --message <text>', 'the message of that commit')
    .action(async (name: string, base: string, options: { commit?: boolean; message?: string }) => {
      const { id: worktreeId } = await context.worktree(name)
      const moved = await context.call('stacks.changeBase', { worktreeId, base, ...options })
      moved.warnings.forEach(warn)
      context.print(moved, () => safe(`${moved.branch} now builds on ${moved.base}.`))
    })
}
