import { Plus, Workflow } from 'lucide-react'
import type { ReactNode } from 'react'
import { firstLine } from '../../../shared/text.ts'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { PageBody } from '../../ui/field.tsx'
import { Menu } from '../../ui/menu.tsx'
import { SideList } from '../../ui/side-list.tsx'
import { StatusIcon } from '../../ui/status.tsx'
import { openPage, useCheckout, usePage } from '../navigation/index.ts'
import { GroupView } from './group-view.tsx'
import { newGroupCommands } from './new-group-dialog.tsx'
import { GROUP_STATUS } from './status.ts'

export function GroupsPage(): ReactNode {
  const checkout = useCheckout()
  const groups = useHost(
    'groups.list',
    checkout ? { projectId: checkout.projectId } : null,
  ).data?.toReversed()
  const wanted = usePage(({ part }) => part)
  if (!checkout) return <PageBody title="Groups" summary="Add a repository first." />
  if (!groups) return null
  const group = groups.find(({ id }) => id === wanted) ?? groups[0]
  const starts = newGroupCommands(checkout.projectId)
  if (!group)
    return (
      <div className="h-full rounded-card border border-line bg-card">
        <Empty
          icon={Workflow}
          title="Run a whole goal in parallel"
          hint="An agent plans it, each task gets its own worktree and agent, and Spinney checks every result before you land it."
        >
          {starts.map(({ id, label, icon, run }, index) => (
            <Button
              key={id}
              variant={index === 0 ? 'primary' : 'plain'}
              icon={icon}
              onClick={() => void run()}
            >
              {label}
            </Button>
          ))}
        </Empty>
      </div>
    )
  return (
    <div className="flex h-full gap-2">
      <SideList
        label="Groups"
        current={group.id}
        items={groups.map(({ id, goal, state, lanes }) => ({
          id,
          title: firstLine(goal),
          icon: <StatusIcon status={GROUP_STATUS[state]} />,
          note:
            lanes.length > 0 &&
            `${lanes.filter(({ phase }) => phase === 'landed').length}/${lanes.filter(({ skipped }) => !skipped).length}`,
        }))}
        onSelect={(id) => openPage('groups', id)}
      >
        <Menu
          trigger={
            <Button icon={Plus} className="mb-1">
              New group
            </Button>
          }
          items={starts}
        />
      </SideList>
      <GroupView key={group.id} group={group} checkout={checkout} />
    </div>
  )
}
