import type { ReactNode } from 'react'
import type { Discussion } from '../../../shared/methods/forge.ts'
import { call } from '../../host/client.ts'
import { Button } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { useWork } from '../../ui/use-work.ts'

interface ReplyBoxProps {
  worktreeId: string
  discussion: Discussion
  text: string
  takesFocus: boolean
  onChange: (text: string) => void
  onClose: () => void
}

export function ReplyBox({
  worktreeId,
  discussion,
  text,
  takesFocus,
  onChange,
  onClose,
}: ReplyBoxProps): ReactNode {
  const work = useWork()
  const post = (): void => {
    if (text.trim())
      work.start(() => call('forge.reply', { worktreeId, discussionId: discussion.id, text }).then(onClose))
  }
  return (
    <div className="flex flex-col gap-1.5">
      <textarea
        aria-label="Reply"
        placeholder={
          discussion.kind === 'thread'
            ? 'Reply on the pull request'
            : 'Reply in the pull request’s conversation'
        }
        autoFocus={takesFocus}
        readOnly={work.busy}
        maxLength={65_000}
        className="input field-sizing-content max-h-40 resize-none"
        value={text}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={(event) => {
          // Others read it at once, so Enter alone does not post it.
          if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) post()
          if (event.key !== 'Escape' || text) return
          event.stopPropagation()
          onClose()
        }}
      />
      <FailureNote failure={work.failure} />
      <div className="flex justify-end gap-3">
        <Button variant="link" disabled={work.busy} onClick={onClose}>
          Cancel
        </Button>
        <Button variant="link" busy={work.busy} disabled={!text.trim()} onClick={post}>
          Post reply
        </Button>
      </div>
    </div>
  )
}
