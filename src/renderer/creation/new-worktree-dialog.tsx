import { Bot } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { SpinneyError } from '../../shared/errors.ts'
import type { Failure } from '../../shared/failure.ts'
import { count } from '../../shared/text.ts'
import { TaskInput } from '../agents/task-input.tsx'
import { useInstalledAgents } from '../agents/use-agents.ts'
import { call } from '../host/client.ts'
import { invalidate, useHost } from '../host/queries.ts'
import { readView, saveView, useView } from '../host/views.ts'
import { withApproval } from '../setup/approval.tsx'
import { openPage } from '../shell/navigation.ts'
import { Button } from '../ui/button.tsx'
import { Dialog, isDialogOpen, showDialog } from '../ui/dialog.tsx'
import { FailureNote } from '../ui/failure-note.tsx'
import { Select } from '../ui/select.tsx'
import { toast } from '../ui/toast.tsx'
import { Checkbox } from '../ui/toggles.tsx'
import { useWork } from '../ui/use-work.ts'
import { BranchFields, type BranchChoice } from './branch-fields.tsx'
import { createWorktree } from './create-worktree.ts'
import { ProposedSetup, useProposedSetup } from './proposed-setup.tsx'

const taskKey = (projectId: string): string => `task:${projectId}`

export function openNewWorktree(projectId: string, failure: Failure | null = null): Promise<void> {
  return showDialog((close) => <NewWorktreeDialog projectId={projectId} failure={failure} close={close} />)
}

/** Gives back the task of a worktree that was cancelled or could not be made. */
function restoreTask(projectId: string, task: string, failure: Failure): void {
  saveView(taskKey(projectId), [readView(taskKey(projectId)), task].filter(Boolean).join('\n\n'))
  const reopen = (): Promise<void> => openNewWorktree(projectId, failure)
  if (failure.code === 'cancelled' || isDialogOpen())
    toast('The worktree was not created', `${failure.message} Your task is kept.`, {
      label: 'Try again',
      run: reopen,
    })
  else void reopen()
}

function NewWorktreeDialog({
  projectId,
  failure,
  close,
}: {
  projectId: string
  failure: Failure | null
  close: () => void
}): ReactNode {
  const [task, setTask] = useView(taskKey(projectId))
  const [branch, setBranch] = useState<BranchChoice>({ existing: false, branch: '', base: '' })
  const [chosenAgent, setAgent] = useState<string>()
  const [carryChanges, setCarryChanges] = useState(false)
  const [declined, setDeclined] = useView(`proposal-declined:${projectId}`)
  const agents = useInstalledAgents()
  const proposal = useProposedSetup(projectId)
  const main = useHost('worktrees.list', { projectId }).data?.find(({ isMain }) => isMain)
  const uncommitted = useHost('review.summary', main ? { worktreeId: main.id } : null).data?.uncommitted ?? 0
  const work = useWork(failure)
  const agent = chosenAgent ?? (agents && (agents[0]?.name ?? 'none'))
  // Files and programs can change without the host's knowing.
  useEffect(
    () => ['setup', 'creation', 'agents'].forEach((topic) => invalidate(topic, { projectId })),
    [projectId],
  )

  async function create(): Promise<void> {
    if (branch.existing && !branch.branch)
      throw new SpinneyError('no-branch', 'No branch is chosen.', 'Choose one, or make a new branch.')
    if (proposal && !declined) await call('setup.save', { projectId, draft: proposal, where: 'local' })
    const name = branch.branch.trim()
    const input = {
      projectId,
      task: task.trim(),
      agent,
      carryChanges,
      base: branch.base || undefined,
      ...(name && { branch: name, existing: branch.existing }),
    }
    await withApproval(projectId, () =>
      createWorktree(input, (reason) => restoreTask(projectId, task, reason)),
    )
    setTask('')
    close()
  }

  function leaveFor(part: string): void {
    close()
    openPage('settings', part)
  }

  return (
    <Dialog
      wide
      title="New worktree"
      onSubmit={() => work.start(create)}
      actions={
        <Button type="submit" variant="primary" busy={work.busy}>
          Create worktree
        </Button>
      }
    >
      <TaskInput autoFocus value={task} onChange={setTask} />
      <BranchFields projectId={projectId} task={task} value={branch} onChange={setBranch} />
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <Select
          label="Agent"
          icon={Bot}
          value={agent ?? 'none'}
          options={[
            ...(agents ?? []).map(({ name, label }) => ({ value: name, label })),
            { value: 'none', label: 'No agent' },
          ]}
          onChange={setAgent}
        />
        {agents?.length === 0 && (
          <Button variant="link" onClick={() => leaveFor('agents')}>
            None is installed. See how to get one
          </Button>
        )}
        {uncommitted > 0 && (
          <Checkbox
            label={`Take along ${count(uncommitted, 'uncommitted file')} from the main checkout`}
            checked={carryChanges}
            onChange={setCarryChanges}
          />
        )}
      </div>
      {proposal && (
        <ProposedSetup
          draft={proposal}
          accepted={!declined}
          onAccept={(accepted) => setDeclined(accepted ? '' : 'yes')}
          onEdit={() => leaveFor('setup')}
        />
      )}
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}
