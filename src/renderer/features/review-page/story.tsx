import { useLayoutEffect, useRef, useState, type ReactNode } from 'react'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { revealed } from '../../../shared/text.ts'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { classes } from '../../ui/classes.ts'
import { Markdown } from '../../ui/markdown.tsx'
import { useAgents } from '../agents/index.ts'

/** A long text shows its start, so that the evidence below it stays in view. */
function Passage({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const frame = useRef<HTMLDivElement>(null)
  const [isOpen, setOpen] = useState(false)
  const [isCut, setCut] = useState(false)
  useLayoutEffect(() => {
    const element = frame.current!
    const sizes = new ResizeObserver(() => setCut(element.scrollHeight > element.clientHeight))
    sizes.observe(element.firstElementChild!)
    return () => sizes.disconnect()
  }, [])
  return (
    <section aria-label={title} className="flex flex-col gap-1">
      <div className="flex items-center gap-3">
        <h3 className="min-w-0 flex-1 truncate text-xs font-medium text-muted">{title}</h3>
        {(isCut || isOpen) && (
          <Button variant="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {isOpen ? 'Less' : 'More'}
          </Button>
        )}
      </div>
      <div
        ref={frame}
        className={classes(!isOpen && 'max-h-19 overflow-hidden', isCut && !isOpen && 'mask-b-from-70%')}
      >
        <div>{children}</div>
      </div>
    </section>
  )
}

/** What was asked, and what the agent says that it did. */
export function Story({ worktree, agentId }: { worktree: Worktree; agentId: string | null }): ReactNode {
  const agent = useAgents(worktree)?.find(({ id }) => id === agentId)
  const message = useHost('agents.lastMessage', agentId ? { agentId } : null).data
  const task = worktree.task || agent?.topic
  if (!task && !message) return null
  const ending = agent?.turn === 'failed' ? 'failed with' : 'says'
  return (
    <div className="flex flex-col gap-2.5 border-b border-line px-3.5 py-2.5">
      {task && (
        <Passage title="Task">
          <p className="whitespace-pre-wrap wrap-anywhere select-text">{revealed(task)}</p>
        </Passage>
      )}
      {message && (
        <Passage title={`${agent?.label ?? 'The agent'} ${ending}`}>
          <Markdown text={message} />
        </Passage>
      )}
    </div>
  )
}
