import type { ReactNode } from 'react'
import type { UsageGroup, UsageTotals } from '../../../shared/methods/usage.ts'
import { formatCost } from '../../../shared/text.ts'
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
      <td>{formatCost(totals.cost)}</td>
    </tr>
  )
}

/** Each group's totals, with its models beneath. */
export function UsageTable({ groups }: { groups: UsageGroup[] }): ReactNode {
  return (
    <table aria-label="Usage" className="w-full table-fixed text-right tabular-nums select-text">
      <thead className="text-xs text-muted">
        <tr className="h-8">
          <td />
          {[...Object.values(COLUMNS), 'Cost'].map((title) => (
            <th key={title} scope="col" className="w-22 font-normal">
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
