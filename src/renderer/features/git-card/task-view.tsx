// The Git card of a task with several repositories: one set of steps, and one repository's changes at a time.
import { CirclePause, Lock } from 'lucide-react'
import type { ReactNode } from 'react'
import { aboutMember, isReadOnly, memberName } from '../../../shared/members.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count } from '../../../shared/text.ts'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { CardFooter } from '../../ui/card-footer.tsx'
import { classes } from '../../ui/classes.ts'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Badge } from '../../ui/status.tsx'
import { runCommand } from '../commands/index.ts'
import { ConflictNotice } from '../conflicts/index.ts'
import { ChecksNotice } from '../evidence/index.ts'
import { PullRequestPanel } from '../forge/index.ts'
import { LandingNotice, useLanding } from '../landing/index.ts'
import { AbsentMember, RepositoryTabs } from '../members/index.ts'
import { hasFiles, useShownMember, useSummary, useTaskSummary } from '../worktrees/index.ts'
import { ChangesView } from './changes-view.tsx'
import { CommitBox } from './commit-box.tsx'
import { Notices } from './notices.tsx'
import { PausedView } from './paused-view.tsx'
import { PrimaryAction } from './primary-action.tsx'
import { ReviewMenu, SendComments } from './review-menu.tsx'
import { ScopeSelect } from './scope-select.tsx'
import { useFinish } from './use-finish.ts'
import { useScope } from './use-scope.ts'
import { useTaskFinish, type TaskFinish } from './use-task-finish.ts'

/** The steps of one repository that are no step of the whole task. */
const OWN_STEPS = [
  'pull',
  'forcePush',
  'update',
  'rebase',
  'amend',
  'sendConflicts',
  'sendChecks',
  'sendReviews',
  'markReady',
].map((name) => `git.${name}`)

/** Beside a repository's name: how many files the chosen scope has there. */
function ChangedCount({ member }: { member: Worktree }): ReactNode {
  const [scope] = useScope(member)
  const files = useHost('review.changes', { worktreeId: member.id, scope }).data?.length
  const paused = useSummary(member)?.paused
  if (paused)
    return (
      <Badge tone="attention">
        <CirclePause className="size-2.5" /> Paused
      </Badge>
    )
  if (!files) return null
  return <Badge title={count(files, 'changed file')}>{files}</Badge>
}

function Steps({ worktree, task }: { worktree: Worktree; task: TaskFinish }): ReactNode {
  return (
    <div className="flex flex-1 justify-end gap-2">
      <SendComments worktree={worktree} />
      <PrimaryAction finish={task} />
    </div>
  )
}

function MemberChanges({
  worktree,
  member,
  task,
}: {
  worktree: Worktree
  member: Worktree
  task: TaskFinish
}): ReactNode {
  const finish = useFinish(member)
  const [scope] = useScope(member)
  const merged = useSummary(member)?.merged ?? false
  const committing = task.steps[0]?.id === 'git.commit'
  if (finish.paused) return <PausedView worktreeId={member.id} paused={finish.paused} finish={finish} />
  const own = [...finish.steps, ...finish.others]
    .filter(({ id }) => OWN_STEPS.includes(id))
    .map((step) => ({ ...step, id: `${step.id}.own`, label: aboutMember(member, step.label) }))
  return (
    <>
      <div
        className={classes(
          'flex shrink-0 flex-wrap items-center gap-2 px-3 py-2',
          !committing && 'border-b border-line',
        )}
      >
        <ScopeSelect worktree={member} />
        <ReviewMenu worktreeId={member.id} scope={scope} more={own} />
        <Steps worktree={worktree} task={task} />
      </div>
      {committing && (
        <CommitBox
          worktreeId={member.id}
          what={task.toCommit}
          finish={{ ...task, uncommitted: isReadOnly(member) ? [] : finish.uncommitted }}
        />
      )}
      <FailureNote className="m-3" failure={task.work.failure} onDismiss={task.work.dismiss} />
      <FailureNote
        className="m-3"
        failure={finish.work.failure}
        actions={finish.remedies}
        onDismiss={finish.work.dismiss}
      />
      <ChangesView worktree={member} scope={scope} merged={merged} />
      {isReadOnly(member) && finish.uncommitted.length > 0 && (
        <CardFooter
          status={{
            icon: Lock,
            tone: 'attention',
            word: `${memberName(member)} is read-only, so these changes do not land`,
          }}
        >
          <Button variant="link" onClick={() => runCommand('members.readOnly')}>
            Make it writable
          </Button>
        </CardFooter>
      )}
      <Notices worktree={member} scope={scope} finish={finish} />
    </>
  )
}

export function TaskView({ worktree }: { worktree: Worktree }): ReactNode {
  const { member, shown } = useShownMember(worktree)
  const task = useTaskFinish(worktree)
  const summary = useTaskSummary(worktree)
  // A landing's notice tells of its own checks.
  const isLanding = useLanding(worktree) !== undefined && summary?.uncommitted === 0
  return (
    <div className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">
      <RepositoryTabs worktree={worktree} noteOf={(each) => <ChangedCount member={each} />} />
      {shown && hasFiles(shown) ? (
        <MemberChanges key={shown.id} worktree={worktree} member={shown} task={task} />
      ) : (
        <AbsentMember worktree={worktree} member={member} />
      )}
      {!isLanding && <ChecksNotice worktree={worktree} />}
      <ConflictNotice worktree={worktree} />
      <LandingNotice worktree={worktree} />
      <PullRequestPanel worktree={worktree} />
    </div>
  )
}
