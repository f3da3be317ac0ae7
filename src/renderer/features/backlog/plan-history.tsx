import { useState, type ReactNode } from 'react'
import type { PlanVersion, Thread } from '../../../shared/methods/threads.ts'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { clockTime } from '../../ui/time.ts'
import { useWork } from '../../ui/use-work.ts'
import { VirtualList } from '../../ui/virtual-list.tsx'

interface PlanHistoryProps {
  scope: { worktreeId: string; threadId: string }
  /** Newest first, as they were when the dialog opened, so that none moves under the pointer. */
  versions: PlanVersion[]
  close: () => void
}

function PlanHistory({ scope, versions, close }: PlanHistoryProps): ReactNode {
  const current = versions[0]?.version
  const [chosen, setChosen] = useState(versions[1]?.version ?? 1)
  const { data: shown, error } = useHost('threads.readPlanVersion', { ...scope, version: chosen })
  const work = useWork()
  const restore = (): Promise<void> =>
    call('threads.restorePlan', { ...scope, version: chosen }).then(() => close())
  return (
    <Dialog
      wide
      title="Versions of the plan"
      onSubmit={() => work.start(restore)}
      actions={
        <Button type="submit" variant="primary" busy={work.busy} disabled={!shown || chosen === current}>
          Restore version {chosen}
        </Button>
      }
    >
      <div className="flex h-72 gap-3">
        <VirtualList
          label="Versions"
          className="w-52 shrink-0"
          rows={versions}
          keyOf={({ version }) => String(version)}
          rowHeight={48}
          onArrow={({ version }) => setChosen(version)}
        >
          {({ version, author, writtenAt }) => (
            <button
              type="button"
              data-row
              aria-current={version === chosen}
              className="block w-full rounded-lg px-2.5 py-1.5 text-left -outline-offset-2 hover:bg-text/5 aria-[current=true]:bg-accent/10"
              onClick={() => setChosen(version)}
            >
              <span className="flex items-baseline justify-between gap-2">
                <span className="font-medium">Version {version}</span>
                <span className="text-xs text-muted">{writtenAt !== null && clockTime(writtenAt)}</span>
              </span>
              <span className="block truncate text-xs text-muted" title={author ?? undefined}>
                {version === current && 'Current · '}
                {author ?? 'Author and time unknown'}
              </span>
            </button>
          )}
        </VirtualList>
        <section
          aria-label={`Version ${chosen}`}
          tabIndex={0}
          className="min-w-0 flex-1 overflow-y-auto rounded-lg border border-line px-3 py-2 whitespace-pre-wrap wrap-anywhere select-text"
        >
          {shown?.plan === '' ? <span className="text-muted">This version is empty.</span> : shown?.plan}
        </section>
      </div>
      <p className="text-xs text-muted">Restoring adds a version, so the current one is kept too.</p>
      <FailureNote failure={work.failure ?? error} />
    </Dialog>
  )
}

export async function openPlanHistory({ id: threadId }: Thread, worktreeId: string): Promise<void> {
  const scope = { worktreeId, threadId }
  const versions = await call('threads.planVersions', scope)
  await showDialog((close) => <PlanHistory scope={scope} versions={versions} close={close} />)
}
