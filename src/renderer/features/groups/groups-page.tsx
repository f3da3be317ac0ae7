import { Workflow } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { PageBody } from '../../ui/field.tsx'
import { useCheckout, usePage } from '../navigation/index.ts'
import { GroupView } from './group-view.tsx'
import { newGroupCommands } from './new-group-dialog.tsx'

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
  return <GroupView key={group.id} group={group} groups={groups} checkout={checkout} />
}
