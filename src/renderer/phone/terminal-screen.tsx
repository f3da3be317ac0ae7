import { SquareTerminal } from 'lucide-react'
import { Suspense, useState, type ReactNode } from 'react'
import type { Agent } from '../../shared/methods/agents.ts'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import { openPage } from '../features/navigation/index.ts'
import { useEverywhere } from '../features/review-page/index.ts'
import { Terminal } from '../features/terminal/index.ts'
import { call } from '../host/client.ts'
import { fetchHost, useHost, useListEverywhere } from '../host/queries.ts'
import { Button } from '../ui/button.tsx'
import { Empty } from '../ui/empty.tsx'
import { FailureNote } from '../ui/failure-note.tsx'
import { useInView } from '../ui/in-view.ts'
import { useWork } from '../ui/use-work.ts'
import { Screen } from './screen.tsx'
import { Segments } from './segments.tsx'

function Terminals({
  worktree: { id: worktreeId },
  agent,
}: {
  worktree: Worktree
  agent?: Agent
}): ReactNode {
  const all = useHost('terminals.list', { worktreeId }).data
  const agents = useListEverywhere('agents.list', {})
  const [chosen, choose] = useState(agent?.terminalId)
  const work = useWork()
  useInView(agent?.id)
  if (!all) return null
  const shell = all.findLast(({ kind }) => kind === 'shell')
  // Never another in the place of one that has closed, which would get the keys that were meant for that.
  const shown = chosen ? all.find(({ id }) => id === chosen) : shell
  async function openShell(): Promise<void> {
    const { id } = await call('terminals.open', { worktreeId })
    await fetchHost('terminals.list', { worktreeId })
    show(id)
  }
  function show(terminalId: string): void {
    choose(terminalId)
    // So that a reload does not put an agent's terminal in a shell's place.
    openPage('terminal', agents?.find((each) => each.terminalId === terminalId)?.id ?? worktreeId)
  }
  const options = all.map(({ id, kind, name }) => ({ value: id, label: kind === 'shell' ? 'Shell' : name }))
  return (
    <>
      {options.length > 0 && (
        <Segments
          label="Terminals"
          value={shown?.id}
          options={shell ? options : [...options, { value: '', label: 'New shell' }]}
          onChange={(id) => (id ? show(id) : work.start(openShell))}
        />
      )}
      <FailureNote className="m-3" failure={work.failure} />
      {shown ? (
        <Suspense>
          <Terminal key={shown.id} terminalId={shown.id} withKeys />
        </Suspense>
      ) : (
        <Empty icon={SquareTerminal} title={chosen ? 'That terminal has closed' : 'No shell is open here'}>
          <Button busy={work.busy} onClick={() => work.start(openShell)}>
            Open a shell
          </Button>
        </Empty>
      )}
    </>
  )
}

/** `part` is an agent, or else a worktree. */
export default function TerminalScreen({ part }: { part?: string }): ReactNode {
  const agents = useListEverywhere('agents.list', {})
  const agent = agents?.find(({ id }) => id === part)
  const { find, isKnown } = useEverywhere()
  const worktree = find(agent?.worktreeId ?? part)?.worktree
  return (
    <Screen title={worktree?.title ?? ''} subtitle="Terminal" parent="work">
      {worktree ? (
        <Terminals key={worktree.id} worktree={worktree} agent={agent} />
      ) : (
        isKnown && <Empty icon={SquareTerminal} title="That terminal has closed" />
      )}
    </Screen>
  )
}
