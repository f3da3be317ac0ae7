import type { UsageTotals } from './methods/usage.ts'

type Cost = Pick<UsageTotals, 'cost' | 'costLeavesOut'>

export function formatCost({ cost, costLeavesOut }: Cost): string {
  if (cost === null) return '–'
  if (costLeavesOut.length > 0) return `at least $${cost.toFixed(2)}`
  return cost > 0 && cost < 0.005 ? '<$0.01' : `$${cost.toFixed(2)}`
}

/** Empty for a cost that is complete. */
export function describeCostGap({ costLeavesOut }: Cost): string {
  if (costLeavesOut.length === 0) return ''
  const vendors = new Intl.ListFormat('en-GB').format(costLeavesOut)
  return `The cost leaves out what ${vendors} ${costLeavesOut.length > 1 ? 'have' : 'has'} not reported.`
}

type Amounts = Omit<UsageTotals, 'costLeavesOut'>

/** The cost is null unless a part has one. */
export function sumAmounts(parts: Amounts[]): Amounts {
  const sum = (key: keyof Amounts): number => parts.reduce((amount, part) => amount + (part[key] ?? 0), 0)
  return {
    input: sum('input'),
    output: sum('output'),
    cacheRead: sum('cacheRead'),
    cacheWrite: sum('cacheWrite'),
    tokens: sum('tokens'),
    cost: parts.some(({ cost }) => cost !== null) ? sum('cost') : null,
  }
}
