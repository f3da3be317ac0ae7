import { ChevronDown, GitBranch } from 'lucide-react'
import { useDeferredValue, type ReactNode } from 'react'
import { fetchHost, useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { pick } from '../../ui/picker.tsx'
import { Select } from '../../ui/select.tsx'
import { attempt } from '../../ui/toast.ts'

/** Empty names stand for the host's defaults. */
export interface BranchChoice {
  existing: boolean
  branch: string
  base: string
}

/** A name is made from the start of a task, so the rest need not travel at each key press. */
const TASK_CHARS_FOR_NAME = 500

export function BranchFields({
  projectId,
  task,
  value,
  onChange,
}: {
  projectId: string
  task: string
  value: BranchChoice
  onChange: (value: BranchChoice) => void
}): ReactNode {
  const defaultBase = useHost('projects.branches', { projectId }).data?.defaultBase
  const opening = useDeferredValue(task.slice(0, TASK_CHARS_FOR_NAME))
  const suggestion = useHost(
    'creation.suggestBranch',
    { projectId, task: opening },
    { keepPrevious: true },
  ).data

  async function choose(field: 'branch' | 'base'): Promise<void> {
    const { branches } = await fetchHost('projects.branches', { projectId })
    const choices = branches
      .filter(({ checkedOut }) => field === 'base' || !checkedOut)
      .map(({ name, local }) => ({
        id: name,
        label: name,
        icon: GitBranch,
        note: local ? undefined : 'remote',
      }))
    const picked = await pick(field === 'base' ? 'Choose the base' : 'Choose a branch', choices)
    if (picked) onChange({ ...value, [field]: picked.id })
  }

  return (
    <div className="flex items-center gap-2">
      <Select
        label="Kind of branch"
        icon={GitBranch}
        value={value.existing ? 'existing' : 'new'}
        options={[
          { value: 'new', label: 'New branch' },
          { value: 'existing', label: 'Existing branch' },
        ]}
        onChange={(kind) => onChange({ ...value, existing: kind === 'existing', branch: '' })}
      />
      {value.existing ? (
        <Button className="min-w-0 flex-1 justify-between" onClick={() => attempt(() => choose('branch'))}>
          <span className="truncate">{value.branch || 'Choose a branch'}</span>
          <ChevronDown className="text-muted" />
        </Button>
      ) : (
        <input
          aria-label="Branch name"
          placeholder={suggestion}
          spellCheck={false}
          className="input flex-1"
          value={value.branch}
          onChange={(event) => onChange({ ...value, branch: event.target.value })}
        />
      )}
      <Button onClick={() => attempt(() => choose('base'))}>
        <span className="text-muted">{value.existing ? 'into' : 'from'}</span>
        <span className="max-w-36 truncate">{value.base || defaultBase}</span>
        <ChevronDown className="text-muted" />
      </Button>
    </div>
  )
}
