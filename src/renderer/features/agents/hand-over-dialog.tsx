import { useState, type ReactNode } from 'react'
import type { Agent } from '../../../shared/methods/agents.ts'
import type { AgentChoice } from '../../../shared/methods/programs.ts'
import { call } from '../../host/client.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { toast } from '../../ui/toast.ts'
import { useWork } from '../../ui/use-work.ts'
import { openCard } from '../navigation/index.ts'
import { AgentOptions } from './agent-options.tsx'
import { useInstalledAgents } from './use-agents.ts'

/** With no `agentId`, the host names the agent that has the worktree's work. */
interface From {
  worktreeId: string
  agentId?: string
}

interface Options {
  /** The agent to offer first. */
  to?: string
  opensCard: boolean
}

interface HandOverDialogProps extends Options {
  worktreeId: string
  before: Agent | null
  close: () => void
}

function HandOverDialog({ worktreeId, before, to, opensCard, close }: HandOverDialogProps): ReactNode {
  const programs = useInstalledAgents({ worktreeId }) ?? []
  const [chosen, setChosen] = useState<AgentChoice>({ agent: to })
  const work = useWork()
  const program = chosen.agent
    ? programs.find(({ name }) => name === chosen.agent)
    : (programs.find(({ name }) => name !== before?.name) ?? programs[0])
  const inherited = before && program?.permissionModes.length ? before.permissionMode : undefined
  const choice = { ...chosen, agent: program?.name ?? '', permissionMode: chosen.permissionMode ?? inherited }
  async function submit(): Promise<void> {
    const successor = await call('agents.handOver', { worktreeId, agentId: before?.id, ...choice })
    close()
    if (successor && opensCard) openCard(worktreeId, { kind: 'agent', subject: successor.id })
    else toast(`Handed over to ${program?.label}`, successor ? undefined : 'It gets the next job here.')
  }
  return (
    <Dialog
      title={before ? `Hand over from ${before.label}` : 'Hand over'}
      onSubmit={() => work.start(submit)}
      actions={
        <Button type="submit" variant="primary" busy={work.busy} disabled={!program}>
          Hand over
        </Button>
      }
    >
      <p className="text-muted">
        {before && `${before.label} stops, and its files stay as they are. `}The new agent gets the task, the
        plans and notes, the last exchanges and the state of the diff.
      </p>
      <div className="flex flex-wrap items-center gap-2">
        <AgentOptions place={{ worktreeId }} required value={choice} onChange={setChosen} />
      </div>
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}

export async function handOver(from: From, options: Options): Promise<void> {
  const before = await call('agents.predecessor', from)
  return showDialog((close) => (
    <HandOverDialog worktreeId={from.worktreeId} before={before} close={close} {...options} />
  ))
}
