import { useEffect, useState, type ReactNode } from 'react'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Failure } from '../../../shared/failure.ts'
import type { AgentChoice } from '../../../shared/methods/programs.ts'
import type { Ticket } from '../../../shared/methods/forge.ts'
import { parseReference } from '../../../shared/pull-requests.ts'
import { count } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { machineOf } from '../../host/places.ts'
import { invalidate, useHost } from '../../host/queries.ts'
import { readView, saveView, useView } from '../../host/views.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, isDialogOpen, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { toast } from '../../ui/toast.ts'
import { Checkbox } from '../../ui/toggles.tsx'
import { useLeft } from '../../ui/use-left.ts'
import { useWork } from '../../ui/use-work.ts'
import { AgentOptions, MaybeSent, useInstalledAgents, whileSending } from '../agents/index.ts'
import { withApproval } from '../approval/index.ts'
import { useForge } from '../forge/index.ts'
import { LinkNotices } from '../machines/index.ts'
import { onlyIn, RepositoryFields, useSetsOf, type ChosenRepositories } from '../members/index.ts'
import { openPage, openWorktree } from '../navigation/index.ts'
import { editSetup } from '../setup/index.ts'
import { TaskInput } from '../task-field/index.ts'
import { BranchFields, type BranchChoice } from './branch-fields.tsx'
import { createWorktree } from './create-worktree.ts'
import { nameOfProject, useOtherProposals } from './other-proposals.tsx'
import { hasProposal, ProposedSetup, useProposedSetup } from './proposed-setup.tsx'
import { TicketList } from './ticket-list.tsx'
import { worktreeOf } from './worktree-of-ticket.ts'

const STARTS = { task: 'Task', issue: 'Issue', pull: 'Pull request' }
type StartsFrom = keyof typeof STARTS

/** What was chosen in the dialog, beside the task, which is kept anyway. */
interface Choices {
  branch: BranchChoice
  choice: AgentChoice
  carryChanges: boolean
  repositories?: ChosenRepositories
}
const NO_CHOICES: Choices = {
  branch: { existing: false, branch: '', base: '' },
  choice: {},
  carryChanges: false,
}

const taskKey = (projectId: string): string => `task:${projectId}`

