import { Ellipsis, FileDiff } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import type { Group, Lane } from '../../../shared/methods/groups.ts'
import { count } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { Menu } from '../../ui/menu.tsx'
import { StatusBadge } from '../../ui/status.tsx'
import { attempt, toastFailure } from '../../ui/toast.ts'
import { useWork } from '../../ui/use-work.ts'
import { ChangeList, DiffView } from '../git-card/index.ts'
import { goTo, useCardRequests } from '../navigation/index.ts'
import { laneActions } from './lane-actions.ts'
import { describeGate, laneStatus } from './status.ts'

export function useHasForge({ projectId }: Group): boolean {
  return useHost('forge.status', { projectId }).data?.repository?.signedIn ?? false
}

function Changes({ worktreeId, landed }: { worktreeId: string | null; landed: boolean }): ReactNode {
  const files = useHost('review.changes', worktreeId ? { worktreeId, scope: 'all' } : null).data ?? []
  const [path, setPath] = useState<string>()
  const file = files.find((each) => each.path === path) ?? files[0]
  if (!worktreeId || !file)
    return <Empty icon={FileDiff} title={landed ? 'The base has all of it' : 'No changes yet'} />
  return (
    <>
      <ChangeList worktreeId={worktreeId} scope="all" files={files} current={file.path} onSelect={setPath} />
      <DiffView key={file.path} worktreeId={worktreeId} scope="all" file={file} />
    </>
  )
}

interface LanePanelProps {
  group: Group
  lane: Lane
  /** False while it has only just taken another lane's place. */
  settled?: boolean
}

/** One lane: how it stands, what to do with it, and its diff. */
export function LanePanel({ group, lane, settled = true }: LanePanelProps): ReactNode {
  const actions = laneActions(group, lane, useHasForge(group))
  const [primary, ...others] = actions[0]?.primary ? actions : [undefined, ...actions]
  const { worktreeId } = lane
  const comments = useHost('comments.list', worktreeId ? { worktreeId } : null).data?.length ?? 0
  const sending = useWork()
  // A file that is opened from the diff opens on the lane's board, which this page covers.
  useEffect(
    () =>
      useCardRequests.subscribe((now, before) => {
        if (worktreeId && now[worktreeId] && now[worktreeId] !== before[worktreeId])
          goTo({ projectId: group.projectId, worktreeId })
      }),
    [group.projectId, worktreeId],
  )
  const compared = group.kind === 'variations'
  return (
    <section
      aria-label={`Lane ${lane.title}`}
      className="@container flex min-h-0 min-w-80 flex-1 flex-col overflow-hidden rounded-card border border-line bg-card"
    >
      <div className="flex h-12 shrink-0 items-center gap-2 border-b border-line px-3">
        <div className="min-w-0 flex-1">
          <h2 className="flex items-center gap-2 font-semibold">
            <span className="truncate">{compared ? lane.agent : lane.title}</span>
            <StatusBadge status={laneStatus(group, lane)} />
          </h2>
          <p className="truncate text-xs text-muted">
            {[
              describeGate(lane),
              lane.branch,
              !compared && lane.agent,
              lane.pullRequest && `#${lane.pullRequest}`,
            ]
              .filter(Boolean)
              .join(' · ')}
          </p>
        </div>
        {worktreeId && comments > 0 && (
          <Button
            busy={sending.busy}
            onClick={() => sending.start(() => call('comments.send', { worktreeId }).catch(toastFailure))}
          >
            Send {count(comments, 'comment')}
          </Button>
        )}
        {primary && (
          <Button
            variant="primary"
            icon={primary.icon}
            disabled={!settled}
            onClick={() => attempt(primary.run)}
          >
            {primary.label}{' '}
            {primary.id === 'lane.land' && <kbd className="font-sans text-[11px] font-normal">L</kbd>}
          </Button>
        )}
        {others.length > 0 && (
          <Menu
            trigger={<IconButton icon={Ellipsis} label="Lane actions" />}
            items={others.map((action) => action ?? false)}
          />
        )}
      </div>
      {(lane.blocker || lane.feedback) && !lane.skipped && (
        <div
          tabIndex={0}
          className="max-h-[30%] shrink-0 overflow-y-auto border-b border-line px-3 py-2 text-xs whitespace-pre-wrap wrap-anywhere select-text"
        >
          <p className={lane.phase === 'failed' ? 'text-failed' : 'text-muted'}>{lane.blocker}</p>
          {lane.feedback && <pre className="mt-1 whitespace-pre-wrap">{lane.feedback}</pre>}
        </div>
      )}
      <Changes worktreeId={lane.worktreeId} landed={lane.phase === 'landed'} />
    </section>
  )
}
