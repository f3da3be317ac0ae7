import type { ReactNode } from 'react'
import { useHostOn } from '../../host/queries.ts'
import { Section } from '../../ui/field.tsx'
import { clockTime } from '../../ui/time.ts'

const SHOWN = 100

export function UseTable({ machine }: { machine: string }): ReactNode {
  const entries = useHostOn(machine, 'secrets.log', { limit: SHOWN }).data ?? []
  if (entries.length === 0) return null
  return (
    <Section title="Uses and refusals">
      <table className="w-full table-fixed text-left text-xs select-text [&_td]:py-2 [&_td]:pr-3 [&_td]:align-top [&_td]:wrap-anywhere [&_th]:py-2 [&_tr]:border-b [&_tr]:border-line">
        <thead className="text-muted [&_th]:font-medium">
          <tr>
            <th className="w-24">When</th>
            <th className="w-[18%]">Who</th>
            <th className="w-[18%]">Key</th>
            <th>For</th>
            <th className="w-[24%]">Outcome</th>
          </tr>
        </thead>
        <tbody>
          {entries.map(({ id, at, who, worktree, names, purpose, outcome }) => (
            <tr key={id}>
              <td className="text-muted">{clockTime(at)}</td>
              <td>
                {who}
                <div className="text-muted">{worktree}</div>
              </td>
              <td className="font-mono">{names}</td>
              <td title={purpose}>
                <span className="line-clamp-2 font-mono">{purpose}</span>
              </td>
              <td className={outcome.startsWith('Refused') ? 'text-failed' : undefined}>{outcome}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  )
}
