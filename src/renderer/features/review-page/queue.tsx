import { Zap } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeMembers, memberIds } from '../../../shared/members.ts'
import type { Evidence } from '../../../shared/methods/evidence.ts'
import { projectLabel } from '../../host/projects.ts'
import { IconButton } from '../../ui/button.tsx'
import { classes } from '../../ui/classes.ts'
import { useInView } from '../../ui/in-view.ts'
import { LineCounts, StatusIcon, TONES } from '../../ui/status.tsx'
import { VirtualList } from '../../ui/virtual-list.tsx'
import { openAutomation, openReview, verdictOf } from '../evidence/index.ts'
import { landingStatus, useLanding } from '../landing/index.ts'
import type { Everywhere, Located } from './use-everywhere.ts'

interface RowProps extends Located {
  evidence: Evidence
  current: boolean
  namesProject: boolean
}

function Row({ evidence, worktree, project, current, namesProject }: RowProps): ReactNode {
  const landing = useLanding(worktree)
  useInView(evidence.agentId ?? undefined)
  const verdict = verdictOf(evidence)
  const status = landing ? landingStatus(landing) : verdict
  const word = landing ? `Landing: ${status.word.toLowerCase()}` : status.word
  const rest = [
    ...(landing ? [] : verdict.more),
    ...(namesProject ? [worktree.members ? describeMembers(worktree.members) : projectLabel(project)] : []),
  ]
  return (
    <div className="pb-1.5">
      <button
        type="button"
        aria-current={current}
        title={[worktree.title, word, ...rest].join('\n')}
        className={classes(
          'flex w-full flex-col gap-0.5 rounded-card border px-2.5 py-2 text-left',
          current ? 'border-accent bg-raised' : 'border-line bg-card hover:border-muted/50',
        )}
        onClick={() => openReview(worktree.id)}
      >
        <span className="flex w-full items-center gap-2">
          <span className="min-w-0 flex-1 truncate font-semibold">{worktree.title}</span>
          <LineCounts {...evidence.changes} />
        </span>
        <span className="flex w-full items-center gap-1.5 text-xs text-muted">
          <StatusIcon status={status} />
          <span className="truncate">
            <span className={TONES[status.tone]}>{word}</span>
            {rest.map((text) => ` · ${text}`)}
          </span>
        </span>
      </button>
    </div>
  )
}

const KEYS = [
  ['↓ ↑', 'next, previous'],
  ['J K', 'files'],
  ['C', 'comment'],
  ['R', 'run checks'],
]

interface QueueProps {
  rows: Evidence[]
  everywhere: Everywhere
  shown: Located
  isKnown: boolean
  onPointed: (isPointedAt: boolean) => void
}

export function Queue({ rows, everywhere, shown, isKnown, onPointed }: QueueProps): ReactNode {
  const listed = rows.flatMap((evidence) => {
    const located = everywhere.find(evidence.worktreeId)
    return located ? [{ evidence, ...located }] : []
  })
  return (
    <aside
      aria-label="To review"
      className="flex w-52 shrink-0 flex-col gap-1.5 xl:w-68"
      onPointerEnter={() => onPointed(true)}
      onPointerLeave={() => onPointed(false)}
    >
      <div className="flex h-7 shrink-0 items-center gap-2 pl-1">
        <h2 className="font-semibold">To review</h2>
        <span className="flex-1 text-muted">{rows.length}</span>
        <IconButton
          icon={Zap}
          label={`Automatic checks in ${shown.project.name}`}
          onClick={() => void openAutomation(shown.project)}
        />
      </div>
      {rows.length === 0 && (
        <p className="p-4 text-center text-muted">
          {isKnown ? 'Nothing else waits.' : 'Reading the others…'}
        </p>
      )}
      <VirtualList
        label="To review"
        className="flex-1"
        rows={listed}
        keyOf={({ worktree }) => worktree.id}
        rowHeight={62}
        current={shown.worktree.id}
      >
        {(row) => (
          <Row
            {...row}
            current={memberIds(shown.worktree).includes(row.worktree.id)}
            namesProject={everywhere.hasSeveralProjects}
          />
        )}
      </VirtualList>
      <p className="flex shrink-0 flex-wrap gap-x-3 px-1 text-xs text-muted">
        {KEYS.map(([keys, does]) => (
          <span key={keys}>
            <kbd className="font-sans font-medium text-text">{keys}</kbd> {does}
          </span>
        ))}
      </p>
    </aside>
  )
}
