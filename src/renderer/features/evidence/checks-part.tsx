import { CircleCheck, CircleDashed, CircleX } from 'lucide-react'
import { Suspense, type ReactNode } from 'react'
import { checksStateOf } from '../../../shared/evidence.ts'
import type { Activity, Check, Dossier } from '../../../shared/methods/evidence.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count, duration, firstLine } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { machineOf } from '../../host/places.ts'
import { useHostOn } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { CodeSpans } from '../../ui/code-spans.tsx'
import { Log } from '../../ui/log.tsx'
import type { Status } from '../../ui/status.tsx'
import { fromNow } from '../../ui/time.ts'
import { attempt } from '../../ui/toast.ts'
import { addChecks, useLanding } from '../landing/index.ts'
import { Terminal } from '../terminal/index.ts'
import { Finding, Part } from './parts.tsx'
import { statusFor } from './status.ts'
import { runChecks } from './use-evidence.ts'

const CHECK_STATUS: Record<Check['state'], Status> = {
  passed: { icon: CircleCheck, tone: 'good', word: 'Passed' },
  failed: { icon: CircleX, tone: 'failed', word: 'Failed' },
  'timed-out': { icon: CircleX, tone: 'failed', word: 'Timed out' },
  'not-run': { icon: CircleDashed, tone: 'muted', word: 'Not run' },
}

function CheckLog({ runId, index, machine }: { runId: string; index: number; machine: string }): ReactNode {
  const log = useHostOn(machine, 'evidence.log', { runId, index }).data
  return log !== undefined && <Log text={log || 'Its output was pushed out by that of a later check.'} />
}

function Underway({ activity: { detail, waiting, terminalId } }: { activity: Activity }): ReactNode {
  const terminal = terminalId && (
    <div className="flex h-48 flex-col overflow-hidden rounded-lg border border-line">
      <Suspense>
        <Terminal key={terminalId} terminalId={terminalId} />
      </Suspense>
    </div>
  )
  return (
    <Finding status={statusFor(waiting ? 'waiting' : 'checking')} details={terminal}>
      {detail}
    </Finding>
  )
}

function Results({
  run,
  current,
  machine,
}: {
  run: NonNullable<Dossier['run']>
  current: boolean
  machine: string
}): ReactNode {
  const firstFailure = run.checks.findIndex(({ ok }) => !ok)
  return run.checks.map(({ command, state, ms }, index) => {
    const status = CHECK_STATUS[state]
    return (
      <Finding
        key={`${run.id} ${index}`}
        status={current ? status : { ...status, tone: 'muted' }}
        note={state === 'not-run' ? status.word : `${status.word} · ${duration(ms, { short: true })}`}
        details={state !== 'not-run' && <CheckLog runId={run.id} index={index} machine={machine} />}
        startsOpen={current && index === firstFailure}
      >
        <code className="text-xs">{firstLine(command)}</code>
      </Finding>
    )
  })
}

export function ChecksPart({ worktree, dossier }: { worktree: Worktree; dossier: Dossier }): ReactNode {
  const { run, checks, activity, hasChecks, problem, sentBack } = dossier
  const state = checksStateOf({ ...dossier, activity: null })
  const current = checks?.current ?? false
  const action = activity
    ? { label: 'Stop', run: () => call('evidence.cancel', { worktreeId: worktree.id }) }
    : hasChecks
      ? { label: current ? 'Run again' : 'Run checks', run: () => runChecks(worktree, { again: current }) }
      : { label: 'Add checks', run: () => addChecks(worktree.projectId) }
  const explanations: Partial<Record<typeof state, string | undefined>> = {
    none: 'This project has no checks, so nothing shows that the change works.',
    unchecked: 'They have not run on this work.',
    outdated: `Out of date: the files or the commands have changed since they ran ${run && fromNow(run.at).replace('now', 'just now')}.`,
    passed: run?.failedBefore ? run.summary : undefined,
    void: run?.summary,
    hindered: problem?.message,
  }
  const landing = useLanding(worktree)
  const hasLandedChecked = landing?.passedAsLanded && dossier.changes.files === 0
  if (hasLandedChecked && !activity && !current)
    return (
      <Part title="Checks">
        <Finding status={statusFor('passed')}>
          They passed on its merge onto {landing.base}, before it landed.
        </Finding>
      </Part>
    )
  const explanation = activity ? undefined : explanations[state]
  return (
    <Part
      title="Checks"
      actions={
        <Button variant="link" onClick={() => attempt(action.run)}>
          {action.label}
        </Button>
      }
    >
      {activity && <Underway activity={activity} />}
      {explanation && (
        <Finding status={statusFor(state)}>
          <CodeSpans text={explanation} />
        </Finding>
      )}
      {run && run.outcome !== 'void' && (current || !activity) && (
        <Results machine={machineOf(dossier)} run={run} current={current} />
      )}
      {sentBack > 0 && checks?.result === 'failed' && (
        <p className="text-xs text-muted">A failure has gone back to the agent {count(sentBack, 'time')}.</p>
      )}
    </Part>
  )
}
