import { Bot, TriangleAlert } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { aboutMember, isReadOnly, memberName } from '../../../shared/members.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count, listSome } from '../../../shared/text.ts'
import { Button } from '../../ui/button.tsx'
import { CardFooter, reveal } from '../../ui/card-footer.tsx'
import { Badge } from '../../ui/status.tsx'
import { useCommands } from '../commands/index.ts'
import { useMembers } from '../worktrees/index.ts'
import { ClashView, tellAgents, TellButton } from './clash-view.tsx'
import { useClashes, useTaskClashes } from './use-forecast.ts'

export function ConflictBadge({ worktree }: { worktree: Worktree }): ReactNode {
  const clashes = useTaskClashes(worktree).map(({ clash }) => clash)
  return (
    clashes.length > 0 && (
      <Badge tone="attention" title={`Will conflict with ${listSome(clashes.map(({ b }) => b))}`}>
        <TriangleAlert className="size-3" />
        {count(clashes.length, 'conflict')}
      </Badge>
    )
  )
}

/** At the foot of the Git card, a line for each repository. */
export function ConflictNotice({ worktree }: { worktree: Worktree }): ReactNode {
  return useMembers(worktree)
    .filter((member) => !isReadOnly(member))
    .map((member) => <MemberConflicts key={member.id} worktree={member} />)
}

function MemberConflicts({ worktree }: { worktree: Worktree }): ReactNode {
  const clashes = useClashes(worktree)
  const [shown, setShown] = useState(false)
  useCommands([
    clashes.length > 0 && {
      id: `conflicts.show${memberName(worktree)}`,
      label: 'Show the coming conflicts',
      detail: memberName(worktree),
      icon: TriangleAlert,
      run: () => setShown(true),
    },
    ...clashes.map((clash) => ({
      id: `conflicts.tell.${clash.bId}`,
      label: `Warn of the conflict with ${clash.b}`,
      icon: Bot,
      run: () => tellAgents(clash),
    })),
  ])
  if (clashes.length === 0) return null
  const files = [...new Set(clashes.flatMap((clash) => clash.files))]
  const word = `Will conflict with ${listSome(
    clashes.map(({ b }) => b),
    2,
  )} in ${listSome(files, 2)}`
  return (
    <section aria-label="Coming conflicts" className="flex max-h-[50%] shrink-0 flex-col">
      <CardFooter status={{ icon: TriangleAlert, tone: 'attention', word: aboutMember(worktree, word) }}>
        <Button variant="link" aria-expanded={shown} onClick={() => setShown(!shown)}>
          {shown ? 'Hide' : 'Show'}
        </Button>
      </CardFooter>
      {shown && (
        <div ref={reveal} className="flex min-h-0 flex-col gap-3 overflow-y-auto px-3 pb-3">
          {clashes.map((clash) => (
            <div key={clash.bId} className="flex flex-col gap-2">
              <ClashView projectId={worktree.projectId} clash={clash} />
              <div className="self-end">
                <TellButton clash={clash} />
              </div>
            </div>
          ))}
        </div>
      )}
    </section>
  )
}
