import { Equal } from 'lucide-react'
import { lazy, Suspense, type ReactNode } from 'react'
import type { ChangedFile, Scope } from '../../../shared/methods/review.ts'
import { useHost } from '../../host/queries.ts'
import { Empty } from '../../ui/empty.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { FilePreview } from '../files/file-preview.tsx'

const TextDiff = lazy(async () => ({ default: (await import('./text-diff.tsx')).TextDiff }))

export function DiffView({
  worktreeId,
  scope,
  file: { path, oldPath },
}: {
  worktreeId: string
  scope: Scope
  file: ChangedFile
}): ReactNode {
  const { data, error } = useHost('review.diff', { worktreeId, scope, path, oldPath })
  if (error || !data) return <FailureNote className="m-3" failure={error} />
  const { before, after } = data
  if ((before && before.kind !== 'text') || (after && after.kind !== 'text')) {
    return (
      <div className="flex min-h-0 flex-1 divide-x divide-line">
        {before && before.kind !== 'text' && <FilePreview content={before} label="Before" />}
        {after && after.kind !== 'text' && <FilePreview content={after} label="After" />}
      </div>
    )
  }
  const texts = { before: before?.text ?? '', after: after?.text ?? '' }
  if (texts.before === texts.after)
    return (
      <Empty
        icon={Equal}
        title="No line has changed"
        hint={before && after ? 'Only its name or mode differs.' : 'The file is empty.'}
      />
    )
  return (
    <Suspense>
      <TextDiff path={path} {...texts} />
    </Suspense>
  )
}
