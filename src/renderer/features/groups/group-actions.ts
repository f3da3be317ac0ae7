import { CircleStop, Gauge, ListTodo, Play, Trash2 } from 'lucide-react'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Group } from '../../../shared/methods/groups.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { firstLine, listSome } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { askText } from '../../ui/ask-text.tsx'
import { ask } from '../../ui/dialog.tsx'
import { toast } from '../../ui/toast.ts'
import type { Command } from '../commands/index.ts'
import { openPage } from '../navigation/index.ts'
import { decidePlan } from './group-plan.tsx'

export function toBudget(text: string): number | undefined {
  const [, digits, unit = ''] = /^([\d.]+)([km]?)$/.exec(text.toLowerCase().replace(/[\s,]/g, '')) ?? []
  if (!text.trim()) return undefined
  const tokens = Math.round(Number(digits) * ({ k: 1e3, m: 1e6 }[unit] ?? 1))
  if (!Number.isNaN(tokens)) return tokens
  throw new SpinneyError(
    'invalid-input',
    `“${firstLine(text, 40)}” is not a number of tokens.`,
    'Write one such as 500k or 2m, or leave it empty.',
  )
}

function setBudget({ id: groupId, budget }: Group): Promise<void> {
  return askText({
    title: 'Token budget',
    label: 'Tokens, such as 500k or 2m',
    action: 'Set',
    value: String(budget ?? ''),
    hint: 'The group stops once its agents have used this many, cache reads included. Leave it empty for no budget.',
    save: async (text) => call('groups.setBudget', { groupId, budget: toBudget(text) ?? null }),
  })
}

async function clean({ id: groupId }: Group): Promise<void> {
  const body =
    'It stops for good, and its worktrees go to the trash. Unmerged branches stay, and so do its plan and notes.'
  if (!(await ask('Clean up this group?', body, { 'Clean up': 'danger' }))) return
  const { keptBranches, keptWorktrees } = await call('groups.clean', { groupId })
  toast('Cleaned up', keptBranches.length > 0 ? `Kept ${listSome(keptBranches)}.` : undefined)
  for (const why of keptWorktrees) toast('A worktree stays', why)
}

/** Those with `shown` get a button; the rest are in the menu. */
export function groupActions(
  group: Group,
  checkout: Worktree,
): (Command & { shown?: 'primary' | 'plain' })[] {
  const { id: groupId, state, note } = group
  const hasPlan = state === 'proposed' || state === 'planned'
  const halted = state === 'paused' || state === 'stopped' || (state === 'failed' && note !== '')
  return [
    state === 'proposed' && {
      id: 'group.shelve',
      label: 'Leave it in the backlog',
      icon: ListTodo,
      shown: 'plain' as const,
      run: () => decidePlan('groups.shelve', group, checkout),
    },
    hasPlan && {
      id: 'group.approve',
      label: 'Run the plan',
      icon: Play,
      shown: 'primary' as const,
      run: () => decidePlan('groups.approve', group, checkout),
    },
    halted && {
      id: 'group.resume',
      label: 'Resume the group',
      icon: Play,
      shown: 'primary' as const,
      run: () => call('groups.resume', { groupId }),
    },
    ['planning', 'running', 'paused'].includes(state) && {
      id: 'group.stop',
      label: 'Stop the group',
      icon: CircleStop,
      shown: 'plain' as const,
      run: () => call('groups.stop', { groupId }),
    },
    {
      id: 'group.plan',
      label: 'Plan and notes',
      icon: ListTodo,
      run: () => openPage('backlog', group.threadId),
    },
    { id: 'group.budget', label: 'Set a token budget', icon: Gauge, run: () => setBudget(group) },
    {
      id: 'group.clean',
      label: 'Clean up',
      icon: Trash2,
      shown: state === 'done' ? ('plain' as const) : undefined,
      run: () => clean(group),
    },
  ].filter((action) => action !== false)
}
