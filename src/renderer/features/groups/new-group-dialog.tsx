import { Columns2, FileText, Plus, Workflow, X } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { AgentChoice } from '../../../shared/methods/programs.ts'
import type { Group } from '../../../shared/methods/groups.ts'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { useView } from '../../host/views.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Checkbox } from '../../ui/toggles.tsx'
import { useWork } from '../../ui/use-work.ts'
import { AgentOptions } from '../agents/index.ts'
import { withApproval } from '../approval/index.ts'
import type { Command } from '../commands/index.ts'
import { projectsBeside } from '../members/index.ts'
import { openPage } from '../navigation/index.ts'
import { TaskInput } from '../task-field/index.ts'
import { toBudget } from './group-actions.ts'

const MOST_VARIATIONS = 6
const KINDS = {
  goal: {
    label: 'Orchestrate a goal',
    icon: Workflow,
    action: 'Plan it',
    hint: 'An agent splits the goal into tasks. You can edit the plan before it runs.',
  },
  file: {
    label: 'Run a task file',
    icon: FileText,
    action: 'Run it',
    hint: 'Each task goes Plan, Implement, Check, PR in its own worktree.',
  },
  variations: {
    label: 'Compare agents',
    icon: Columns2,
    action: 'Start them',
    hint: 'Each agent does the same task in its own worktree. You keep one.',
  },
}

function NewGroupDialog({
  projectId,
  kind,
  close,
}: {
  projectId: string
  kind: Group['kind']
  close: () => void
}): ReactNode {
  const [goal, setGoal] = useView(`goal:${projectId}`)
  const [file, setFile] = useState('worktree.yaml')
  const [choices, setChoices] = useState<AgentChoice[]>(kind === 'variations' ? [{}, {}] : [{}])
  const [others, setOthers] = useState<string[]>([])
  const [auto, setAuto] = useState(false)
  const [tokens, setTokens] = useState('')
  const hasChecks = useHost('setup.show', { projectId }).data?.checks.length !== 0
  const work = useWork()
  const { label, action, hint } = KINDS[kind]
  const filled = (kind === 'file' ? file : goal).trim() !== ''

  function request(): Promise<Group> {
    const run = { projectId, budget: toBudget(tokens) }
    if (kind === 'variations') return call('groups.vary', { ...run, task: goal, agents: choices })
    return kind === 'file'
      ? call('groups.parallel', { ...run, ...choices[0], file })
      : call('groups.orchestrate', {
          ...run,
          ...choices[0],
          goal,
          auto,
          with: others.length > 0 ? others : undefined,
        })
  }
  async function start(): Promise<void> {
    const { id } = await withApproval([projectId, ...others], request)
    if (kind !== 'file') setGoal('')
    close()
    openPage('groups', id)
  }

  return (
    <Dialog
      wide
      title={label}
      onSubmit={() => filled && work.start(start)}
      actions={
        <Button type="submit" variant="primary" busy={work.busy} disabled={!filled}>
          {action}
        </Button>
      }
    >
      <p className="text-muted">{hint}</p>
      {kind === 'file' ? (
        <input
          autoFocus
          aria-label="Task file"
          className="input font-mono text-xs"
          value={file}
          onChange={({ target }) => setFile(target.value)}
        />
      ) : (
        <TaskInput autoFocus projectId={projectId} value={goal} onChange={setGoal} />
      )}
      {choices.map((choice, index) => (
        <div
          key={index}
          role="group"
          aria-label={`Agent ${index + 1}`}
          className="flex flex-wrap items-center gap-2"
        >
          <AgentOptions
            place={{ projectId }}
            required
            value={choice}
            onChange={(next) => setChoices(choices.with(index, next))}
          />
          {choices.length > 2 && (
            <IconButton
              icon={X}
              label="Take this agent out"
              onClick={() => setChoices(choices.toSpliced(index, 1))}
            />
          )}
        </div>
      ))}
      {kind === 'goal' && projectsBeside(projectId).length > 0 && (
        <div
          role="group"
          aria-label="Other repositories"
          className="flex flex-wrap items-center gap-x-4 gap-y-1"
        >
          <span className="text-muted">Its tasks may also change</span>
          {projectsBeside(projectId).map(({ id, name }) => (
            <Checkbox
              key={id}
              label={name}
              checked={others.includes(id)}
              onChange={(on) => setOthers(on ? [...others, id] : others.filter((each) => each !== id))}
            />
          ))}
        </div>
      )}
      <div className="flex flex-wrap items-center justify-between gap-2">
        {kind === 'goal' && (
          <Checkbox label="Run without approval, and land what passes" checked={auto} onChange={setAuto} />
        )}
        {kind === 'variations' && choices.length < MOST_VARIATIONS && (
          <Button variant="link" icon={Plus} onClick={() => setChoices([...choices, {}])}>
            Add an agent
          </Button>
        )}
        <input
          aria-label="Token budget"
          placeholder="Token budget, such as 2m"
          className="input ml-auto w-48"
          value={tokens}
          onChange={({ target }) => setTokens(target.value)}
        />
      </div>
      {!hasChecks && (
        <p className="text-xs text-muted">
          This project has no checks, so nothing is tested and nothing lands by itself. Add some in Settings ›
          Project setup.
        </p>
      )}
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}

export function newGroupCommands(projectId: string): Command[] {
  return (Object.keys(KINDS) as Group['kind'][]).map((kind) => ({
    id: `group.new.${kind}`,
    label: KINDS[kind].label,
    icon: KINDS[kind].icon,
    run: () =>
      showDialog((close) => <NewGroupDialog projectId={projectId} kind={kind} close={() => close()} />),
  }))
}
