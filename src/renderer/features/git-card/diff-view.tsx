import { Equal, FoldVertical } from 'lucide-react'
import { lazy, Suspense, useState, type ReactNode } from 'react'
import type { ChangedFile, Scope } from '../../../shared/methods/review.ts'
import { count } from '../../../shared/text.ts'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { FilePreview } from '../files-card/index.ts'

const TextDiff = lazy(async () => ({ default: (await import('./text-diff.tsx')).TextDiff }))

/** Past either, drawing the diff would hold up the window. */
const FOLD_FROM = { changedLines: 2000, chars: 500_000 }

interface DiffViewProps {
  worktreeId: string
  scope: Scope
  file: ChangedFile
}

export function DiffView({ worktreeId, scope, file }: DiffViewProps): ReactNode {
  const { path, oldPath, lockfile, added, removed } = file
  const [unfolded, setUnfolded] = useState(false)
  const foldedUnread = !unfolded && (lockfile || added + removed > FOLD_FROM.changedLines)
  const { data, error } = useHost('review.diff', foldedUnread ? null : { worktreeId, scope, path, oldPath })
  const long = [data?.before, data?.after].some(
    (side) => side?.kind === 'text' && side.text.length > FOLD_FROM.chars,
  )
  if (foldedUnread || (long && !unfolded))
    return (
      <Empty
        icon={FoldVertical}
        title={lockfile ? 'Lockfile' : 'Large file'}
        hint={`${count(added + removed, 'changed line')}, folded.`}
      >
        <Button data-diff onClick={() => setUnfolded(true)}>
          Show the changes
        </Button>
      </Empty>
    )
  if (error || !data) return <FailureNote className="m-3" failure={error} />
  const { before, after, hunks } = data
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
      <TextDiff worktreeId={worktreeId} path={path} hunks={hunks} {...texts} />
    </Suspense>
  )
}
