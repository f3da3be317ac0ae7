import { sumAmounts } from '../../../shared/cost.ts'
import type { ModelUsage, UsageSummary, UsageTotals } from '../../../shared/methods/usage.ts'
import { HERE } from '../../host/places.ts'

const mostFirst = (a: UsageTotals, b: UsageTotals): number => b.tokens - a.tokens

function total(parts: UsageTotals[]): UsageTotals {
  return {
    ...sumAmounts(parts),
    costLeavesOut: [...new Set(parts.flatMap(({ costLeavesOut }) => costLeavesOut))].sort(),
  }
}

/** One summary of several machines. */
export function addUp(all: { machine: string; usage: UsageSummary }[]): UsageSummary {
  const byModel = Map.groupBy(
    all.flatMap(({ usage }) => usage.models),
    ({ model }) => model,
  )
  const groups = (by: 'projects' | 'worktrees' | 'agents'): UsageSummary['projects'] =>
    all
      .flatMap(({ machine, usage }) =>
        usage[by].map((group) =>
          machine === HERE ? group : { ...group, label: `${group.label} on ${machine}` },
        ),
      )
      .sort(mostFirst)
  return {
    total: total(all.map(({ usage }) => usage.total)),
    models: [...byModel].map(([model, parts]): ModelUsage => ({ model, ...total(parts) })).sort(mostFirst),
    projects: groups('projects'),
    worktrees: groups('worktrees'),
    agents: groups('agents'),
  }
}
