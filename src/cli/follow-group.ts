import { messageOf } from '../shared/errors.ts'
import { isNews } from '../shared/kinds.ts'
import type { Group, Lane } from '../shared/methods/groups.ts'
import { firstLine } from '../shared/text.ts'
import type { Context } from './context.ts'
import { aimed, safe, styled, table, warn } from './format.ts'
import { describeItem } from './inbox-items.ts'
import { ask } from './prompt.ts'

const NEXT: Partial<Record<Group['state'], string>> = {
  proposed: 'Read the plan with `spinney task list`, then run it with `spinney group run`.',
  planned: 'Its tasks are in the backlog: `spinney task list`.',
  paused: 'Carry on with `spinney orchestrate resume`.',
  stopped: 'Carry on with `spinney orchestrate resume`; `spinney group budget` raises a spent budget.',
  waiting: 'Land a lane with `spinney lane land <branch>`, or all with `spinney group land`.',
  failed: 'See `spinney inbox`, or try `spinney lane retry <branch>`.',
}

const phaseOf = ({ phase, skipped }: Lane): string => (skipped ? 'skipped' : phase)

export function describeGroup({ id, goal, state, note, lanes }: Group): string {
  const rows = lanes.map((lane) => [
    lane.id,
    phaseOf(lane),
    lane.branch,
    lane.pullRequest && !lane.blocker ? `#${lane.pullRequest}` : lane.blocker,
  ])
  const heading = `${id}  ${styled('bold', safe(firstLine(goal, 80)))}  ${state}`
  const next = lanes.some(({ needsUser }) => needsUser)
    ? 'An agent waits for you: `spinney inbox`.'
    : NEXT[state]
  return [
    heading,
    safe(note),
    table(['Lane', 'Phase', 'Branch', 'Note'], rows),
    process.stdout.isTTY && next && aimed(next),
  ]
    .filter(Boolean)
    .join('\n')
}

/** Asks on the terminal what the group or its agents ask. False if nothing was answered. */
async function answerHere(context: Context, { id, agentIds }: Group): Promise<boolean> {
  const item = (await context.call('inbox.list', {})).find(
    (each) =>
      !isNews(each) &&
      each.choices.length > 0 &&
      (each.groupId === id || agentIds.includes(each.agentId ?? '')),
  )
  if (!item) return false
  process.stderr.write(`\n${describeItem(item)}\n`)
  const ids = item.choices.map((choice) => choice.id)
  for (;;) {
    const choice = await ask(`${safe(ids.join(', '))}, or Enter to leave it? `)
    if (!choice) return false
    if (!item.freeText && !ids.includes(choice)) continue
    await context
      .call('inbox.answer', { id: item.id, choice })
      .catch((error: unknown) => warn(messageOf(error)))
    return true
  }
}

/** Shows each lane's progress on standard error, until every lane has landed, failed or waits for the user. */
export async function followGroup(context: Context, { id: groupId, warnings }: Group): Promise<Group> {
  const told = new Map<string, string>()
  const tell = (key: string, line: string): void => {
    if (!context.json && told.get(key) !== line) process.stderr.write(`${safe(line)}\n`)
    told.set(key, line)
  }
  const onItem = ({ state, note, lanes }: Group): void => {
    if (state === 'planning' || note) tell('', note || 'Planning…')
    for (const lane of lanes)
      tell(lane.id, `${lane.id}: ${phaseOf(lane)}${lane.blocker && ` · ${lane.blocker}`}`)
  }
  for (const warning of warnings) warn(warning)
  for (;;) {
    const group = await context.call(
      'groups.wait',
      { groupId, untilQuestion: context.interactive },
      { onItem },
    )
    if (context.interactive && (await answerHere(context, group))) continue
    const failed = group.lanes.some(({ phase, skipped }) => phase === 'failed' && !skipped)
    if (failed || group.state === 'failed' || group.state === 'stopped') process.exitCode = 1
    return group
  }
}
