import { isNews } from '../../../shared/kinds.ts'
import type { MonitorDeps, Summons } from './monitor.ts'
import type { AgentRow } from './rows.ts'
import type { Runs } from './runs.ts'

/** Keeps one item in the inbox for each agent whose terminal asks something, or whose work nobody has looked at. */
export function mirrorInInbox({ rows, runs, inbox, log }: MonitorDeps & { runs: Runs }): void {
  const shown = new Map<string, { key: string; withdraw: AbortController }>()

  function summonsOf(row: AgentRow): Summons | null {
    if (row.closed) return null
    const asked = runs.monitorOf(row)?.summons()
    if (asked || !row.unread) return asked ?? null
    return {
      ...(row.turn === 'failed'
        ? { kind: 'failed', title: 'Failed' }
        : { kind: 'finished', title: 'Finished' }),
      detail: row.message,
      choices: [{ id: 'seen', label: 'Mark as seen' }],
      answer: () => rows.update(row, { unread: false }),
    }
  }

  rows.changed.on((row) => {
    const summons = summonsOf(row)
    const key = JSON.stringify(summons)
    if (key === shown.get(row.id)?.key) return
    shown.get(row.id)?.withdraw.abort()
    shown.delete(row.id)
    if (!summons) return
    const { answer, ...prompt } = summons
    const withdraw = new AbortController()
    shown.set(row.id, { key, withdraw })
    // News has its own notice, as the turn ends; this also runs for old news when a host starts.
    const quiet = isNews(prompt)
    inbox
      .ask(
        {
          ...prompt,
          identity: quiet ? `${row.id} ${row.turns}` : undefined,
          quiet,
          agentId: row.id,
          worktreeId: row.worktreeId,
        },
        withdraw.signal,
      )
      .then(answer, () => {})
      .catch((error: unknown) => log('Answering an agent', error))
  })
}
