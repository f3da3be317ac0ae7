import { History } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Thread } from '../../../shared/methods/threads.ts'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { clockTime } from '../../ui/time.ts'
import { attempt } from '../../ui/toast.ts'
import { useWork } from '../../ui/use-work.ts'
import { useCommands } from '../commands/index.ts'
import { savePlanDraft, usePlanDraft } from './plan-draft.ts'
import { openPlanHistory } from './plan-history.tsx'

export function PlanEditor({ thread, worktreeId }: { thread: Thread; worktreeId: string }): ReactNode {
  const [draft, setDraft] = usePlanDraft(thread.id)
  const work = useWork()
  const [latest, earlier] = useHost('threads.planVersions', { worktreeId, threadId: thread.id }).data ?? []
  const showHistory = (): Promise<void> => openPlanHistory(thread, worktreeId)
  useCommands([
    earlier !== undefined && {
      id: 'plan.history',
      label: 'Earlier versions of the plan',
      icon: History,
      run: showHistory,
    },
  ])
  const save = (replace: boolean): void => work.start(() => savePlanDraft(thread, worktreeId, { replace }))
  const discard = (): void => {
    setDraft(null)
    work.dismiss()
  }
  return (
    <div className="flex flex-col gap-2">
      <textarea
        aria-label="Plan"
        placeholder="The order of work, what is assumed, and what was tried and dropped. Every agent of this thread is pointed here."
        className="input field-sizing-content max-h-96 min-h-20 w-full resize-none px-3 py-2"
        value={draft?.plan ?? thread.plan}
        onChange={({ target }) => setDraft({ plan: target.value, was: draft?.was ?? thread.plan })}
      />
      {latest && latest.writtenAt !== null && (
        <p className="flex items-center gap-2 text-xs text-muted">
          <span className="truncate">
            {latest.author} · {clockTime(latest.writtenAt)}
          </span>
          {earlier && (
            <Button variant="link" onClick={() => attempt(showHistory)}>
              Earlier versions
            </Button>
          )}
        </p>
      )}
      {draft && (
        <div className="flex justify-end gap-2">
          <Button onClick={discard}>Discard</Button>
          <Button variant="primary" busy={work.busy} onClick={() => save(false)}>
            Save the plan
          </Button>
        </div>
      )}
      <FailureNote
        failure={work.failure}
        actions={
          work.failure?.code === 'plan-changed'
            ? [{ label: 'Replace it with mine', run: () => save(true) }]
            : []
        }
      />
    </div>
  )
}
