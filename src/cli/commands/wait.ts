import { hasCode } from '../../shared/errors.ts'
import { MAX_WAIT_SECONDS } from '../../shared/limits.ts'
import type { Standing } from '../../shared/methods/waiting.ts'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import { listSome } from '../../shared/text.ts'
import type { Context, Register } from '../context.ts'
import { parseDuration } from '../duration.ts'
import { safe, table, warn } from '../format.ts'

type Waited = Standing & Pick<Worktree, 'branch' | 'path'>

async function waitFor(context: Context, names: string[], deadline: number): Promise<Waited[]> {
  let worktrees: Worktree[] = []
  const ask = (timeoutSeconds: number): Promise<Waited[]> =>
    Promise.all(
      worktrees.map(async ({ id: worktreeId, branch, path }) => ({
        branch,
        ...(await context.call('agents.wait', { worktreeId, timeoutSeconds })),
        path,
      })),
    )
  for (;;) {
    try {
      if (worktrees.length === 0) worktrees = await context.worktrees(names)
      await ask(Math.min(MAX_WAIT_SECONDS, Math.max(0, deadline - Date.now()) / 1000))
      // One that settled early may be at work again by now.
      const now = await ask(0)
      if (now.every(({ settled }) => settled) || Date.now() >= deadline) return now
    } catch (error) {
      // Agents outlive their host, and the next call starts another.
      if (!hasCode(error, 'host-lost')) throw error
      await context.disconnect()
    }
  }
}

export const register: Register = (program, context) => {
  program
    .command('wait')
    .description(
      'return once each agent has finished, failed or needs you; exit with 1 if one failed, is at its usage limit or is missing, or if the time ran out',
    )
    .argument('<wt...>', 'a worktree’s branch or path')
    .option(
      '--timeout <time>',
      'such as 90s or 10m; by default, it waits for as long as it takes',
      parseDuration,
    )
    .action(async (names: string[], { timeout = Infinity }: { timeout?: number }) => {
      const deadline = Date.now() + timeout * 1000
      const all = await waitFor(context, names, deadline)
      const nameOf = ({ branch, path }: Waited): string => branch ?? path
      context.print(all, () =>
        table(
          ['Worktree', 'State', 'Detail'],
          all.map((each) => [nameOf(each), each.state, each.detail]),
        ),
      )
      const late = all.filter(({ settled }) => !settled).map(nameOf)
      if (late.length > 0)
        warn(`The time ran out while waiting for ${safe(listSome(late))}. Nothing was stopped.`)
      if (all.some(({ state }) => state !== 'done' && state !== 'needs-you')) process.exitCode = 1
    })
}
