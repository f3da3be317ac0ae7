import { clockTime } from '../../../shared/clock-time.ts'
import { isNews } from '../../../shared/kinds.ts'
import { MARK_AS_SEEN } from '../inbox/index.ts'
import { ConversationMonitor } from './conversation-monitor.ts'
import type { MonitorDeps, Summons } from './monitor.ts'
import type { AgentRow } from './rows.ts'
import type { Runs } from './runs.ts'
import type { Stoppages } from './stoppages.ts'

type Deps = MonitorDeps & { runs: Runs; stoppages: Stoppages; labelOf: (name: string) => string }

/** A lane's stays until it works again, since the whole lane waits for that. */
function aboutLimit({ rows, runs, stoppages, labelOf }: Deps, row: AgentRow): Summons | null {
  const { resetsAt = null, resumes = false } = row.limit ?? {}
  const common = { detail: row.message, format: 'markdown', aside: true } as const
  if (resumes && resetsAt)
    return {
      ...common,
      kind: 'resuming',
      title: `Resumes at ${clockTime(resetsAt)}`,
      choices: [{ id: 'cancel', label: 'Do not resume' }],
      answer: () => stoppages.resumeAtReset(row, false),
    }
  if (!row.unread && !row.inLane) return null
  const monitor = runs.monitorOf(row)
  const byItself = monitor instanceof ConversationMonitor && monitor.waitsForReset
  return {
    ...common,
    kind: 'limit',
    title: `${labelOf(row.name)} has reached its usage limit`,
    note: byItself ? 'It says that it will go on by itself, if its program still runs by then.' : '',
    choices: [
      ...(resetsAt ? [{ id: 'resume-at-reset', label: `Resume at ${clockTime(resetsAt)}` }] : []),
      { id: 'resume', label: 'Try again now' },
      ...(row.inLane ? [] : [MARK_AS_SEEN]),
    ],
    answer(choice) {
      if (choice === 'resume') return stoppages.carryOn(row)
      return choice === 'seen' ? rows.update(row, { unread: false }) : stoppages.resumeAtReset(row, true)
    },
  }
}

function aboutOutcome({ rows, stoppages }: Deps, row: AgentRow): Summons {
  return {
    ...(row.turn === 'failed'
      ? { kind: 'failed', title: 'Failed' }
      : { kind: 'finished', title: 'Finished' }),
    detail: row.message,
    format: 'markdown',
    choices: [...(row.died ? [{ id: 'resume', label: 'Resume its work' }] : []), MARK_AS_SEEN],
    answer: (choice) => (choice === 'resume' ? stoppages.carryOn(row) : rows.update(row, { unread: false })),
  }
}

function summonsOf(deps: Deps, row: AgentRow): Summons | null {
  if (row.closed) return null
  const asked = deps.runs.monitorOf(row)?.summons()
  if (asked) return asked
  if (row.limit) return aboutLimit(deps, row)
  return row.unread ? aboutOutcome(deps, row) : null
}

/** Keeps one item in the inbox for each agent that asks something, cannot go on, or has work that nobody has looked at. */
export function mirrorInInbox(deps: Deps): void {
  const { rows, inbox } = deps
  const shown = new Map<string, { key: string; withdraw: AbortController }>()

  rows.changed.on((row) => {
    const summons = summonsOf(deps, row)
    const key = JSON.stringify(summons)
    if (key === shown.get(row.id)?.key) return
    shown.get(row.id)?.withdraw.abort()
    shown.delete(row.id)
    if (!summons) return
    const { answer, ...prompt } = summons
    const withdraw = new AbortController()
    shown.set(row.id, { key, withdraw })
    // A turn's end has its own notice; this also runs for old news when a host starts.
    const quiet = isNews(prompt) || prompt.kind === 'limit'
    inbox
      .ask(
        {
          ...prompt,
          identity: quiet ? `${row.id} ${row.turns}${row.limit ? prompt.kind : ''}` : undefined,
          quiet,
          ...(quiet && row.endedAt && { createdAt: row.endedAt }),
          act: answer,
          agentId: row.id,
          worktreeId: row.worktreeId,
        },
        withdraw.signal,
      )
      .catch(() => {})
  })
}
