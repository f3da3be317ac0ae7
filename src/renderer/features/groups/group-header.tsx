import { ChevronDown, Ellipsis, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Group } from '../../../shared/methods/groups.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count, firstLine } from '../../../shared/text.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Menu } from '../../ui/menu.tsx'
import { StatusBadge } from '../../ui/status.tsx'
import { attempt } from '../../ui/toast.ts'
import { useCommands } from '../commands/index.ts'
import { openPage } from '../navigation/index.ts'
import { formatTokens } from '../usage/index.ts'
import { groupActions } from './group-actions.ts'
import { newGroupCommands } from './new-group-dialog.tsx'
import { describeProgress, GROUP_STATUS } from './status.ts'

interface GroupHeaderProps {
  group: Group
  /** All of the project's, newest first. */
  groups: Group[]
  checkout: Worktree
  tokens: number
  tabs: ReactNode
}

export function GroupHeader({ group, groups, checkout, tokens, tabs }: GroupHeaderProps): ReactNode {
  const actions = groupActions(group, checkout)
  const switches = groups.map((each) => ({
    id: `group.open.${each.id}`,
    label: firstLine(each.goal),
    detail: 'Group',
    icon: GROUP_STATUS[each.state].icon,
    note: [GROUP_STATUS[each.state].word, describeProgress(each)].filter(Boolean).join(' · '),
    run: () => openPage('groups', each.id),
  }))
  useCommands([...actions, ...switches])
  const othersWait = groups.some(
    ({ id, state, lanes }) =>
      id !== group.id &&
      (GROUP_STATUS[state].tone === 'attention' || lanes.some(({ needsUser }) => needsUser)),
  )
  const spent = `${formatTokens(tokens)}${group.budget ? ` of ${formatTokens(group.budget)}` : ''} tokens`
  return (
    <div className="shrink-0 rounded-card border border-line bg-card px-3 pt-2">
      <div className="flex h-8 items-center gap-2">
        <h1 title={group.goal} className="truncate text-[15px] font-semibold">
          {firstLine(group.goal)}
        </h1>
        <StatusBadge status={GROUP_STATUS[group.state]} />
        <span className="flex-1" />
        {actions.map(
          ({ id, shown, icon, label, run }) =>
            shown && (
              <Button key={id} variant={shown} icon={icon} onClick={() => attempt(run)}>
                {label}
              </Button>
            ),
        )}
        <Menu
          trigger={<IconButton icon={Ellipsis} label="Group actions" />}
          items={actions.filter(({ shown }) => !shown)}
        />
        <span className="mr-1 h-5 border-l border-line" />
        {groups.length > 1 && (
          <Menu
            trigger={
              <Button>
                {count(groups.length, 'group')}
                {othersWait && <span className="text-xs text-attention">· another needs you</span>}
                <ChevronDown className="text-muted" />
              </Button>
            }
            items={switches}
          />
        )}
        <Menu trigger={<Button icon={Plus}>New group</Button>} items={newGroupCommands(group.projectId)} />
      </div>
      <div className="flex items-end gap-4">
        {tabs}
        <p className="min-w-0 flex-1 py-1.5 text-right text-xs text-muted wrap-anywhere select-text">
          {[group.note, ...group.warnings, `Onto ${group.base}`, (group.budget || tokens) && spent]
            .filter(Boolean)
            .join(' · ')}
        </p>
      </div>
    </div>
  )
}
