import { GitMerge, GitPullRequestArrow, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Scope } from '../../../shared/methods/review.ts'
import type { CardKind, CardProps } from '../../board/card.ts'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { boardKey, useView } from '../../host/views.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Select } from '../../ui/select.tsx'
import { useSummary } from '../../worktrees/use-worktrees.ts'
import { CardFooter } from '../card-footer.tsx'
import { ChangeList } from './change-list.tsx'
import { CommitBox } from './commit-box.tsx'
import { DiffView } from './diff-view.tsx'
import { PrimaryAction } from './primary-action.tsx'
import { useFinish } from './use-finish.ts'

const SCOPES: { value: Scope; label: string }[] = [
  { value: 'all', label: 'All changes' },
  { value: 'uncommitted', label: 'Uncommitted' },
]

function Changes({ worktree, scope, merged }: CardProps & { scope: Scope; merged: boolean }): ReactNode {
  const worktreeId = worktree.id
  const { data: files, error, refetch } = useHost('review.changes', { worktreeId, scope })
  const [selected, select] = useView(boardKey(worktreeId, 'change'))
  if (error || !files)
    return <FailureNote className="m-3" failure={error} actions={[{ label: 'Try again', run: refetch }]} />
  const copied = worktree.preparation.steps.find(({ name, state }) => name === 'copy' && state === 'done')
  const file = files.find(({ path }) => path === selected) ?? files[0]
  if (!file && merged)
    return (
      <Empty
        icon={GitMerge}
        title={`Merged into ${worktree.base}`}
        hint="The base holds all of this work, so the worktree can go."
      />
    )
  if (!file)
    return (
      <Empty
        icon={GitPullRequestArrow}
        title={scope === 'all' ? 'No changes yet' : 'Nothing to commit'}
        hint={
          <>
            Changes show here as they are made.
            {copied && <span className="mt-3 block text-xs">Smart Copy: {copied.detail}</span>}
          </>
        }
      />
    )
  return (
    <>
      <ChangeList worktreeId={worktreeId} files={files} current={file.path} onSelect={select} />
      <DiffView key={file.path} worktreeId={worktreeId} scope={scope} file={file} />
    </>
  )
}

function Body({ worktree }: CardProps): ReactNode {
  const { id: worktreeId, base } = worktree
  const summary = useSummary(worktree)
  const finish = useFinish(worktree, summary)
  const [savedScope, setScope] = useView(boardKey(worktreeId, 'scope'))
  const scope =
    SCOPES.find(({ value }) => value === savedScope)?.value ?? (worktree.isMain ? 'uncommitted' : 'all')
  const dirty = Boolean(summary?.uncommitted)
  return (
    <>
      <div
        className={`flex shrink-0 flex-wrap items-center justify-between gap-2 px-3 py-2 ${dirty ? '' : 'border-b border-line'}`}
      >
        <Select label="Changes to show" value={scope} options={SCOPES} onChange={setScope} />
        <PrimaryAction finish={finish} />
      </div>
      {dirty && <CommitBox worktreeId={worktreeId} finish={finish} />}
      <FailureNote
        className="m-3"
        failure={finish.work.failure}
        actions={finish.remedies}
        onDismiss={finish.work.dismiss}
      />
      <Changes worktree={worktree} scope={scope} merged={!worktree.isMain && Boolean(summary?.merged)} />
      {summary?.baseDiverged && (
        <CardFooter
          status={{ icon: TriangleAlert, tone: 'attention', word: `${base} and its remote have diverged` }}
        >
          <Button
            variant="link"
            onClick={() => finish.work.start(() => call('merge.reconcileBase', { worktreeId }))}
          >
            Reconcile
          </Button>
        </CardFooter>
      )}
    </>
  )
}

function Note({ worktree }: CardProps): ReactNode {
  const summary = useSummary(worktree)
  if (!summary || worktree.branch === worktree.base) return null
  if (summary.merged) return `Merged into ${worktree.base}`
  return `${summary.ahead} ahead · ${summary.behind > 0 ? `${summary.behind} behind` : 'up to date'}`
}

export const gitCard: CardKind = {
  title: 'Git',
  icon: GitPullRequestArrow,
  Body,
  Note,
  listed: true,
  needsFiles: true,
  placement: { stackWith: ['files'], direction: 'right' },
}
