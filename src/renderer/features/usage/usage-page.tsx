import { ChartColumn } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { PageBody } from '../../ui/field.tsx'
import { Select } from '../../ui/select.tsx'
import { UsageTable } from './usage-table.tsx'

const GROUPINGS = [
  { value: 'projects', label: 'By project' },
  { value: 'worktrees', label: 'By worktree' },
  { value: 'agents', label: 'By agent' },
] as const
const PAGE_OF_GROUPS = 50

export function UsagePage(): ReactNode {
  const { data: usage, error } = useHost('usage.summary', {})
  const [by, setBy] = useState<(typeof GROUPINGS)[number]['value']>('worktrees')
  const [most, setMost] = useState(PAGE_OF_GROUPS)
  return (
    <PageBody
      title="Usage"
      summary="From the agents’ own records. OpenCode reports cost as it goes, and Claude Code when it exits or sleeps."
      actions={<Select label="Group" value={by} options={[...GROUPINGS]} onChange={setBy} />}
    >
      <FailureNote failure={error} />
      {usage?.models.length === 0 && (
        <Empty icon={ChartColumn} title="No tokens used yet" hint="Tokens show here as agents report them." />
      )}
      {usage && usage.models.length > 0 && <UsageTable usage={usage} parts={usage[by].slice(0, most)} />}
      {usage && usage[by].length > most && (
        <Button variant="link" className="mt-2" onClick={() => setMost(most + PAGE_OF_GROUPS)}>
          Show more
        </Button>
      )}
    </PageBody>
  )
}
