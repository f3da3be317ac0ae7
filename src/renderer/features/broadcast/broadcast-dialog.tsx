import { useState, type ReactNode } from 'react'
import { count } from '../../../shared/text.ts'
import { useHost } from '../../host/queries.ts'
import { readView, saveView, useView } from '../../host/views.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { toastAbout, useInView } from '../../ui/in-view.ts'
import { attempt } from '../../ui/toast.ts'
import { Checkbox } from '../../ui/toggles.tsx'
import { TaskInput } from '../task-field/index.ts'
import { forgetReceipts, sendToAll, summarise, useReceipts } from './broadcasts.ts'
import { Recipient } from './recipient.tsx'

function BroadcastDialog({ projectId }: { projectId: string }): ReactNode {
  const key = `broadcast:${projectId}`
  const [text, setText] = useView(key)
  const [ticked, setTicked] = useState<string[]>([])
  const groups = useHost('groups.list', { projectId }).data
  // A group gives its own agents their turns.
  const agents =
    useHost('agents.list', { projectId }).data?.filter(({ id }) =>
      groups?.every(({ agentIds }) => !agentIds.includes(id)),
    ) ?? []
  const chosen = agents.filter(({ id }) => ticked.includes(id))
  const hasSent = useReceipts((all) => agents.some(({ id }) => all[id]))
  const canSend = chosen.length > 0 && text.trim() !== ''
  useInView(key)

  async function send(): Promise<void> {
    setTicked([])
    const receipts = await sendToAll(chosen, text)
    const missed = receipts.filter(({ error }) => error)
    // Whoever did not get it stays ticked, and the text stays, so that Enter tries again.
    setTicked((now) => [...now, ...missed.flatMap(({ agentId }) => agentId ?? [])])
    if (missed.length === 0 && readView(key) === text) saveView(key, undefined)
    toastAbout(
      key,
      summarise(receipts),
      undefined,
      { label: 'Show', run: () => show(projectId) },
      missed.length > 0,
    )
  }

  return (
    <Dialog
      wide
      title="Message several agents"
      leave={hasSent ? 'Close' : 'Cancel'}
      onSubmit={() => canSend && attempt(send)}
      actions={
        <Button type="submit" variant="primary" disabled={!canSend}>
          {chosen.length > 0 ? `Send to ${count(chosen.length, 'agent')}` : 'Send'}
        </Button>
      }
    >
      <TaskInput autoFocus label="Message" projectId={projectId} value={text} onChange={setText} />
      {agents.length === 0 ? (
        <p className="text-muted">This project has no agent outside a group. Start one with New worktree.</p>
      ) : (
        <div className="rounded-lg border border-line">
          <div className="flex px-3 py-2 text-muted">
            <Checkbox
              label="All agents"
              checked={chosen.length === agents.length}
              mixed={chosen.length > 0 && chosen.length < agents.length}
              onChange={(all) => setTicked(all ? agents.map(({ id }) => id) : [])}
            />
          </div>
          <ul aria-label="Agents">
            {agents.map((agent) => (
              <Recipient
                key={agent.id}
                agent={agent}
                ticked={ticked.includes(agent.id)}
                onTick={(on) =>
                  setTicked(on ? [...ticked, agent.id] : ticked.filter((id) => id !== agent.id))
                }
              />
            ))}
          </ul>
        </div>
      )}
    </Dialog>
  )
}

function show(projectId: string): Promise<unknown> {
  return showDialog(() => <BroadcastDialog projectId={projectId} />)
}

/** For a new message: what became of the last one would be taken for news of this one. */
export function openBroadcast(projectId: string): Promise<unknown> {
  forgetReceipts()
  return show(projectId)
}
