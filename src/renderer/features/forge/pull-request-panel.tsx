import {
  ChevronDown,
  ChevronUp,
  CircleCheck,
  CloudOff,
  KeyRound,
  MessageSquare,
  RefreshCw,
  SquareArrowOutUpRight,
  TriangleAlert,
} from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { PullRequest } from '../../../shared/methods/forge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { checksIn } from '../../../shared/pull-requests.ts'
import { count } from '../../../shared/text.ts'
import { call, desktop } from '../../host/client.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { CardFooter } from '../../ui/card-footer.tsx'
import { StatusIcon, type Status } from '../../ui/status.tsx'
import { attempt } from '../../ui/toast.ts'
import { useWork } from '../../ui/use-work.ts'
import { useCommands } from '../commands/index.ts'
import { openPage } from '../navigation/index.ts'
import { useSummary } from '../worktrees/index.ts'
import { CHECK_STATUS, pullRequestStatus } from './status.ts'
import { sendFromForge, useForge } from './use-forge.ts'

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

function Details({ worktreeId, pull }: { worktreeId: string; pull: PullRequest }): ReactNode {
  const checks = (['failed', 'running', 'passed', 'skipped'] as const).flatMap((state) =>
    checksIn(pull, state),
  )
  const send = (what: 'checks' | 'reviews'): ReactNode => (
    <Button variant="link" onClick={() => attempt(() => sendFromForge(worktreeId, what))}>
      Send to agent
    </Button>
  )
  return (
    <ul
      aria-label="Checks and reviews"
      tabIndex={0}
      className="max-h-40 shrink-0 overflow-y-auto pb-1.5 text-xs"
    >
      {checks.map(({ name, state, summary, url }, index) => (
        <Row key={index} status={CHECK_STATUS[state]} name={name} detail={summary}>
          {state === 'failed' && index === 0 && send('checks')}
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
      {pull.unresolved > 0 && (
        <Row
          status={{ icon: MessageSquare, tone: 'attention', word: '' }}
          name={count(pull.unresolved, 'unresolved comment')}
        >
          {send('reviews')}
        </Row>
      )}
      {checks.length + pull.reviews.length + pull.unresolved === 0 && (
        <li className="px-3 pb-1 text-muted">No check or review so far.</li>
      )}
    </ul>
  )
}

/** At the foot of the Git card: the pull request, or what keeps Spinney from the forge. */
export function PullRequestPanel({ worktree }: { worktree: Worktree }): ReactNode {
  const { id: worktreeId, projectId } = worktree
  const { repository, pullRequests, failure } = useForge(projectId) ?? {}
  const hasWork = Boolean(useSummary(worktree)?.ahead) && !worktree.isMain
  const [expanded, setExpanded] = useState(false)
  const work = useWork()
  const pull = pullRequests?.[worktreeId]
  const refresh = (): void => work.start(() => call('forge.refresh', { projectId }))
  const openInBrowser = (): Promise<void> => desktop.openLink(pull?.url ?? '')
  useCommands([
    repository?.signedIn === true && {
      id: 'forge.refresh',
      label: 'Refresh pull requests',
      icon: RefreshCw,
      run: refresh,
    },
    pull !== undefined && {
      id: 'forge.browse',
      label: `Open #${pull.number} in the browser`,
      icon: SquareArrowOutUpRight,
      run: openInBrowser,
    },
  ])

  const signIn = (
    <Button variant="link" onClick={() => openPage('settings', 'accounts')}>
      Sign in
    </Button>
  )
  const passed = pull ? checksIn(pull, 'passed').length : 0
  return (
    <>
      {repository?.signedIn === false && hasWork && (
        <CardFooter
          status={{
            icon: KeyRound,
            tone: 'muted',
            word: `Pull requests need a token for ${new URL(repository.url).host}`,
          }}
        >
          {signIn}
        </CardFooter>
      )}
      {failure && (hasWork || pull) && (
        <CardFooter status={{ icon: CloudOff, tone: 'failed', word: failure.message }} detail={failure.hint}>
          {failure.code === 'forge-unauthorized' && signIn}
          <Button variant="link" busy={work.busy} onClick={refresh}>
            Retry
          </Button>
        </CardFooter>
      )}
      {pull && (
        <section aria-label="Pull request" className="flex shrink-0 flex-col">
          <CardFooter
            status={{ ...pullRequestStatus(pull), word: `#${pull.number} · ${pullRequestStatus(pull).word}` }}
            detail={
              pull.state === 'open'
                ? [
                    passed > 0 && `${count(passed, 'check')} passed`,
                    pull.unresolved > 0 && count(pull.unresolved, 'unresolved comment'),
                  ]
                    .filter(Boolean)
                    .join(' · ')
                : pull.title
            }
          >
            <div className="-mr-1 flex">
              <IconButton
                icon={RefreshCw}
                label="Refresh pull request"
                disabled={work.busy}
                onClick={refresh}
              />
              <IconButton
                icon={SquareArrowOutUpRight}
                label="Open in the browser"
                onClick={() => attempt(openInBrowser)}
              />
              {pull.state === 'open' && (
                <IconButton
                  icon={expanded ? ChevronDown : ChevronUp}
                  label="Checks and reviews"
                  aria-expanded={expanded}
                  onClick={() => setExpanded(!expanded)}
                />
              )}
            </div>
          </CardFooter>
          {expanded && pull.state === 'open' && <Details worktreeId={worktreeId} pull={pull} />}
        </section>
      )}
    </>
  )
}
