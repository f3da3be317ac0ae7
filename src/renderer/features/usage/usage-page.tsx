import { ChartColumn } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { listSome } from '../../../shared/text.ts'
import { useEveryHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { PageBody } from '../../ui/field.tsx'
import { Select } from '../../ui/select.tsx'
import { addUp } from './add-up.ts'
import { UsageTable } from './usage-table.tsx'

const GROUPINGS = [
  { value: 'projects', label: 'By project' },
  { value: 'worktrees', label: 'By worktree' },
  { value: 'agents', label: 'By agent' },
] as const
const PAGE_OF_GROUPS = 50

export function UsagePage(): ReactNode {
  const answers = useEveryHost('usage.summary', {})
  const usage =
    answers[0]?.data && addUp(answers.flatMap(({ machine, data }) => (data ? { machine, usage: data } : [])))
  const unheard = answers.slice(1).flatMap(({ machine, data }) => (data ? [] : machine))
  const [by, setBy] = useState<(typeof GROUPINGS)[number]['value']>('worktrees')
  const [most, setMost] = useState(PAGE_OF_GROUPS)
  return (
    <PageBody
      title="Usage"
      summary="From the agents’ own records. OpenCode reports cost as it goes, and Claude Code when it exits or sleeps."
      actions={<Select label="Group" value={by} options={[...GROUPINGS]} onChange={setBy} />}
    >
      <FailureNote failure={answers.find(({ error }) => error)?.error} />
      {unheard.length > 0 && (
        <p className="py-1 text-muted">This leaves out {listSome(unheard)}, with no answer yet.</p>
      )}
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
