import { MessageSquare } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ChangedFile } from '../../../shared/methods/review.ts'
import { count } from '../../../shared/text.ts'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { useCommands } from '../commands/index.ts'
import { openComments } from './comments-dialog.tsx'

/** Above the file list: how much has been viewed, and the way to every comment that waits. */
export function ReviewProgress({
  worktreeId,
  files,
}: {
  worktreeId: string
  files: ChangedFile[]
}): ReactNode {
  const comments = useHost('comments.list', { worktreeId }).data ?? []
  const run = (): Promise<void> => openComments(worktreeId)
  useCommands([
    comments.length > 0 && { id: 'review.comments', label: 'Show my comments', icon: MessageSquare, run },
  ])
  if (files.length + comments.length === 0) return null
  const listed = new Set(files.map(({ path }) => path))
  const unlisted = comments.filter(({ path }) => !listed.has(path)).length
  const findings = comments.filter(({ suggested }) => suggested).length
  const counts = [
    comments.length > findings && count(comments.length - findings, 'unsent comment'),
    findings > 0 && `${count(findings, 'finding')} of a model`,
  ]
  const viewed = files.filter((file) => file.viewed).length
  return (
    <div className="flex h-6 shrink-0 items-center justify-between gap-3 px-3 text-xs text-muted">
      <span className="tabular-nums">
        {files.length > 0 &&
          `${viewed.toLocaleString('en-US')} of ${files.length.toLocaleString('en-US')} viewed`}
      </span>
      {comments.length > 0 && (
        <Button variant="link" onClick={() => void run()}>
          {counts.filter(Boolean).join(', ')}
          {unlisted > 0 && `, ${unlisted} on ${unlisted === 1 ? 'a file' : 'files'} not listed`}
        </Button>
      )}
    </div>
  )
}
