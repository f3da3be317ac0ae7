import { Bot, LoaderCircle } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { Input } from '../../../shared/contract.ts'
import type { AgentChoice } from '../../../shared/methods/programs.ts'
import type { SetupDraft } from '../../../shared/methods/setup.ts'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { toastFailure } from '../../ui/toast.ts'
import { useWork } from '../../ui/use-work.ts'
import { AgentOptions, useInstalledAgents } from '../agents/index.ts'
import { deleteWorktree } from '../cleanup/index.ts'
import { useCommands } from '../commands/index.ts'
import { openPage, openWorktree } from '../navigation/index.ts'

const ASK = 'Let an agent work it out'

/** For a setup that has failed. It leads to the editor, where the agent's proposal arrives. */
export function AskAgentButton({
  projectId,
  tried,
}: Pick<Input<'proposals.request'>, 'projectId' | 'tried'>): ReactNode {
  const proposal = useHost('proposals.get', { projectId }).data
  const hasAgent = (useInstalledAgents({ projectId }) ?? []).length > 0
  const work = useWork()
  const request = async (): Promise<void> => {
    await call('proposals.request', { projectId, tried }).catch(toastFailure)
    openPage('settings', 'setup')
  }
  return (
    hasAgent &&
    proposal === null && (
      <Button icon={Bot} busy={work.busy} onClick={() => work.start(request)}>
        {ASK}
      </Button>
    )
  )
}

/** For the setup editor: asks an agent for a setup, and hands its proposal to the form. */
export function SetupProposal({
  projectId,
  offers,
  onUse,
}: {
  projectId: string
  /** Whether to offer asking while nobody has been asked. */
  offers: boolean
  onUse: (draft: SetupDraft) => void
}): ReactNode {
  const proposal = useHost('proposals.get', { projectId }).data
  const scratch = useHost('worktrees.list', { projectId }).data?.find(({ id }) => id === proposal?.worktreeId)
  const canAsk = (useInstalledAgents({ projectId }) ?? []).length > 0 && proposal === null
  const [choice, setChoice] = useState<AgentChoice>({})
  const work = useWork()
  const request = (): void => work.start(() => call('proposals.request', { projectId, ...choice }))
  const dismiss = (): void =>
    work.start(async () => {
      if (scratch) await deleteWorktree(scratch)
      await call('proposals.dismiss', { projectId })
    })
  useCommands([
    canAsk && { id: 'setup.ask-agent', label: 'Let an agent work out the setup', icon: Bot, run: request },
  ])
  if (!proposal && !(canAsk && offers)) return null
  const { draft, notes } = proposal ?? {}

  return (
    <section
      aria-label="An agent’s proposal"
      className="mt-2 flex flex-col gap-2 rounded-lg border border-line p-2 pl-3"
    >
      <div className="flex flex-wrap items-center gap-2">
        {proposal && !draft ? (
          <LoaderCircle className="animate-spin text-working" />
        ) : (
          <Bot className="text-muted" />
        )}
        <span className="min-w-48 flex-1">
          {draft
            ? 'An agent has proposed a setup. Nothing runs until you save it.'
            : proposal
              ? 'An agent is trying each step in a scratch worktree.'
              : 'An agent can try each step for real.'}
        </span>
        {!proposal && (
          <>
            <AgentOptions place={{ projectId }} required value={choice} onChange={setChoice} />
            <Button busy={work.busy} onClick={request}>
              {ASK}
            </Button>
          </>
        )}
        {draft && <Button onClick={() => onUse(draft)}>Put it in the form</Button>}
        {scratch && <Button onClick={() => openWorktree(scratch)}>Open the worktree</Button>}
        {proposal && (
          <Button disabled={work.busy} title="Also deletes the scratch worktree" onClick={dismiss}>
            Dismiss
          </Button>
        )}
      </div>
      {notes && <p className="whitespace-pre-wrap text-muted wrap-anywhere select-text">{notes}</p>}
      <FailureNote failure={work.failure} />
    </section>
  )
}
