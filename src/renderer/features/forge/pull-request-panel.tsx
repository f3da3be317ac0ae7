import { ChevronDown, ChevronUp, CloudOff, KeyRound, RefreshCw, SquareArrowOutUpRight } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { aboutMember, isReadOnly, memberName } from '../../../shared/members.ts'
import type { PullRequest } from '../../../shared/methods/forge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { checksIn } from '../../../shared/pull-requests.ts'
import { count } from '../../../shared/text.ts'
import { call, desktop } from '../../host/client.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { CardFooter } from '../../ui/card-footer.tsx'
import { attempt } from '../../ui/toast.ts'
import { useWork } from '../../ui/use-work.ts'
import { useCommands } from '../commands/index.ts'
import { openPage } from '../navigation/index.ts'
import { useMembers, useSummary } from '../worktrees/index.ts'
import { DiscussionsLine } from './discussions-line.tsx'
import { PullRequestDetails } from './pull-request-details.tsx'
import { pullRequestStatus } from './status.ts'
import { useForge } from './use-forge.ts'

function detailOf(pull: PullRequest): string {
  if (pull.state !== 'open') return pull.title
  const passed = checksIn(pull, 'passed').length
  const optionalFailed = pull.checks.filter(({ state, optional }) => optional && state === 'failed').length
  return [
    passed > 0 && `${count(passed, 'check')} passed`,
    optionalFailed > 0 && `${count(optionalFailed, 'optional check')} failed`,
  ]
    .filter(Boolean)
    .join(' · ')
}

/** At the foot of the Git card: each repository's pull request, or what keeps Spinney from its forge. */
export function PullRequestPanel({ worktree }: { worktree: Worktree }): ReactNode {
  return useMembers(worktree)
    .filter((member) => !isReadOnly(member))
    .map((member) => <MemberPanel key={member.id} worktree={member} />)
}

function MemberPanel({ worktree }: { worktree: Worktree }): ReactNode {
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
      id: `forge.refresh${memberName(worktree)}`,
      detail: memberName(worktree),
      label: 'Refresh pull requests',
      icon: RefreshCw,
      run: refresh,
    },
    pull !== undefined && {
      id: `forge.browse${memberName(worktree)}`,
      detail: memberName(worktree),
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
        <CardFooter
          status={{ icon: CloudOff, tone: 'failed', word: aboutMember(worktree, failure.message) }}
          detail={failure.hint}
        >
          {failure.code === 'forge-unauthorized' && signIn}
          <Button variant="link" busy={work.busy} onClick={refresh}>
            Retry
          </Button>
        </CardFooter>
      )}
      {pull && (
        <section aria-label="Pull request" className="flex shrink-0 flex-col">
          <CardFooter
            status={{
              ...pullRequestStatus(pull),
              word: `${memberName(worktree)} #${pull.number} · ${pullRequestStatus(pull).word}`.trimStart(),
            }}
            detail={detailOf(pull)}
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
          {expanded && pull.state === 'open' && <PullRequestDetails worktreeId={worktreeId} pull={pull} />}
          <DiscussionsLine worktreeId={worktreeId} />
        </section>
      )}
    </>
  )
}
