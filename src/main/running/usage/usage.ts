// Usage is the sum of per-response records, so reading one twice changes nothing. It outlives agents and worktrees.
import type { Input } from '../../../shared/contract.ts'
import { sumAmounts } from '../../../shared/cost.ts'
import type { ModelUsage, UsageGroup, UsageSummary, UsageTotals } from '../../../shared/methods/usage.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { Signal } from '../../platform/system/index.ts'

/** `input` leaves out what was read from a cache. */
export type UsageRecord = { id: string; model: string } & Partial<
  Omit<UsageTotals, 'tokens' | 'costLeavesOut'>
>

type Source = Record<'agentId' | 'worktreeId' | 'projectId' | 'agent' | 'worktree' | 'project', string>
/** An agent's use of one model. One that has worked and reported nothing has a row with no model. */
type Row = Source & Omit<UsageTotals, 'costLeavesOut'> & { model: string | null; unpriced: number }
type Worker = { id: string; name: string; worktreeId: string; projectId: string }
type Deps = Foundations & { worktrees: Worktrees; projects: Projects; labelOf: (name: string) => string }

function total(rows: Row[]): UsageTotals {
  return {
    ...sumAmounts(rows),
    costLeavesOut: [...new Set(rows.filter(({ unpriced }) => unpriced).map(({ agent }) => agent))].sort(),
  }
}

const mostFirst = (a: UsageTotals, b: UsageTotals): number => b.tokens - a.tokens

function byModel(rows: Row[]): ModelUsage[] {
  return [...Map.groupBy(rows, ({ model }) => model)]
    .flatMap(([model, own]) => (model === null ? [] : { model, ...total(own) }))
    .sort(mostFirst)
}

function grouped(rows: Row[], key: keyof Source, labelOf: (row: Row) => string): UsageGroup[] {
  return [...Map.groupBy(rows, (row) => row[key])]
    .map(([id, own]) => ({ id, label: own.map(labelOf).at(-1) ?? '', ...total(own), models: byModel(own) }))
    .filter(({ models }) => models.length > 0)
    .sort(mostFirst)
}

export class Usage {
  readonly recorded = new Signal<void>()
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** For an agent that begins to work. If it never reports anything, totals say that they leave it out. */
  expectFrom(agent: Worker): void {
    const { projectId, worktreeId } = agent
    if (this.deps.store.get('SELECT 1 FROM usageSources WHERE agentId = ?', agent.id)) return
    this.addSource(agent)
    this.deps.events.changed('usage', { projectId, worktreeId })
  }

  record(agent: Worker, records: UsageRecord[]): void {
    const { store, events, background } = this.deps
    const { id: agentId, worktreeId, projectId, name } = agent
    if (records.length === 0 || background.signal.aborted) return
    store.transaction(() => {
      this.addSource(agent)
      for (const {
        id,
        model,
        input = 0,
        output = 0,
        cacheRead = 0,
        cacheWrite = 0,
        cost = null,
      } of records) {
        const tokens = [input, output, cacheRead, cacheWrite].map(Math.round)
        store.run(
          'REPLACE INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
          `${name}:${id}`,
          agentId,
          model,
          ...tokens,
          cost,
        )
      }
    })
    events.changed('usage', { projectId, worktreeId })
    this.recorded.emit()
  }

  summary({ projectId, worktreeId, agentIds }: Input<'usage.summary'>): UsageSummary {
    // A cost covers the records before it, so an agent's is complete only if its last record has one.
    const rows = this.deps.store.all<Row>(
      `SELECT usageSources.*, model, sum(input) AS input, sum(output) AS output, sum(cacheRead) AS cacheRead,
         sum(cacheWrite) AS cacheWrite, sum(input + output + cacheRead + cacheWrite) AS tokens, sum(cost) AS cost,
         (SELECT cost FROM usage AS last WHERE last.rowid =
           (SELECT max(rowid) FROM usage AS own WHERE own.agentId = usageSources.agentId)) IS NULL AS unpriced
       FROM usageSources LEFT JOIN usage USING (agentId)
       WHERE projectId = coalesce(?1, projectId) AND worktreeId = coalesce(?2, worktreeId)
         AND (?3 IS NULL OR agentId IN (SELECT value FROM json_each(?3)))
       GROUP BY agentId, model`,
      projectId ?? null,
      worktreeId ?? null,
      agentIds ? JSON.stringify(agentIds) : null,
    )
    return {
      total: total(rows),
      models: byModel(rows),
      projects: grouped(rows, 'projectId', ({ project }) => project),
      worktrees: grouped(rows, 'worktreeId', ({ worktree }) => worktree),
      agents: grouped(rows, 'agentId', ({ agent, worktree }) => `${agent} in ${worktree}`),
    }
  }

  private addSource({ id, name, worktreeId, projectId }: Worker): void {
    const { store, worktrees, projects, labelOf } = this.deps
    const worktree = worktrees.exists(worktreeId) ? worktrees.get(worktreeId).title : worktreeId
    const source = [id, worktreeId, projectId, labelOf(name), worktree, projects.get(projectId).name]
    store.run('INSERT OR IGNORE INTO usageSources VALUES (?, ?, ?, ?, ?, ?)', ...source)
  }
}
