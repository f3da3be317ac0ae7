import { History } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Thread } from '../../../shared/methods/threads.ts'
import { call } from '../../host/client.ts'
import { fetchHost, useHost } from '../../host/queries.ts'
import { useView } from '../../host/views.ts'
import { Button } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { clockTime } from '../../ui/time.ts'
import { attempt } from '../../ui/toast.ts'
import { useWork } from '../../ui/use-work.ts'
import { useCommands } from '../commands/index.ts'
import { openPlanHistory } from './plan-history.tsx'

/** An unsaved edit is kept with the plan that it began from, so that an agent's change meanwhile is noticed. */
export function PlanEditor({ thread, worktreeId }: { thread: Thread; worktreeId: string }): ReactNode {
  const [saved, setSaved] = useView(`plan-draft:${thread.id}`)
  const draft: { plan: string; was: string } | null = saved ? JSON.parse(saved) : null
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
  const save = (was?: string): void =>
    work.start(async () => {
      await call('threads.writePlan', { worktreeId, threadId: thread.id, plan: draft?.plan ?? '', was })
      await fetchHost('threads.list', { projectId: thread.projectId })
      setSaved('')
    })
  const discard = (): void => {
    setSaved('')
    work.dismiss()
  }
  return (
    <div className="flex flex-col gap-2">
      <textarea
        aria-label="Plan"
        placeholder="The order of work, what is assumed, and what was tried and dropped. Every agent of this thread is pointed here."
        className="input field-sizing-content max-h-96 min-h-20 w-full resize-none px-3 py-2"
        value={draft?.plan ?? thread.plan}
        onChange={({ target }) =>
          setSaved(JSON.stringify({ plan: target.value, was: draft?.was ?? thread.plan }))
        }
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
          <Button variant="primary" busy={work.busy} onClick={() => save(draft.was)}>
            Save the plan
          </Button>
        </div>
      )}
      <FailureNote
        failure={work.failure}
        actions={
          work.failure?.code === 'plan-changed' ? [{ label: 'Replace it with mine', run: () => save() }] : []
        }
      />
    </div>
  )
}
