import { ClipboardCheck, Hourglass } from 'lucide-react'
import { lazy, type ReactNode } from 'react'
import type { Evidence } from '../../shared/methods/evidence.ts'
import { EvidenceLine, openReview, useToReview } from '../features/evidence/index.ts'
import { LANDING_STATUS, useLanding } from '../features/landing/index.ts'
import { useEverywhere, type Located } from '../features/review-page/index.ts'
import { branchLabel } from '../features/worktree-actions/index.ts'
import { projectLabel } from '../host/projects.ts'
import { Empty } from '../ui/empty.tsx'
import { TONES } from '../ui/status.tsx'
import { ROW, ROWS, Screen, TabScreen } from './screen.tsx'

const ReviewDetail = lazy(() => import('./review-detail.tsx'))

function Row({ evidence, worktree, project }: Located & { evidence: Evidence }): ReactNode {
  const landing = useLanding(worktree)
  const status = landing && LANDING_STATUS[landing.state]
  return (
    <li>
      <button type="button" className={ROW} onClick={() => openReview(worktree.id)}>
        <span className="w-full truncate font-semibold">{worktree.title}</span>
        <span className="w-full truncate text-xs text-muted">
          {status && <span className={TONES[status.tone]}>Landing: {status.word.toLowerCase()} · </span>}
          {projectLabel(project)} · {branchLabel(worktree)}
        </span>
        <span className="flex w-full">
          <EvidenceLine evidence={evidence} />
        </span>
      </button>
    </li>
  )
}

export default function ReviewScreen({ part: worktreeId }: { part?: string }): ReactNode {
  const queue = useToReview()
  const { find, isKnown } = useEverywhere()
  const shown = find(worktreeId)
  if (shown) return <ReviewDetail key={worktreeId} {...shown} />
  if (worktreeId && !isKnown) return <Screen title="" parent="review" />
  return (
    <TabScreen title="Review">
      {!queue && <Empty icon={Hourglass} title="Reading the finished worktrees" />}
      {queue?.length === 0 && (
        <Empty
          icon={ClipboardCheck}
          title="Nothing to review"
          hint="When an agent finishes, its worktree comes here with the evidence that its change works."
        />
      )}
      <ul aria-label="To review" className={`${ROWS} empty:hidden`}>
        {queue?.map((evidence) => {
          const located = find(evidence.worktreeId)
          return located && <Row key={evidence.worktreeId} evidence={evidence} {...located} />
        })}
      </ul>
    </TabScreen>
  )
}
