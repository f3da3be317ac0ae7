import { FolderX } from 'lucide-react'
import { memo, useCallback, useState, type ReactNode } from 'react'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { useProjects } from '../../host/projects.ts'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { classes } from '../../ui/classes.ts'
import { Empty } from '../../ui/empty.tsx'
import { attempt } from '../../ui/toast.ts'
import { deleteWorktree } from '../cleanup/index.ts'
import { Board } from './board.tsx'

/** Building a board takes a few frames, so this many stay built under the open one. */
const RECENT_BOARDS = 4

interface LayerProps {
  projectId: string
  worktreeId: string
  shown: boolean
  /** It has a card that must go on working while covered. Any other keeps its layout, and comes back sooner. */
  alive: boolean
  onKeepAlive: (worktree: Worktree, keep: boolean) => void
}

const Layer = memo(function Layer({
  projectId,
  worktreeId,
  shown,
  alive,
  onKeepAlive,
}: LayerProps): ReactNode {
  const worktree = useHost('worktrees.list', { projectId }).data?.find(({ id }) => id === worktreeId)
  if (!worktree) return null
  return (
    <div
      inert={!shown && alive}
      aria-hidden={!shown}
      className={classes(
        'absolute inset-0 isolate',
        !shown && (alive ? 'invisible opacity-0' : '-z-10 [content-visibility:hidden]'),
      )}
    >
      {worktree.missing && !worktree.members?.some(({ state }) => state !== 'missing') ? (
        <Empty
          icon={FolderX}
          title="This worktree’s folder is missing"
          hint={`Git still lists ${worktree.path}. Put the folder back${worktree.isMain ? '' : ', or delete the worktree'}.`}
        >
          {!worktree.isMain && (
            <Button onClick={() => attempt(() => deleteWorktree(worktree))}>Delete worktree</Button>
          )}
        </Empty>
      ) : (
        <Board worktree={worktree} shown={shown} onKeepAlive={onKeepAlive} />
      )}
    </div>
  )
})

/** The board on top, and under it the last few and those with a card that would lose its state if it were unmounted. */
export function Boards({ shown }: { shown?: Worktree }): ReactNode {
  const projects = useProjects()
  const [kept, setKept] = useState<Record<string, string | undefined>>({})
  const onKeepAlive = useCallback(({ id, projectId }: Worktree, keep: boolean) => {
    setKept((before) =>
      Boolean(before[id]) === keep ? before : { ...before, [id]: keep ? projectId : undefined },
    )
  }, [])

  const [recent, setRecent] = useState<[worktreeId: string, projectId: string][]>([])
  if (shown && recent[0]?.[0] !== shown.id)
    setRecent([
      [shown.id, shown.projectId],
      ...recent.filter(([id]) => id !== shown.id).slice(0, RECENT_BOARDS),
    ])

  // In a fixed order: a <webview> reloads when its element moves.
  return Object.entries({ ...kept, ...Object.fromEntries(recent) })
    .sort(([a], [b]) => a.localeCompare(b))
    .map(
      ([worktreeId, projectId]) =>
        projectId &&
        projects?.some(({ id }) => id === projectId) && (
          <Layer
            key={worktreeId}
            projectId={projectId}
            worktreeId={worktreeId}
            shown={worktreeId === shown?.id}
            alive={Boolean(kept[worktreeId])}
            onKeepAlive={onKeepAlive}
          />
        ),
    )
}
