import { FlaskConical, ListChecks, ScanEye } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { call } from '../../host/client.ts'
import { Button } from '../../ui/button.tsx'
import { CardFooter } from '../../ui/card-footer.tsx'
import { attempt } from '../../ui/toast.ts'
import { useCommands } from '../commands/index.ts'
import { useHasChecks, useTaskSummary } from '../worktrees/index.ts'
import { askForReview } from './second-opinion.tsx'
import { statusFor, verdictOf } from './status.ts'
import { openReview, runChecks, useEvidence } from './use-evidence.ts'

/** At the foot of the Git card, once there is work to check. */
export function ChecksNotice({ worktree }: { worktree: Worktree }): ReactNode {
  const worktreeId = worktree.id
  const evidence = useEvidence(worktreeId)
  const summary = useTaskSummary(worktree)
  const hasChecks = useHasChecks(worktree) ?? false
  const hasWork = summary !== undefined && summary.files > 0 && (!summary.merged || summary.uncommitted > 0)
  const run = (): Promise<void> => runChecks(worktree, { again: evidence?.checks?.current })
  const runDeep = (): Promise<void> => runChecks(worktree, { deep: true }).then(() => openReview(worktreeId))
  useCommands([
    hasChecks && { id: 'checks.run', label: 'Run the checks', icon: ListChecks, run },
    hasWork && { id: 'checks.deep', label: 'Run the deep check', icon: FlaskConical, run: runDeep },
    hasWork && {
      id: 'checks.ask',
      label: 'Ask for a review',
      icon: ScanEye,
      run: () => askForReview(worktree),
    },
  ])
  const verdict = evidence ? verdictOf(evidence) : { ...statusFor('unchecked'), more: [] }
  const hasNews = evidence?.activity || (hasWork && (hasChecks || verdict.tone === 'attention'))
  if (!hasNews && !(worktree.isMain && evidence?.checks?.current)) return null
  return (
    <section aria-label="Checks" className="flex shrink-0 flex-col">
      <CardFooter status={verdict} detail={evidence?.activity?.detail ?? verdict.more.join(' · ')}>
        <div className="flex items-center gap-3.5">
          {evidence?.activity ? (
            <Button
              key="stop"
              variant="link"
              onClick={() => attempt(() => call('evidence.cancel', { worktreeId }))}
            >
              Stop
            </Button>
          ) : (
            hasChecks && (
              <Button key="run" variant="link" onClick={() => attempt(run)}>
                {evidence?.checks?.current ? 'Run again' : 'Run checks'}
              </Button>
            )
          )}
          <Button variant="link" onClick={() => openReview(worktreeId)}>
            Evidence
          </Button>
        </div>
      </CardFooter>
    </section>
  )
}
