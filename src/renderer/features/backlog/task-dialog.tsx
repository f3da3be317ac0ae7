import { Bot } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { BacklogTask } from '../../../shared/methods/threads.ts'
import { call } from '../../host/client.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Select } from '../../ui/select.tsx'
import { Checkbox } from '../../ui/toggles.tsx'
import { useWork } from '../../ui/use-work.ts'
import { useInstalledAgents } from '../agents/index.ts'

interface TaskDialogProps {
  task: BacklogTask
  /** Those that it may depend on. */
  others: BacklogTask[]
  worktreeId: string
}

function TaskDialog({ task, others, worktreeId, close }: TaskDialogProps & { close: () => void }): ReactNode {
  const [{ title, detail, dependsOn, agent }, setForm] = useState(task)
  const change = (changes: Partial<BacklogTask>): void => setForm((form) => ({ ...form, ...changes }))
  const programs = useInstalledAgents({ worktreeId }) ?? []
  const work = useWork()
  const save = (): Promise<void> =>
    call('tasks.update', { worktreeId, id: task.id, title, detail, dependsOn, agent }).then(close)
  return (
    <Dialog
      wide
      title="Edit the task"
      onSubmit={() => work.start(save)}
      actions={
        <Button type="submit" variant="primary" busy={work.busy} disabled={!title.trim()}>
          Save
        </Button>
      }
    >
      <div className="flex gap-2">
        <input
          aria-label="Title"
          className="input flex-1"
          value={title}
          onChange={({ target }) => change({ title: target.value })}
        />
        <Select
          label="Agent"
          icon={Bot}
          value={agent ?? ''}
          options={[
            { value: '', label: 'Any agent' },
            ...programs.map(({ name, label }) => ({ value: name, label })),
          ]}
          onChange={(name) => change({ agent: name || null })}
        />
      </div>
      <textarea
        aria-label="Requirements"
        placeholder="What it takes, and how to tell that it is done"
        className="input field-sizing-content max-h-72 min-h-28 shrink-0 resize-none py-2"
        value={detail}
        onChange={({ target }) => change({ detail: target.value })}
      />
      {others.length > 0 && (
        <fieldset className="flex min-w-0 flex-col gap-1.5">
          <legend className="mb-1.5 text-xs text-muted">It waits for</legend>
          {others.map(({ id, title: label }) => (
            <Checkbox
              key={id}
              label={label}
              checked={dependsOn.includes(id)}
              onChange={(waits) =>
                change({ dependsOn: waits ? [...dependsOn, id] : dependsOn.filter((other) => other !== id) })
              }
            />
          ))}
        </fieldset>
      )}
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}

export function editTask(props: TaskDialogProps): Promise<void> {
  return showDialog((close) => <TaskDialog {...props} close={() => close()} />)
}
