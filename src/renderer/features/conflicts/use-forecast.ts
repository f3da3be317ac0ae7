import { useQueries } from '@tanstack/react-query'
import { use } from 'react'
import { isReadOnly } from '../../../shared/members.ts'
import type { Clash, Forecast } from '../../../shared/methods/conflicts.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { hostQuery, useHost } from '../../host/queries.ts'
import { Covered } from '../../ui/covered.ts'
import { useMembers } from '../worktrees/index.ts'

/** One query serves all the worktrees of a project. */
export function useForecast(projectId: string): Forecast | undefined {
  return useHost('conflicts.forecast', { projectId, fresh: false }).data
}

function clashesOf(id: string, forecast: Forecast | undefined): Clash[] {
  return (forecast?.pairs ?? []).flatMap((clash) => {
    if (clash.aId === id) return [clash]
    return clash.bId === id ? [{ ...clash, a: clash.b, aId: id, b: clash.a, bId: clash.aId }] : []
  })
}

/** A worktree's clashes, each with it as `a`. */
export function useClashes({ projectId, id }: Worktree): Clash[] {
  return clashesOf(id, useForecast(projectId))
}

/** Those of every member of its task that may land. */
export function useTaskClashes(worktree: Worktree): { member: Worktree; clash: Clash }[] {
  const members = useMembers(worktree).filter((member) => !isReadOnly(member))
  const forecasts = useQueries({
    queries: members.map(({ projectId }) => hostQuery('conflicts.forecast', { projectId, fresh: false })),
    subscribed: !use(Covered),
  })
  return members.flatMap((member, index) =>
    clashesOf(member.id, forecasts[index]?.data).map((clash) => ({ member, clash })),
  )
}
