import { useState, type ReactNode } from 'react'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { DialogFrame, showDialog } from '../../ui/dialog.tsx'
import { CommentEditor, CommentNote } from './diff-notes.tsx'

const TITLE = 'Your comments for the agent'

function CommentsDialog({ worktreeId, close }: { worktreeId: string; close: () => void }): ReactNode {
  const comments = useHost('comments.list', { worktreeId }).data ?? []
  const [editedId, setEditedId] = useState<string | null>(null)
  return (
    <DialogFrame label={TITLE} wide>
      <h2 className="px-5 pt-4 pb-1.5 text-[15px] font-semibold">{TITLE}</h2>
      <div className="min-h-0 overflow-y-auto px-2">
        {comments.map((comment) =>
          comment.id === editedId ? (
            <CommentEditor
              key={comment.id}
              worktreeId={worktreeId}
              draft={comment}
              autoFocus
              onClose={() => setEditedId(null)}
            />
          ) : (
            <CommentNote
              key={comment.id}
              worktreeId={worktreeId}
              comment={comment}
              showsPlace
              onEdit={() => setEditedId(comment.id)}
            />
          ),
        )}
        {comments.length === 0 && <p className="px-3 py-1.5 text-muted">None is waiting to be sent.</p>}
      </div>
      <div className="flex justify-end px-5 pt-2 pb-4">
        <Button onClick={close}>Close</Button>
      </div>
    </DialogFrame>
  )
}

/** Every comment that waits, whether or not a diff still has its file. */
export function openComments(worktreeId: string): Promise<void> {
  return showDialog((close) => <CommentsDialog worktreeId={worktreeId} close={() => close()} />)
}