export function openNewWorktree(
  projectId: string,
  failure: Failure | null = null,
  startsFrom: StartsFrom = 'task',
  chosen: Choices = NO_CHOICES,
): Promise<void> {
  return showDialog((close) => (
    <NewWorktreeDialog
      projectId={projectId}
      failure={failure}
      startsFrom={startsFrom}
      chosen={chosen}
      close={close}
    />
  ))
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
  startsFrom,
  chosen,
  close,
}: {
  projectId: string
  failure: Failure | null
  startsFrom: StartsFrom
  chosen: Choices
  close: () => void
}): ReactNode {
  const [task, setTask] = useView(taskKey(projectId))
  const [branch, setBranch] = useState(chosen.branch)
  const [choice, setChoice] = useState(chosen.choice)
  const [from, setFrom] = useState(startsFrom)
  const forge = useForge(projectId)
  const onForge = Boolean(forge?.repository)
  const [carryChanges, setCarryChanges] = useState(chosen.carryChanges)
  const [ticked, setTicked] = useState(chosen.repositories)
  const usualSet = useSetsOf(projectId)?.find(({ usual }) => usual)
  const repositories = ticked ?? usualSet?.members ?? onlyIn(projectId)
  const others = from === 'pull' ? [] : repositories.filter((each) => each.projectId !== projectId)
  const otherProposals = useOtherProposals(others.map((each) => each.projectId))
  const [declined, setDeclined] = useView(`proposal-declined:${projectId}`)
  const agents = useInstalledAgents({ projectId })
  const { proposal, isPending } = useProposedSetup(projectId)
  const worktrees = useHost('worktrees.list', { projectId }).data
  const main = worktrees?.find(({ isMain }) => isMain)
  const uncommitted = useHost('review.summary', main ? { worktreeId: main.id } : null).data?.uncommitted ?? 0
  const work = useWork(failure)
  const left = useLeft()
  const agent = choice.agent ?? (agents && (agents[0]?.name ?? 'none'))
  // Files and programs can change without the host's knowing.
  useEffect(
    () =>
      ['setup', 'creation', 'agents', 'forge', 'tickets'].forEach((topic) =>
        invalidate(topic, { projectId }),
      ),
    [projectId],
  )

  async function create(picked?: Ticket): Promise<void> {
    // A task that is only a link or a number stands for that issue or pull request.
    const pasted = !picked && onForge && parseReference(task)
    const ticket =
      picked ??
      (pasted
        ? (await call('tickets.search', { projectId, kind: 'issue', query: task.trim(), page: 1 })).tickets[0]
        : undefined)
    const existing = ticket && worktreeOf(ticket, worktrees, forge?.pullRequests)
    if (existing) {
      if (!picked) setTask('')
      close()
      return openWorktree(existing)
    }
    if (!ticket && branch.existing && !branch.branch)
      throw new SpinneyError('no-branch', 'No branch is chosen.', 'Choose one, or make a new branch.')
    // Enter came before the proposal did. It is shown first, since creating approves it.
    if (isPending && !declined && (await hasProposal(projectId))) return
    if (proposal && !declined) await call('setup.save', { projectId, draft: proposal.draft, where: 'local' })
    if (!(await otherProposals.save())) return
    const name = branch.branch.trim()
    const input = {
      projectId,
      ...choice,
      agent,
      ...(ticket ? { [ticket.kind === 'issue' ? 'issue' : 'pr']: ticket.number } : { task: task.trim() }),
      ...(!picked && { carryChanges, base: branch.base || undefined }),
      ...(others.length > 0 && { with: others, order: repositories.map((each) => each.projectId) }),
      ...(!picked && name && { branch: name, existing: branch.existing }),
    }
    const send = (): Promise<void> =>
      createWorktree(input, left, (reason) => restoreTask(projectId, picked ? '' : task, reason))
    await withApproval([projectId, ...others.map((each) => each.projectId)], () =>
      picked ? send() : whileSending(taskKey(projectId), send),
    )
    if (!picked) setTask('')
    close()
  }

  function editSetupFirst(): void {
    close()
    const goBack = (): void =>
      void openNewWorktree(projectId, null, from, { branch, choice, carryChanges, repositories: ticked })
    editSetup({ projectId, label: 'Back to New worktree', goBack })
  }

  function leaveFor(part: string): void {
    close()
    openPage('settings', part)
  }

  return (
    <Dialog
      wide
      title="New worktree"
      onSubmit={() => from === 'task' && work.start(create)}
      actions={
        from === 'task' && (
          <Button type="submit" variant="primary" busy={work.busy}>
            Create worktree
          </Button>
        )
      }
    >
      {onForge && (
        <div role="group" aria-label="Start from" className="flex shrink-0 gap-1">
          {(Object.keys(STARTS) as StartsFrom[]).map((each) => (
            <button
              key={each}
              type="button"
              aria-pressed={each === from}
              className="h-7 rounded-lg px-2.5 text-muted hover:text-text aria-pressed:bg-line/70 aria-pressed:text-text"
              onClick={() => setFrom(each)}
            >
              {STARTS[each]}
            </button>
          ))}
        </div>
      )}
      <LinkNotices only={machineOf({ projectId })} />
      {from === 'task' ? (
        <>
          <TaskInput autoFocus projectId={projectId} value={task} onChange={setTask} />
          <MaybeSent textKey={taskKey(projectId)} />
          <BranchFields projectId={projectId} task={task} value={branch} onChange={setBranch} />
        </>
      ) : (
        <TicketList
          key={from}
          projectId={projectId}
          kind={from}
          busy={work.busy}
          hasWorktree={(ticket) => Boolean(worktreeOf(ticket, worktrees, forge?.pullRequests))}
          onPick={(ticket) => work.start(() => create(ticket))}
          onSignIn={() => leaveFor('accounts')}
        />
      )}
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <AgentOptions place={{ projectId }} value={choice} onChange={setChoice} />
        {agents?.length === 0 && (
          <Button variant="link" onClick={() => leaveFor('agents')}>
            None is installed. See how to get one
          </Button>
        )}
        {uncommitted > 0 && from === 'task' && (
          <Checkbox
            label={`Take along ${count(uncommitted, 'uncommitted file')} from the main checkout`}
            checked={carryChanges}
            onChange={setCarryChanges}
          />
        )}
      </div>
      {from !== 'pull' && (
        <RepositoryFields projectId={projectId} value={repositories} onChange={setTicked} />
      )}
      {proposal && (
        <ProposedSetup
          proposal={proposal}
          accepted={!declined}
          onAccept={(accepted) => setDeclined(accepted ? '' : 'yes')}
          onEdit={editSetupFirst}
          name={others.length > 0 ? nameOfProject(projectId) : undefined}
        />
      )}
      {otherProposals.fields}
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}
