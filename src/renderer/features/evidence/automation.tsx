import type { ReactNode } from 'react'
import { MAX_SEND_BACKS } from '../../../shared/limits.ts'
import type { Automation } from '../../../shared/methods/evidence.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import { count } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { Field } from '../../ui/field.tsx'
import { Select } from '../../ui/select.tsx'
import { attempt } from '../../ui/toast.ts'
import { Switch } from '../../ui/toggles.tsx'
import { approveSetup } from '../approval/index.ts'

const AFTER_TURN = [
  { value: 'nothing', label: 'Nothing' },
  { value: 'checks', label: 'The checks' },
  { value: 'deep', label: 'The deep check' },
] as const
const SENT = [
  { key: 'sendsChecks', label: 'Send failed checks back', hint: 'Those that ran after a turn.' },
  {
    key: 'sendsPullChecks',
    label: 'Send a pull request’s failed checks back',
    hint: 'While the window is open.',
  },
  {
    key: 'sendsRemarks',
    label: 'Send new review remarks back',
    hint: 'Whoever can comment on the pull request then reaches the agent unread.',
  },
] as const
const TIMES = [1, 2, 3, 5, MAX_SEND_BACKS].map((value) => ({ value, label: count(value, 'time') }))

async function automate(projectId: string, changes: Partial<Automation>): Promise<void> {
  if (changes.afterTurn === 'checks' || changes.afterTurn === 'deep') await approveSetup(projectId)
  await call('automation.update', { projectId, ...changes })
}

function AutomationDialog({ project: { id: projectId, name } }: { project: Project }): ReactNode {
  const automation = useHost('automation.get', { projectId }).data
  const change = (changes: Partial<Automation>): void => attempt(() => automate(projectId, changes))
  return (
    <Dialog wide title={`Automatic checks in ${name}`} leave="Close" actions={null}>
      {automation && (
        <div className="-mt-2">
          <Field
            label="After a turn that changed files, run"
            hint="This runs the agent’s code, with your rights, unasked."
          >
            <Select
              label="After a turn, run"
              value={automation.afterTurn ?? 'nothing'}
              options={[...AFTER_TURN]}
              onChange={(afterTurn) => change({ afterTurn })}
            />
          </Field>
          {SENT.map(({ key, label, hint }) => (
            <Field key={key} label={label} hint={hint}>
              <Switch label={label} checked={automation[key]} onChange={(on) => change({ [key]: on })} />
            </Field>
          ))}
          <Field label="Each in a row, at most" hint="Then it waits for you.">
            <Select
              label="At most"
              value={automation.mostSends}
              options={TIMES}
              onChange={(mostSends) => change({ mostSends })}
            />
          </Field>
        </div>
      )}
    </Dialog>
  )
}

export function openAutomation(project: Project): Promise<void> {
  return showDialog(() => <AutomationDialog project={project} />)
}

/** Until the user has answered it. Saying yes also checks `waiting`, the worktrees whose turns are over already. */
export function AutomationOffer({ project, waiting }: { project: Project; waiting: string[] }): ReactNode {
  const automation = useHost('automation.get', { projectId: project.id }).data
  if (automation?.afterTurn !== null) return null
  async function answer(afterTurn: Automation['afterTurn']): Promise<void> {
    await automate(project.id, { afterTurn })
    if (afterTurn === 'nothing') return
    for (const worktreeId of waiting)
      await call('evidence.start', { worktreeId, deep: afterTurn === 'deep', again: false })
  }
  return (
    <section
      aria-label="Automatic checks"
      className="flex shrink-0 flex-wrap items-center gap-x-2 gap-y-1.5 rounded-card border border-line bg-card px-3.5 py-2"
    >
      <p className="min-w-64 flex-1">
        <span className="font-medium">Check {project.name} whenever an agent finishes?</span>{' '}
        <span className="text-muted">That runs the agent’s code unasked, starting with what waits here.</span>
      </p>
      <Button onClick={() => attempt(() => answer('checks'))}>Run the checks</Button>
      <Button
        title="Also tries the tests against each other, and compares the pages"
        onClick={() => attempt(() => answer('deep'))}
      >
        Run the deep check
      </Button>
      <Button onClick={() => attempt(() => answer('nothing'))}>No</Button>
    </section>
  )
}
