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
