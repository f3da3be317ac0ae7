import type { ReactNode } from 'react'
import { describeCommit } from '../../../shared/uncommitted.ts'
import { attempt } from '../../ui/toast.ts'
import { Checkbox } from '../../ui/toggles.tsx'
import { runCommand } from '../commands/index.ts'
import { setStaged } from './review-actions.ts'
import type { Finish } from './use-finish.ts'

interface CommitBoxProps {
  worktreeId: string
  finish: Pick<Finish, 'uncommitted' | 'message' | 'setMessage' | 'defaultMessage'>
  /** What is committed, where that is more than this worktree's files. */
  what?: string
}

export function CommitBox({ worktreeId, finish, what }: CommitBoxProps): ReactNode {
  const files = finish.uncommitted
  const staged = files.filter((file) => file.staged !== 'no').length
  const all = files.length > 0 && files.every((file) => file.staged === 'yes')
  return (
    <div className="flex shrink-0 flex-col gap-2 border-b border-line px-3 pb-2">
      <textarea
        aria-label="Commit message"
        placeholder={finish.defaultMessage || 'Commit message'}
        className="input field-sizing-content max-h-28 resize-none"
        value={finish.message}
        onChange={(event) => finish.setMessage(event.target.value)}
        onKeyDown={({ key, ctrlKey, metaKey }) =>
          key === 'Enter' && (ctrlKey || metaKey) && runCommand('git.commit')
        }
      />
      <div className="flex items-center justify-between gap-2 text-xs text-muted">
        {files.length > 0 && (
          <Checkbox
            label="Stage all"
            checked={all}
            mixed={staged > 0 && !all}
            onChange={(on) => attempt(() => setStaged(worktreeId, files, on))}
          />
        )}
        <span className="ml-auto min-w-0 text-right">Commits {what ?? describeCommit(files)}</span>
      </div>
    </div>
  )
}
