import type { Clash, Forecast } from '../../../shared/methods/conflicts.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { useHost } from '../../host/queries.ts'

/** One query serves all the worktrees of a project. */
export function useForecast(projectId: string): Forecast | undefined {
  return useHost('conflicts.forecast', { projectId, fresh: false }).data
}

/** A worktree's clashes, each with it as `a`. */
export function useClashes({ projectId, id }: Worktree): Clash[] {
  return (useForecast(projectId)?.pairs ?? []).flatMap((clash) =>
    clash.aId === id
      ? [clash]
      : clash.bId === id
        ? [{ ...clash, a: clash.b, aId: id, b: clash.a, bId: clash.aId }]
        : [],
  )
}
