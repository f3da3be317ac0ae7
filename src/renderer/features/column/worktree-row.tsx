import { Ellipsis, Pin } from 'lucide-react'
import { memo, useRef, type ReactNode } from 'react'
import { describeMembers } from '../../../shared/members.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { call } from '../../host/client.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { classes } from '../../ui/classes.ts'
import { Menu } from '../../ui/menu.tsx'
import { LineCounts, ProgressBar, StatusIcon, TONES } from '../../ui/status.tsx'
import { attempt } from '../../ui/toast.ts'
import { useAgents } from '../agents/index.ts'
import { EvidenceBadge, saysSomething, useEvidence, verdictOf } from '../evidence/index.ts'
import { openWorktree } from '../navigation/index.ts'
import {
  branchLabel,
  worktreeActions,
  worktreeStatus,
  type WorktreeStatus,
} from '../worktree-actions/index.ts'
import { useTaskSummary, useUnready } from '../worktrees/index.ts'
import { PortBadge, RowBadges } from './row-badges.tsx'

const INDENT_PX = 14
const DEEPEST_INDENT = 2

/** The `result` of its checks takes the place of the detail, unless that is what needs the user. */
function StatusLine({
  status: { word, detail, progress, tone },
  result,
}: {
  status: WorktreeStatus
  result: ReactNode
}): ReactNode {
  if (typeof progress === 'number') {
    return (
      <>
        <ProgressBar label={word} value={progress} />
        <span className="text-muted tabular-nums">
          {word} {Math.round(progress * 100)}%
        </span>
      </>
    )
  }
  const stressed = tone === 'attention' || tone === 'failed' || tone === 'merged'
  // What has no room beside the badges wraps out of sight whole, and is in the row's tooltip.
  if (!stressed)
    return (
      <span className="flex h-4 min-w-0 flex-1 flex-wrap content-start gap-x-1 overflow-hidden leading-4 whitespace-nowrap text-muted">
        {' '}
        <span className="max-w-full truncate">{word}</span>{' '}
        {(result || detail) && <span className="flex gap-1">· {result || detail}</span>}{' '}
      </span>
    )
  return (
    <span className={classes('min-w-0 flex-1 truncate', TONES[tone])}>
      {detail ? `${word} · ${detail}` : word}
    </span>
  )
}

export const WorktreeRow = memo(function WorktreeRow({
  worktree,
  depth,
  current,
  compact,
}: {
  worktree: Worktree
  /** How many worktrees it is stacked on. */
  depth: number
  current: boolean
  /** It leaves out the branch. */
  compact: boolean
}): ReactNode {
  const summary = useTaskSummary(worktree)
  const status = worktreeStatus(useUnready(worktree) ?? worktree, useAgents(worktree) ?? [], summary)
  const evidence = useEvidence(worktree.id)
  const isPastChecking = status.tone === 'merged' || (status.spins && !evidence?.activity)
  const result = evidence && !isPastChecking && saysSomething(evidence) && (
    <EvidenceBadge evidence={evidence} />
  )
  const size = summary && summary.added + summary.removed > 0 && <LineCounts {...summary} />
  const menuButton = useRef<HTMLButtonElement>(null)
  return (
    <div
      className={classes('relative', compact ? 'pb-0.75' : 'pb-1.5')}
      style={{ marginLeft: INDENT_PX * Math.min(depth, DEEPEST_INDENT) }}
    >
      {depth > 0 && (
        <span
          aria-hidden
          className="absolute -top-1.5 -left-1.5 h-6.5 w-1.5 rounded-bl-md border-b border-l border-muted/60"
        />
      )}
      <div
        className={classes(
          'group relative flex flex-col rounded-card border px-2.5',
          compact ? 'py-px' : 'gap-0.5 py-2',
          current ? 'border-accent bg-raised' : 'border-line hover:border-muted/50',
          worktree.managed ? !current && 'bg-card' : 'border-dashed',
        )}
        onContextMenu={() => menuButton.current?.click()}
      >
        <div className={classes('flex items-center gap-2', compact ? 'h-4.75' : 'h-5.5')}>
          <StatusIcon status={status} />
          <button
            type="button"
            data-row
            aria-current={current}
            title={[
              worktree.title,
              compact && branchLabel(worktree),
              worktree.members && describeMembers(worktree.members),
              status.detail,
              result && verdictOf(evidence).word,
            ]
              .filter(Boolean)
              .join('\n')}
            className={classes(
              'min-w-0 flex-1 truncate text-left outline-none after:absolute after:inset-0 after:rounded-card focus-visible:after:ring-2 focus-visible:after:ring-accent focus-visible:after:ring-inset',
              worktree.managed ? 'font-semibold' : 'text-muted',
            )}
            onClick={() => openWorktree(worktree)}
          >
            {worktree.title}
          </button>
          {worktree.pinned && <Pin role="img" aria-label="Pinned" className="size-3 text-muted" />}
          {!worktree.managed && !worktree.missing && (
            <Button
              variant="link"
              className="relative"
              onClick={() => attempt(() => call('worktrees.adopt', { worktreeId: worktree.id }))}
            >
              Add
            </Button>
          )}
          {compact && size}
          <Menu
            trigger={
              <IconButton
                ref={menuButton}
                icon={Ellipsis}
                label="Worktree actions"
                className={classes(
                  'relative -mr-1 group-focus-within:opacity-100 group-hover:opacity-100 aria-expanded:opacity-100',
                  !current && 'opacity-0',
                )}
              />
            }
            items={worktreeActions(worktree)}
          />
        </div>
        {!compact && (
          <div className="flex items-center gap-2 text-xs text-muted">
            <span className="flex-1 truncate">
              {worktree.members && `${worktree.members.map(({ name }) => name).join(' + ')} · `}
              {branchLabel(worktree)}
              {depth > 0 && ` on ${worktree.base}`}
            </span>{' '}
            <PortBadge worktree={worktree} /> {size}{' '}
          </div>
        )}
        <div className={classes('flex items-center gap-1.5 text-xs', compact ? 'h-4.5' : 'h-5')}>
          <StatusLine status={status} result={result} />
          <RowBadges worktree={worktree} compact={compact} />
        </div>
      </div>
    </div>
  )
})
