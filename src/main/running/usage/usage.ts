// Usage is the sum of per-response records, so reading one twice changes nothing. It outlives agents and worktrees.
import type { Input } from '../../../shared/contract.ts'
import type { ModelUsage, UsageGroup, UsageSummary, UsageTotals } from '../../../shared/methods/usage.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { Signal } from '../../platform/system/index.ts'

/** `input` leaves out what was read from a cache. */
export type UsageRecord = { id: string; model: string } & Partial<Omit<UsageTotals, 'tokens'>>

type Source = Record<'agentId' | 'worktreeId' | 'projectId' | 'agent' | 'worktree' | 'project', string>
type Row = Source & ModelUsage
type Deps = Foundations & { worktrees: Worktrees; projects: Projects; labelOf: (name: string) => string }

function total(rows: UsageTotals[]): UsageTotals {
  const sum = (key: keyof UsageTotals): number => rows.reduce((amount, row) => amount + (row[key] ?? 0), 0)
  return {
    ...{
      input: sum('input'),
      output: sum('output'),
      cacheRead: sum('cacheRead'),
      cacheWrite: sum('cacheWrite'),
    },
    tokens: sum('tokens'),
    cost: rows.some(({ cost }) => cost !== null) ? sum('cost') : null,
  }
}

const mostFirst = (a: UsageTotals, b: UsageTotals): number => b.tokens - a.tokens

function byModel(rows: Row[]): ModelUsage[] {
  return [...Map.groupBy(rows, ({ model }) => model)]
    .map(([model, own]) => ({ model, ...total(own) }))
    .sort(mostFirst)
}

function grouped(rows: Row[], key: keyof Source, labelOf: (row: Row) => string): UsageGroup[] {
  return [...Map.groupBy(rows, (row) => row[key])]
    .map(([id, own]) => ({ id, label: own.map(labelOf).at(-1) ?? '', ...total(own), models: byModel(own) }))
    .sort(mostFirst)
}

export class Usage {
  readonly recorded = new Signal<void>()
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  record(
    agent: { id: string; name: string; worktreeId: string; projectId: string },
    records: UsageRecord[],
  ): void {
    const { store, worktrees, projects, events, labelOf, background } = this.deps
    const { id: agentId, worktreeId, projectId, name } = agent
    if (records.length === 0 || background.signal.aborted) return
    store.transaction(() => {
      const names = [
        labelOf(name),
        worktrees.exists(worktreeId) ? worktrees.get(worktreeId).title : worktreeId,
      ]
      const source = [agentId, worktreeId, projectId, ...names, projects.get(projectId).name]
      store.run('INSERT OR IGNORE INTO usageSources VALUES (?, ?, ?, ?, ?, ?)', ...source)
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
    const rows = this.deps.store.all<Row>(
      `SELECT usageSources.*, model, sum(input) AS input, sum(output) AS output, sum(cacheRead) AS cacheRead,
         sum(cacheWrite) AS cacheWrite, sum(input + output + cacheRead + cacheWrite) AS tokens, sum(cost) AS cost
       FROM usageSources JOIN usage USING (agentId)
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
}
