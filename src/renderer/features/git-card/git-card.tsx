import { GitPullRequestArrow } from 'lucide-react'
import type { ReactNode } from 'react'
import { classes } from '../../ui/classes.ts'
import { FailureNote } from '../../ui/failure-note.tsx'
import { ConflictNotice } from '../conflicts/index.ts'
import { ChecksNotice } from '../evidence/index.ts'
import { PullRequestPanel } from '../forge/index.ts'
import { LandingNotice, useLanding } from '../landing/index.ts'
import type { CardKind, CardProps } from '../navigation/index.ts'
import { useSummary } from '../worktrees/index.ts'
import { ChangesView } from './changes-view.tsx'
import { CommitBox } from './commit-box.tsx'
import { Notices } from './notices.tsx'
import { PausedView } from './paused-view.tsx'
import { PrimaryAction } from './primary-action.tsx'
import { ReviewMenu, SendComments } from './review-menu.tsx'
import { ScopeSelect } from './scope-select.tsx'
import { StandingNote } from './standing-note.tsx'
import { TaskView } from './task-view.tsx'
import { useFinish } from './use-finish.ts'
import { useScope } from './use-scope.ts'

function OneRepository({ worktree }: CardProps): ReactNode {
  const summary = useSummary(worktree)
  const finish = useFinish(worktree)
  const [scope] = useScope(worktree)
  // A landing's notice tells of its own checks.
  const isLanding = useLanding(worktree) !== undefined && summary?.uncommitted === 0
  const committing = finish.steps[0]?.id === 'git.commit'
  if (finish.paused)
    return (
      <div className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">
        <PausedView worktreeId={worktree.id} paused={finish.paused} finish={finish} />
      </div>
    )
  return (
    <div className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">
      <div
        className={classes(
          'flex shrink-0 flex-wrap items-center gap-2 px-3 py-2',
          !committing && 'border-b border-line',
        )}
      >
        <ScopeSelect worktree={worktree} />
        <ReviewMenu worktreeId={worktree.id} scope={scope} more={finish.others} />
        <div className="flex flex-1 justify-end gap-2">
          <SendComments worktree={worktree} />
          <PrimaryAction finish={finish} />
        </div>
      </div>
      {committing && <CommitBox worktreeId={worktree.id} finish={finish} />}
      <FailureNote
        className="m-3"
        failure={finish.work.failure}
        actions={finish.remedies}
        onDismiss={finish.work.dismiss}
      />
      <ChangesView worktree={worktree} scope={scope} merged={!worktree.isMain && Boolean(summary?.merged)} />
      <Notices worktree={worktree} scope={scope} finish={finish} />
      {!isLanding && <ChecksNotice worktree={worktree} />}
      <ConflictNotice worktree={worktree} />
      <LandingNotice worktree={worktree} />
      <PullRequestPanel worktree={worktree} />
    </div>
  )
}

function Body({ worktree }: CardProps): ReactNode {
  return worktree.members ? <TaskView worktree={worktree} /> : <OneRepository worktree={worktree} />
}

export const gitCard: CardKind = {
  title: 'Git',
  icon: GitPullRequestArrow,
  Body,
  Note: StandingNote,
  listed: true,
  needsFiles: true,
  placement: { stackWith: ['files'], direction: 'right' },
}
