import { Option } from 'commander'
import { describeCostGap, formatCost } from '../../shared/cost.ts'
import type { ModelUsage } from '../../shared/methods/usage.ts'
import type { Register } from '../context.ts'
import { safe, table, warn } from '../format.ts'

const HEADING = ['Model', 'Input', 'Output', 'Cache read', 'Cache write', 'Total', 'Cost']

function cells(usage: ModelUsage): string[] {
  const { model, input, output, cacheRead, cacheWrite, tokens } = usage
  const amounts = [input, output, cacheRead, cacheWrite, tokens]
  return [
    model,
    ...amounts.map((amount) => (process.stdout.isTTY ? amount.toLocaleString('en-US') : `${amount}`)),
    formatCost(usage),
  ]
}

export const register: Register = (program, context) => {
  program
    .command('usage')
    .description('tokens by model, and cost where the vendor reports it')
    .argument('[wt]', 'only this worktree; by default, every project')
    .addOption(new Option('--by <group>', 'break it down').choices(['project', 'worktree', 'agent']))
    .action(async (name: string | undefined, { by }: { by?: 'project' | 'worktree' | 'agent' }) => {
      const worktreeId = name === undefined ? undefined : (await context.worktree(name)).id
      const summary = await context.call('usage.summary', { worktreeId })
      const rows = by
        ? summary[`${by}s`].flatMap(({ label, models }) => models.map((model) => [label, ...cells(model)]))
        : summary.models.map(cells)
      if (rows.length > 1) rows.push([...(by ? [''] : []), ...cells({ model: 'All', ...summary.total })])
      context.print(summary, () =>
        table([...(by ? ['Where'] : []), ...HEADING], rows, 'No agent has used any tokens yet.'),
      )
      const gap = describeCostGap(summary.total)
      if (gap && !context.json) warn(safe(gap))
    })
}
