import { Ellipsis, FolderGit2, FolderX, Hourglass, Lock } from 'lucide-react'
import type { ReactNode } from 'react'
import { stateOfMember } from '../../../shared/members.ts'
import type { Member, Worktree } from '../../../shared/methods/worktrees.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { classes } from '../../ui/classes.ts'
import { Empty } from '../../ui/empty.tsx'
import { Menu } from '../../ui/menu.tsx'
import { attempt } from '../../ui/toast.ts'
import type { Command } from '../commands/index.ts'
import { showMember } from '../navigation/index.ts'
import { hasFiles, useMembers, useShownMember } from '../worktrees/index.ts'
import { addRepositoryAction, memberActions } from './actions.ts'

function Tab({
  member,
  isShown,
  note,
  onShow,
}: {
  member: Member
  isShown: boolean
  note: ReactNode
  onShow: () => void
}): ReactNode {
  const { name, path, state, readOnly } = member
  return (
    <button
      type="button"
      aria-pressed={isShown}
      title={path}
      className={classes(
        'flex h-6.5 shrink-0 items-center gap-1.5 rounded-md border px-2 phone:h-9',
        isShown ? 'border-line bg-raised font-medium' : 'border-transparent text-muted hover:text-text',
      )}
      onClick={onShow}
    >
      {state === 'missing' ? <FolderX className="text-failed" /> : readOnly ? <Lock /> : <FolderGit2 />}
      <span className="max-w-36 truncate">{name}</span>
      {stateOfMember(member) && <span className="text-xs font-normal">{stateOfMember(member)}</span>}
      {state !== 'missing' && note}
    </button>
  )
}

/** Chooses which repository of a task the view below shows. They stand in the order in which they land. */
export function RepositoryTabs({
  worktree,
  noteOf,
}: {
  worktree: Worktree
  noteOf?: (member: Worktree) => ReactNode
}): ReactNode {
  const members = useMembers(worktree)
  const { member: shown } = useShownMember(worktree)
  const actions = shown ? memberActions(worktree, shown) : []
  if (!shown) return null
  return (
    <div className="flex shrink-0 items-center gap-1 border-b border-line py-1 pr-1.5 pl-2">
      <div
        role="group"
        aria-label="Repositories"
        className="flex min-w-0 flex-1 flex-wrap items-center gap-1"
      >
        {worktree.members?.map((member) => {
          const its = members.find(({ id }) => id === member.worktreeId)
          return (
            <Tab
              key={member.worktreeId}
              member={member}
              isShown={member.worktreeId === shown.worktreeId}
              note={its && hasFiles(its) && noteOf?.(its)}
              onShow={() => showMember(worktree.id, member.worktreeId)}
            />
          )
        })}
      </div>
      <Menu
        trigger={<IconButton icon={Ellipsis} label="Repository actions" />}
        items={[addRepositoryAction(worktree), ...actions]}
      />
    </div>
  )
}

/** For the palette. */
export function useMemberCommands(worktree: Worktree): (Command | false)[] {
  const { member: shown } = useShownMember(worktree)
  const showing = (worktree.members ?? []).map(({ worktreeId, name }) => ({
    id: `members.show.${name}`,
    label: `Show the repository ${name}`,
    icon: FolderGit2,
    run: () => showMember(worktree.id, worktreeId),
  }))
  return [...showing, ...(shown ? memberActions(worktree, shown) : [])]
}

/** In the place of a member that has no files to show. */
export function AbsentMember({
  worktree,
  member,
}: {
  worktree: Worktree
  member: Member | undefined
}): ReactNode {
  if (member?.state !== 'missing')
    return <Empty icon={Hourglass} title={`${member?.name ?? 'It'} is being checked out`} />
  const takeOut = memberActions(worktree, member).find((action) => action && action.id === 'members.remove')
  return (
    <Empty
      icon={FolderX}
      title={`${member.name} is missing`}
      hint={`Its folder, ${member.path}, or its repository is gone. The rest of the task goes on without it.`}
    >
      {takeOut && <Button onClick={() => attempt(takeOut.run)}>{takeOut.label}</Button>}
    </Empty>
  )
}
