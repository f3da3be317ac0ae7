import { CircleCheck, CircleHelp, SquareArrowOutUpRight, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { PullRequest } from '../../../shared/methods/forge.ts'
import { desktop } from '../../host/client.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { reveal } from '../../ui/card-footer.tsx'
import { StatusIcon, type Status } from '../../ui/status.tsx'
import { attempt } from '../../ui/toast.ts'
import { sendFromForge } from './send-from-forge.ts'
import { CHECK_STATUS } from './status.ts'

const HIDDEN_CHECKS: Record<NonNullable<PullRequest['hiddenChecks']>, Status> = {
  unknown: { icon: CircleHelp, tone: 'attention', word: 'Unknown' },
  passing: { icon: CircleHelp, tone: 'muted', word: 'Green, the forge says' },
}

function Row({
  status,
  name,
  detail,
  children,
}: {
  status: Status
  name: string
  detail?: string
  children?: ReactNode
}): ReactNode {
  return (
    <li className="flex h-6.5 items-center gap-2 px-3">
      <StatusIcon status={status} />
      <span className="max-w-[55%] shrink-0 truncate">{name}</span>
      <span title={detail} className="min-w-0 flex-1 truncate text-muted">
        {[status.word, detail].filter(Boolean).join(' · ')}
      </span>
      {children}
    </li>
  )
}

export function PullRequestDetails({
  worktreeId,
  pull,
}: {
  worktreeId: string
  pull: PullRequest
}): ReactNode {
  const checks = (['failed', 'running', 'passed', 'skipped'] as const).flatMap((wanted) =>
    pull.checks.filter(({ state }) => state === wanted),
  )
  const isEmpty = checks.length + pull.reviews.length === 0 && !pull.hiddenChecks
  return (
    <ul
      ref={reveal}
      aria-label="Checks and reviews"
      tabIndex={0}
      className="max-h-40 shrink-0 overflow-y-auto pb-1.5 text-xs"
    >
      {checks.map(({ name, state, summary, url, optional }, index) => (
        <Row
          key={index}
          status={CHECK_STATUS[state]}
          name={name}
          detail={[optional && 'Optional', summary].filter(Boolean).join(' · ')}
        >
          {state === 'failed' && index === 0 && (
            <Button variant="link" onClick={() => attempt(() => sendFromForge(worktreeId, 'checks'))}>
              Send to agent
            </Button>
          )}
          {url && (
            <IconButton
              icon={SquareArrowOutUpRight}
              label={`Open ${name}`}
              className="-mr-1"
              onClick={() => attempt(() => desktop.openLink(url))}
            />
          )}
        </Row>
      ))}
      {pull.hiddenChecks && (
        <Row status={HIDDEN_CHECKS[pull.hiddenChecks]} name="Checks that the token may not read" />
      )}
      {pull.reviews.map(({ author, state }) => (
        <Row
          key={author}
          name={author}
          status={
            state === 'approved'
              ? { icon: CircleCheck, tone: 'good', word: 'Approved' }
              : { icon: TriangleAlert, tone: 'attention', word: 'Asks for changes' }
          }
        />
      ))}
      {isEmpty && <li className="px-3 pb-1 text-muted">No check, approval or request for changes so far.</li>}
    </ul>
  )
}
