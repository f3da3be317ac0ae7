import { Bot, CircleX, LoaderCircle } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { AgentChoice } from '../../../shared/methods/programs.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { machineOf } from '../../host/places.ts'
import { hostQueryOn, queryClient, useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Markdown } from '../../ui/markdown.tsx'
import { attempt } from '../../ui/toast.ts'
import { useWork } from '../../ui/use-work.ts'
import { AgentOptions, useAgents, useInstalledAgents } from '../agents/index.ts'
import { goTo } from '../navigation/index.ts'
import { Finding, Part } from './parts.tsx'

function AskDialog({ worktree, close }: { worktree: Worktree; close: () => void }): ReactNode {
  const programs = useInstalledAgents(worktree) ?? []
  const coder = useAgents(worktree)?.findLast(({ job }) => job !== 'review')
  const [chosen, setChosen] = useState<AgentChoice>({})
  const work = useWork()
  // Another vendor's model is the likelier to see what the first one missed.
  const program = chosen.agent
    ? programs.find(({ name }) => name === chosen.agent)
    : (programs.find(({ name }) => name !== coder?.name) ?? programs[0])
  const strictest = program?.permissionModes.length ? 'ask' : undefined
  const choice = { ...chosen, agent: program?.name ?? '', permissionMode: chosen.permissionMode ?? strictest }
  return (
    <Dialog
      title="Ask for a review"
      onSubmit={() =>
        work.start(() => call('opinions.ask', { worktreeId: worktree.id, ...choice }).then(() => close()))
      }
      actions={
        <Button type="submit" variant="primary" autoFocus busy={work.busy} disabled={!program}>
          Ask for a review
        </Button>
      }
    >
      <p className="text-muted">
        {program
          ? 'A second agent reads the diff against the task. Its findings arrive as line comments, for you to keep, drop or send.'
          : 'No agent is installed. Install one, or register a command in Settings › Agents.'}
      </p>
      {program && (
        <div className="flex flex-wrap items-center gap-2">
          <AgentOptions place={worktree} required value={choice} onChange={setChosen} />
        </div>
      )}
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}

export async function askForReview(worktree: Worktree): Promise<void> {
  // First, so that the dialog opens with its button ready for Enter.
  await queryClient.ensureQueryData(hostQueryOn(machineOf(worktree), 'agents.programs', {}))
  return showDialog((close) => <AskDialog worktree={worktree} close={close} />)
}

export function OpinionPart({ worktree, tree }: { worktree: Worktree; tree: string }): ReactNode {
  const { id: worktreeId, projectId } = worktree
  const opinion = useHost('opinions.get', { worktreeId }).data
  const agent = useAgents(worktree)?.find(({ id }) => id === opinion?.agentId)
  const isReading = opinion?.state === 'reading'
  const act = (): Promise<void> =>
    isReading ? call('opinions.cancel', { worktreeId }) : askForReview(worktree)
  return (
    <Part
      title="Second opinion"
      actions={
        <Button variant="link" onClick={() => attempt(act)}>
          {isReading ? 'Stop' : 'Ask for a review'}
        </Button>
      }
    >
      {isReading && (
        <Finding
          status={{
            icon: LoaderCircle,
            tone: agent?.detail ? 'attention' : 'working',
            spins: !agent?.detail,
          }}
          note={
            <Button variant="link" onClick={() => goTo({ projectId, worktreeId, agentId: opinion.agentId })}>
              Open
            </Button>
          }
        >
          {opinion.reviewer} {agent?.detail ? `waits: ${agent.detail}` : 'is reading the diff.'}
        </Finding>
      )}
      {opinion && !isReading && (
        <Finding
          status={
            opinion.state === 'failed' ? { icon: CircleX, tone: 'failed' } : { icon: Bot, tone: 'muted' }
          }
        >
          <span className="font-medium">
            {opinion.reviewer}
            {opinion.state === 'done' && `: ${count(opinion.findings, 'finding')}`}
          </span>
          {opinion.state === 'done' && (
            <span className="block text-xs text-muted">
              A model’s opinion{opinion.tree !== tree && ', of files that have changed since'}.
            </span>
          )}
          <Markdown text={opinion.summary} />
        </Finding>
      )}
    </Part>
  )
}
