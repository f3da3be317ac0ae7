import { Eye, GitMerge, GitPullRequestArrow } from 'lucide-react'
import { useDeferredValue, useRef, type ReactNode } from 'react'
import type { Scope } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { useHost } from '../../host/queries.ts'
import { boardKey, useView } from '../../host/views.ts'
import { classes } from '../../ui/classes.ts'
import { Empty } from '../../ui/empty.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { dropFocus } from '../../ui/focus.ts'
import { onKeys } from '../../ui/keys.ts'
import { toast } from '../../ui/toast.ts'
import { useCommands } from '../commands/index.ts'
import { ChangeList } from './change-list.tsx'
import { DiffView } from './diff-view.tsx'
import { editFile } from './edit-file.ts'
import { discardFiles, setStaged, setViewed, undoLatestDiscard } from './review-actions.ts'
import { ReviewProgress } from './review-progress.tsx'

const NOTHING: Record<string, [title: string, hint: string]> = {
  all: ['No changes yet', 'Changes show here as they are made.'],
  uncommitted: ['Nothing to commit', 'Changes show here as they are made.'],
  turn: ['No turn has changed a file', 'What an agent changes after your next message shows here.'],
  unseen: [
    'Nothing new',
    'A file comes back here when it changes after you marked it viewed or sent comments.',
  ],
}

interface ChangesProps {
  worktree: Worktree
  scope: Scope
  merged: boolean
}

function NoChanges({ worktree, scope, merged }: ChangesProps): ReactNode {
  if (merged && (scope === 'all' || scope === 'uncommitted'))
    return (
      <Empty
        icon={GitMerge}
        title={`Merged into ${worktree.base}`}
        hint="The base holds all of this work, so the worktree can go."
      />
    )
  const [title, hint] = NOTHING[scope] ?? ['This commit changes no file', 'Choose another from the history.']
  const copied = worktree.preparation.steps.find(({ name, state }) => name === 'copy' && state === 'done')
  return (
    <Empty
      icon={GitPullRequestArrow}
      title={title}
      hint={
        <>
          {hint}
          {copied && scope === 'all' && (
            <span className="mt-3 block text-xs">Smart Copy: {copied.detail}</span>
          )}
        </>
      }
    />
  )
}

export function ChangesView(props: ChangesProps): ReactNode {
  const { worktree, scope } = props
  const worktreeId = worktree.id
  const { data: files = [], error, refetch, isPending } = useHost('review.changes', { worktreeId, scope })
  const [selected, select] = useView(boardKey(worktreeId, 'change'))
  const frame = useRef<HTMLDivElement>(null)
  const index = Math.max(
    0,
    files.findIndex(({ path }) => path === selected),
  )
  const file = files[index]
  // The list follows a held key at once, and the diff when it can.
  const shown = useDeferredValue(file)

  /** For when the row or the diff that has the focus is about to go. */
  const keepFocus = (): void => frame.current?.focus()
  function step(by: number): void {
    keepFocus()
    select(files[index + by]?.path ?? file?.path ?? '')
  }
  async function toggleViewed(): Promise<void> {
    if (!file) return
    if (!file.viewed) step(1)
    await setViewed(worktreeId, scope, [file], !file.viewed)
  }
  const enterDiff = (key: string): void => {
    const diff = frame.current?.querySelector<HTMLElement>('[data-diff]')
    diff?.focus()
    if (diff?.role === 'group') diff.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }))
  }
  function comment(): void {
    if (shown?.path === file?.path && frame.current?.querySelector('[data-diff][role=group]'))
      return enterDiff('c')
    dropFocus()
    toast('No line to comment on', 'This file’s lines are not shown.')
  }
  useCommands([
    file !== undefined && {
      id: 'review.focus',
      label: 'Review with the keyboard',
      detail: 'J K files · N P changes · C comment · V viewed',
      icon: Eye,
      run: () => setTimeout(() => step(0)),
    },
  ])

  if (error)
    return <FailureNote className="m-3" failure={error} actions={[{ label: 'Try again', run: refetch }]} />
  const keys = onKeys({
    j: () => step(1),
    k: () => step(-1),
    v: toggleViewed,
    n: () => enterDiff('n'),
    p: () => enterDiff('p'),
    c: comment,
    e: file && (() => editFile(worktreeId, scope, file)),
    s: file?.staged ? () => setStaged(worktreeId, [file], file.staged !== 'yes') : false,
    x() {
      keepFocus()
      return file?.staged && discardFiles(worktreeId, [file])
    },
    u: () => undoLatestDiscard(worktreeId),
  })
  return (
    <div
      ref={frame}
      data-changes
      tabIndex={-1}
      className={classes('flex flex-1 flex-col outline-none', file ? 'min-h-40' : 'min-h-0')}
      onKeyDown={keys}
      onWheel={() =>
        document.activeElement?.matches('[data-row]') &&
        frame.current?.contains(document.activeElement) &&
        keepFocus()
      }
    >
      {!isPending && <ReviewProgress worktreeId={worktreeId} files={files} />}
      {file ? (
        <ChangeList
          worktreeId={worktreeId}
          scope={scope}
          files={files}
          current={file.path}
          onSelect={select}
        />
      ) : (
        !isPending && <NoChanges {...props} />
      )}
      {file && shown && (
        <DiffView key={`${scope} ${shown.path}`} worktreeId={worktreeId} scope={scope} file={shown} />
      )}
    </div>
  )
}
