import { MessageSquare } from 'lucide-react'
import type { ReactNode } from 'react'
import { count, firstLine } from '../../../shared/text.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.ts'
import { useCommands } from '../commands/index.ts'
import { openDiscussions } from './discussions-dialog.tsx'
import { useDiscussions } from './use-forge.ts'

/** Under a pull request's state: the remark that matters most, and the way to all of them. */
export function DiscussionsLine({ worktreeId }: { worktreeId: string }): ReactNode {
  const discussions = useDiscussions(worktreeId)
  const run = (): Promise<void> => openDiscussions(worktreeId)
  useCommands([
    discussions.length > 0 && {
      id: 'forge.comments',
      label: 'Read the pull request’s comments',
      icon: MessageSquare,
      run,
    },
  ])
  if (discussions.length === 0) return null
  const open = discussions.filter(({ resolved }) => !resolved)
  const unresolved = open.filter(({ kind }) => kind === 'thread').length
  // A review can say "do not merge" without asking for changes, and the forge then calls it ready.
  const remark = (open.findLast(({ kind }) => kind === 'review') ?? open.at(-1))?.remarks.at(-1)
  const text = remark ? `${remark.author}: ${firstLine(remark.body)}` : 'All are settled'
  return (
    <div className="-mt-1 flex h-7 shrink-0 items-center gap-2 px-3 pb-1 text-xs">
      <MessageSquare className={unresolved > 0 ? 'text-attention' : 'text-muted'} />
      <span title={text} className="min-w-0 flex-1 truncate">
        {text}
      </span>
      <Button variant="link" onClick={() => attempt(run)}>
        {count(discussions.flatMap(({ remarks }) => remarks).length, 'comment')}
        {unresolved > 0 && `, ${unresolved} unresolved`}
      </Button>
    </div>
  )
}
