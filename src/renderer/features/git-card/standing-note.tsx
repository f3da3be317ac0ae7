import { useEffect, useState, type ReactNode } from 'react'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { fromNow } from '../../ui/time.ts'
import { useWork } from '../../ui/use-work.ts'
import type { CardProps } from '../navigation/index.ts'
import { useTaskSummary } from '../worktrees/index.ts'

const REDRAW_MS = 30_000

function Fetched({ projectId }: { projectId: string }): ReactNode {
  const status = useHost('remotes.status', { projectId }).data
  const work = useWork()
  const [, redraw] = useState(0)
  useEffect(() => {
    const timer = setInterval(() => redraw(Date.now()), REDRAW_MS)
    return () => clearInterval(timer)
  }, [])
  if (!status) return null
  const { fetchedAt, failure } = status
  const last =
    fetchedAt === null ? 'not fetched yet' : `fetched ${fromNow(fetchedAt).replace(/^now$/, 'just now')}`
  return (
    <>
      {' · '}
      <button
        type="button"
        title={failure ? `The last fetch failed: ${failure}\nClick to try again.` : 'Fetch now'}
        className={failure ? 'text-attention hover:underline' : 'hover:text-text hover:underline'}
        onClick={() => work.start(() => call('remotes.fetch', { projectId }))}
      >
        {work.busy ? 'fetching…' : failure ? `unreachable, ${last}` : last}
      </button>
    </>
  )
}

/** Where the branch stands against its base, and how old that knowledge is. */
export function StandingNote({ worktree }: CardProps): ReactNode {
  const summary = useTaskSummary(worktree)
  if (!summary || summary.paused || worktree.branch === worktree.base) return null
  if (summary.merged) return `Merged into ${worktree.base}`
  return (
    <>
      {summary.ahead} ahead · {summary.behind > 0 ? `${summary.behind} behind` : 'up to date'}
      <Fetched projectId={worktree.projectId} />
    </>
  )
}
