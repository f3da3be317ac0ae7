import { CircleCheck, CircleX, LoaderCircle, X } from 'lucide-react'
import { useEffect, useRef, type ReactNode } from 'react'
import { create } from 'zustand'
import type { SetupDraft, Trial, TrialProgress } from '../../../shared/methods/setup.ts'
import { call } from '../../host/client.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { CodeSpans } from '../../ui/code-spans.tsx'
import { StatusIcon, type Status } from '../../ui/status.tsx'
import { withApproval } from '../approval/index.ts'
import { Terminal } from '../terminal/index.ts'

interface Tried extends TrialProgress {
  /** A result says nothing of any other draft. */
  draft: SetupDraft
  /** Set while it runs. */
  controller: AbortController | null
}

const PASSED: Status = { icon: CircleCheck, word: 'Passed', tone: 'good' }
const FAILED: Status = { icon: CircleX, word: 'Failed', tone: 'failed' }
const RUNNING: Status = { icon: LoaderCircle, word: 'Running', tone: 'working', spins: true }

/** By project. A trial takes minutes, and goes on while the user looks at something else. */
const useTrials = create<Record<string, Tried | undefined>>(() => ({}))

export function useTrial(projectId: string): Tried | undefined {
  return useTrials((trials) => trials[projectId])
}

export async function tryDraft(projectId: string, draft: SetupDraft): Promise<void> {
  const controller = new AbortController()
  const set = (trial: Tried | undefined): void => useTrials.setState({ [projectId]: trial })
  const onItem = (progress: TrialProgress): void => set({ ...progress, draft, controller })
  onItem({ ok: true, steps: [], now: 'Starting', terminalId: null })
  try {
    const result = await withApproval(projectId, () =>
      call('setup.verify', { projectId, draft }, { onItem, signal: controller.signal }),
    )
    set({ ...result, now: '', terminalId: null, draft, controller: null })
  } catch (error) {
    set(undefined)
    if (!controller.signal.aborted) throw error
  }
}

export function failuresOf({ steps }: Trial): string {
  return steps
    .filter(({ ok }) => !ok)
    .map(({ name, detail }) => `${name}: ${detail}`)
    .join('\n\n')
    .slice(0, 20_000)
}

function headline({ controller, ok, now }: Tried, isCurrent: boolean): string {
  if (controller) return `${now}…`
  if (!isCurrent) return `The setup has changed since this trial, which ${ok ? 'passed' : 'failed'}.`
  return ok ? 'The setup works.' : 'It does not work yet.'
}

export function TrialPanel({
  projectId,
  draft,
  children,
}: {
  projectId: string
  draft: SetupDraft
  children: ReactNode
}): ReactNode {
  const trial = useTrial(projectId)
  const panel = useRef<HTMLElement>(null)
  // The button that starts it stays in sight while the form is scrolled far below this.
  const running = trial?.controller
  useEffect(() => {
    if (running) panel.current?.scrollIntoView({ block: 'nearest' })
  }, [running])
  if (!trial) return null
  const { controller, ok, steps, terminalId } = trial
  const isCurrent = JSON.stringify(trial.draft) === JSON.stringify(draft)
  const outcome = ok ? PASSED : FAILED
  return (
    <section ref={panel} aria-label="Trial" className="mt-2 overflow-hidden rounded-lg border border-line">
      <div className="flex min-h-11.5 items-center gap-2.5 py-2 pr-2 pl-3">
        <StatusIcon
          status={controller ? RUNNING : { ...outcome, tone: isCurrent ? outcome.tone : 'muted' }}
        />
        <h2 role="status" className="flex-1 font-medium">
          {headline(trial, isCurrent)}
        </h2>
        {!controller && !ok && children}
        {controller ? (
          <Button onClick={() => controller.abort()}>Cancel</Button>
        ) : (
          <IconButton
            icon={X}
            label="Dismiss the trial"
            onClick={() => useTrials.setState({ [projectId]: undefined })}
          />
        )}
      </div>
      {steps.length > 0 && (
        <ol className="flex flex-col gap-1.5 border-t border-line px-3 py-2.5">
          {steps.map((step) => (
            <li key={step.name} className="flex gap-2.5">
              <StatusIcon status={step.ok ? PASSED : FAILED} className="mt-0.5" />
              <span className="w-48 shrink-0">
                {step.name}
                <span className="sr-only">: {step.ok ? PASSED.word : FAILED.word}</span>
              </span>
              <p
                tabIndex={step.ok ? undefined : 0}
                className="max-h-36 min-w-0 flex-1 overflow-y-auto pt-px text-xs whitespace-pre-wrap text-muted wrap-anywhere select-text"
              >
                <CodeSpans text={step.detail} />
              </p>
            </li>
          ))}
        </ol>
      )}
      {terminalId && (
        <div className="flex h-44 flex-col border-t border-line">
          <Terminal key={terminalId} terminalId={terminalId} active={false} />
        </div>
      )}
    </section>
  )
}
