import type { FocusEvent, ReactNode } from 'react'
import { hasCode, SpinneyError } from '../../../shared/errors.ts'
import type { Group } from '../../../shared/methods/groups.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { call } from '../../host/client.ts'
import { fetchHost, useHost } from '../../host/queries.ts'
import { enterTypedLines } from '../../ui/line-input.tsx'
import { attempt } from '../../ui/toast.ts'
import { savePlanDraft, ThreadView } from '../backlog/index.ts'

/** A double click decides once. */
const beingDecided = new Set<string>()

function saveEdit({ threadId: id, projectId }: Group, checkout: Worktree): Promise<void> {
  return savePlanDraft({ id, projectId }, checkout.id).catch((error: unknown) => {
    if (!hasCode(error, 'plan-changed')) throw error
    throw new SpinneyError(
      'plan-changed',
      'The plan has changed since you began your edit.',
      'Save or discard your edit first.',
    )
  })
}

/** Runs or shelves the plan as the screen shows it. */
export async function decidePlan(
  decision: 'groups.approve' | 'groups.shelve',
  group: Group,
  checkout: Worktree,
): Promise<void> {
  if (beingDecided.has(group.id)) return
  beingDecided.add(group.id)
  try {
    await saveEdit(group, checkout)
    await enterTypedLines()
    await call(decision, { groupId: group.id })
    await fetchHost('groups.list', { projectId: group.projectId })
  } finally {
    beingDecided.delete(group.id)
  }
}

export function GroupPlan({ group, checkout }: { group: Group; checkout: Worktree }): ReactNode {
  const thread = useHost('threads.list', { projectId: group.projectId }).data?.find(
    ({ id }) => id === group.threadId,
  )
  // The plan can also be run from the inbox, which knows of no edit.
  function saveOnLeaving({ currentTarget, relatedTarget }: FocusEvent): void {
    if (relatedTarget && !currentTarget.contains(relatedTarget)) attempt(() => saveEdit(group, checkout))
  }
  return (
    <div
      className="min-h-0 flex-1 overflow-y-auto rounded-card border border-line bg-card px-4 pt-1 pb-4"
      tabIndex={-1}
      onBlur={saveOnLeaving}
    >
      {thread && <ThreadView thread={thread} checkout={checkout} />}
    </div>
  )
}
