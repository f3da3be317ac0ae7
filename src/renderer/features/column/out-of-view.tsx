import type { ReactNode } from 'react'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { StatusIcon, TONES, type Status } from '../../ui/status.tsx'
import { openWorktree } from '../navigation/index.ts'

/** The worktrees that need the user, and whose rows are scrolled or filtered away. */
export function OutOfView({ rows }: { rows: { worktree: Worktree; status: Status }[] }): ReactNode {
  if (rows.length === 0) return null
  return (
    <section
      aria-label="Out of view"
      className="flex max-h-[35%] shrink-0 flex-col border-t border-line pt-1"
    >
      <h3 className="px-1 text-xs text-muted">
        {rows.length === 1 ? '1 more needs you' : `${rows.length} more need you`}
      </h3>
      <div className="min-h-0 overflow-y-auto">
        {rows.map(({ worktree, status }) => (
          <button
            key={worktree.id}
            type="button"
            className="flex h-6.5 w-full items-center gap-2 rounded-md px-1 text-left hover:bg-line/70"
            onClick={() => openWorktree(worktree)}
          >
            <StatusIcon status={status} />
            <span className="min-w-0 flex-1 truncate font-medium">{worktree.title}</span>
            <span className={`text-xs ${TONES[status.tone]}`}>{status.word}</span>
          </button>
        ))}
      </div>
    </section>
  )
}
