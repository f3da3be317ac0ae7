import {
  Circle,
  CircleCheck,
  CircleMinus,
  CircleX,
  LoaderCircle,
  RotateCw,
  TriangleAlert,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { STEP_LABELS } from '../../../shared/kinds.ts'
import { memberName } from '../../../shared/members.ts'
import type { Step, Worktree } from '../../../shared/methods/worktrees.ts'
import { call } from '../../host/client.ts'
import { Button } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { useInView } from '../../ui/in-view.ts'
import { ProgressBar, StatusIcon, type Status } from '../../ui/status.tsx'
import { attempt } from '../../ui/toast.ts'
import { useWork } from '../../ui/use-work.ts'
import { withApproval } from '../approval/index.ts'
import { openWorktree } from '../navigation/index.ts'
import { AskAgentButton, editSetup } from '../setup/index.ts'
import { Terminal } from '../terminal/index.ts'
import { useMembers } from '../worktrees/index.ts'

const STEP_STATUS: Record<Step['state'], Status> = {
  waiting: { icon: Circle, word: 'Waiting', tone: 'muted' },
  running: { icon: LoaderCircle, word: 'Running', tone: 'working', spins: true },
  done: { icon: CircleCheck, word: 'Done', tone: 'good' },
  skipped: { icon: CircleMinus, word: 'Skipped', tone: 'muted' },
  failed: { icon: CircleX, word: 'Failed', tone: 'failed' },
}

function StepRow({ step: { name, state, detail, progress } }: { step: Step }): ReactNode {
  const status = STEP_STATUS[state]
  return (
    <li className="flex h-6.5 items-center gap-2.5">
      <StatusIcon status={status} />
      <span className="w-20 shrink-0 phone:w-26">{STEP_LABELS[name]}</span>
      <span title={detail} className="truncate text-xs text-muted">
        {detail || status.word}
      </span>
      {state === 'running' && progress !== null && <ProgressBar label={STEP_LABELS[name]} value={progress} />}
    </li>
  )
}

export function PreparationView({ worktree, active }: { worktree: Worktree; active: boolean }): ReactNode {
  const { id: worktreeId, projectId, preparation } = worktree
  const failed = preparation.state === 'failed'
  // The message ends with the commands' output, which the terminal below shows in full.
  const error =
    preparation.error && preparation.terminalId
      ? { ...preparation.error, message: preparation.error.message.split('\n')[0]! }
      : preparation.error
  const work = useWork()
  const others = useMembers(worktree).filter(({ id }) => id !== worktreeId)
  useInView(failed && `setup:${worktreeId}`)
  const retry = (): void =>
    work.start(() => withApproval(projectId, () => call('creation.retry', { worktreeId })))
  const startAnyway = (): void => work.start(() => call('creation.startAnyway', { worktreeId }))
  const edit = (): void =>
    editSetup({ projectId, label: `Back to ${worktree.title}`, goBack: () => openWorktree(worktree) })
  return (
    <>
      <div tabIndex={0} className="flex min-h-0 shrink flex-col gap-2.5 overflow-y-auto p-4 outline-none">
        <div className="flex items-start gap-3">
          <div className="min-w-0 flex-1">
            <h2 className="font-semibold">
              {failed
                ? `${memberName(worktree) || 'The worktree'} is not ready`
                : `Preparing ${memberName(worktree) || 'the worktree'}`}
            </h2>
            <p className="line-clamp-2 text-muted wrap-anywhere">{worktree.task}</p>
          </div>
          {!failed && (
            <Button onClick={() => attempt(() => call('creation.cancel', { worktreeId }))}>Cancel</Button>
          )}
        </div>
        {failed && (
          <FailureNote failure={work.failure && work.failure.code !== error?.code ? work.failure : error} />
        )}
        <ol aria-label="Steps">
          {preparation.steps.map((step) => (
            <StepRow key={step.name} step={step} />
          ))}
        </ol>
        {others.length > 0 && (
          <p className="text-xs text-muted">
            {others.map((other) => `${memberName(other)}: ${other.preparation.state}`).join(' · ')}. The agent
            starts once all are ready.
          </p>
        )}
        {preparation.warnings.map((warning) => (
          <p key={warning} className="flex gap-2.5 text-xs text-muted select-text">
            <TriangleAlert />
            {warning}
          </p>
        ))}
      </div>
      {failed && (
        <div className="flex shrink-0 flex-wrap gap-2 border-t border-line px-4 py-2.5 phone:*:grow">
          <Button variant="primary" icon={RotateCw} onClick={retry}>
            Retry
          </Button>
          <Button onClick={edit}>Edit the setup</Button>
          {preparation.error?.code === 'setup-failed' && (
            <AskAgentButton projectId={projectId} tried={{ failure: preparation.error.message }} />
          )}
          <Button onClick={startAnyway}>Start anyway</Button>
        </div>
      )}
      {preparation.terminalId && (
        <div className="flex min-h-24 flex-1 flex-col border-t border-line">
          <Terminal key={preparation.terminalId} terminalId={preparation.terminalId} active={active} />
        </div>
      )}
    </>
  )
}
