// What sits between the lines of a diff.
import { Bot, Pencil, Trash2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { Discussion } from '../../../shared/methods/forge.ts'
import type { Comment, Hunk } from '../../../shared/methods/review.ts'
import { revealed } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { classes } from '../../ui/classes.ts'
import { FailureNote } from '../../ui/failure-note.tsx'
import { attempt } from '../../ui/toast.ts'
import { Checkbox } from '../../ui/toggles.tsx'
import { useWork } from '../../ui/use-work.ts'
import { sendToAgent } from '../agents/index.ts'
import { DiscussionNote } from '../forge/index.ts'
import { discardHunk, toggleHunk } from './review-actions.ts'

const NOTE = 'mx-3 my-1.5 font-sans text-[13px] leading-normal whitespace-normal text-text'

export type Draft = Omit<Comment, 'id'> & { id?: string }

interface EditorProps {
  worktreeId: string
  draft: Draft
  autoFocus?: boolean
  onChange?: (text: string) => void
  onClose: () => void
}

export function CommentEditor({ worktreeId, draft, autoFocus, onChange, onClose }: EditorProps): ReactNode {
  const [text, setText] = useState(draft.text)
  const work = useWork()
  const save = (): void => {
    if (text.trim()) work.start(() => call('comments.save', { worktreeId, ...draft, text }).then(onClose))
  }
  return (
    <div className={`${NOTE} flex flex-col gap-1.5`}>
      <textarea
        data-comment
        aria-label={`Comment on line ${draft.line}`}
        autoFocus={autoFocus}
        placeholder="What should the agent change here?"
        className="input field-sizing-content max-h-40 resize-none"
        value={text}
        onChange={({ target }) => {
          setText(target.value)
          onChange?.(target.value)
        }}
        onKeyDown={(event) => {
          if (event.key === 'Escape') {
            event.stopPropagation()
            onClose()
          }
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
          event.preventDefault()
          save()
        }}
      />
      <FailureNote failure={work.failure} />
      <div className="flex justify-end gap-3">
        <Button variant="link" onClick={onClose}>
          Cancel
        </Button>
        <Button variant="link" disabled={!text.trim()} onClick={save}>
          {draft.id ? 'Save comment' : 'Add comment'}
        </Button>
      </div>
    </div>
  )
}

export function CommentNote({
  worktreeId,
  comment,
  showsPlace,
  onEdit,
}: {
  worktreeId: string
  comment: Comment
  /** Away from its line, it says where it was made. */
  showsPlace: boolean
  onEdit: () => void
}): ReactNode {
  const { id, model, suggested } = comment
  const drop = (): void => attempt(() => call('comments.remove', { worktreeId, id }))
  const send = (): Promise<void> =>
    sendToAgent(worktreeId, 'the finding', () => call('comments.send', { worktreeId, ids: [id] }))
  return (
    <div
      className={classes(
        NOTE,
        'flex rounded-lg border border-line bg-raised py-0.5 pr-1 pl-2.5',
        suggested && 'border-dashed',
      )}
    >
      <div className="min-w-0 flex-1 py-0.5">
        {showsPlace && (
          <p className="truncate text-xs text-muted">
            On {comment.path}:{comment.line} · <code className="font-mono">{comment.code}</code>
          </p>
        )}
        {model && (
          <p className="flex items-center gap-1.5 text-xs text-muted">
            <Bot className="size-3" />
            <span className="truncate">By a model · {model}</span>
          </p>
        )}
        <p className="whitespace-pre-wrap wrap-anywhere">{model ? revealed(comment.text) : comment.text}</p>
        {suggested && (
          <div className="mt-1 flex gap-3.5 pb-0.5">
            <Button
              variant="link"
              title="It then goes with your own comments"
              onClick={() => attempt(() => call('comments.keep', { worktreeId, id }))}
            >
              Keep
            </Button>
            <Button variant="link" onClick={drop}>
              Drop
            </Button>
            <Button variant="link" onClick={() => attempt(send)}>
              Send to agent
            </Button>
          </div>
        )}
      </div>
      <IconButton icon={Pencil} label="Edit comment" onClick={onEdit} />
      {!suggested && <IconButton icon={Trash2} label="Delete comment" onClick={drop} />}
    </div>
  )
}

export function ThreadNote({
  worktreeId,
  thread,
  showsPlace,
}: {
  worktreeId: string
  thread: Discussion
  showsPlace: boolean
}): ReactNode {
  return (
    <div className={`${NOTE} flex`}>
      <DiscussionNote worktreeId={worktreeId} discussion={thread} showsPlace={showsPlace} sendsItself />
    </div>
  )
}

export function HunkBar({
  worktreeId,
  path,
  hunk,
}: {
  worktreeId: string
  path: string
  hunk: Hunk
}): ReactNode {
  return (
    <div className="flex items-center justify-end gap-4 px-3 py-1 font-sans text-xs text-muted select-none">
      <Checkbox
        label="Stage hunk"
        checked={hunk.staged === 'yes'}
        mixed={hunk.staged === 'partly'}
        onChange={() => attempt(() => toggleHunk(worktreeId, path, hunk))}
      />
      <button
        type="button"
        className="hover:text-failed hover:underline"
        onClick={() => attempt(() => discardHunk(worktreeId, path, hunk))}
      >
        Discard hunk
      </button>
    </div>
  )
}
