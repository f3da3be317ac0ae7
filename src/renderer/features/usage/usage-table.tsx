import type { ReactNode } from 'react'
import { describeCostGap, formatCost } from '../../../shared/cost.ts'
import type { UsageGroup, UsageSummary, UsageTotals } from '../../../shared/methods/usage.ts'
import { classes } from '../../ui/classes.ts'

const COLUMNS = {
  input: 'Input',
  output: 'Output',
  cacheRead: 'Cache read',
  cacheWrite: 'Cache write',
  tokens: 'Total',
}
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })

export function formatTokens(tokens: number): string {
  return compact.format(tokens).replace('K', 'k')
}

function Row({
  label,
  totals,
  heading,
}: {
  label: string
  totals: UsageTotals
  heading?: boolean
}): ReactNode {
  return (
    <tr className={classes('h-8', heading ? 'border-t border-line font-medium' : 'text-muted')}>
      <th
        scope="row"
        title={label}
        className={classes('truncate text-left', heading ? 'font-medium' : 'pl-4 font-normal')}
      >
        {label}
      </th>
      {(Object.keys(COLUMNS) as (keyof typeof COLUMNS)[]).map((key) => (
        <td key={key} title={totals[key].toLocaleString('en-US')}>
          {formatTokens(totals[key])}
        </td>
      ))}
      <td title={describeCostGap(totals)}>{formatCost(totals)}</td>
    </tr>
  )
}

/** The total and then each of `parts`, with their models beneath. */
export function UsageTable({ usage, parts }: { usage: UsageSummary; parts: UsageGroup[] }): ReactNode {
  const groups = [{ id: 'all', label: 'In total', ...usage.total, models: usage.models }, ...parts]
  const gap = describeCostGap(usage.total)
  return (
    <table aria-label="Usage" className="w-full table-fixed text-right tabular-nums select-text">
      {gap && <caption className="py-1 text-left">{gap}</caption>}
      <thead className="text-xs text-muted">
        <tr className="h-8">
          <td />
          {[...Object.values(COLUMNS), 'Cost'].map((title) => (
            <th
              key={title}
              scope="col"
              className={classes('font-normal', title === 'Cost' ? 'w-32' : 'w-22')}
            >
              {title}
            </th>
          ))}
        </tr>
      </thead>
      {groups.map((group) => (
        <tbody key={group.id}>
          <Row heading label={group.label} totals={group} />
          {group.models.map((model) => (
            <Row key={model.model} label={model.model} totals={model} />
          ))}
        </tbody>
      ))}
    </table>
  )
}
