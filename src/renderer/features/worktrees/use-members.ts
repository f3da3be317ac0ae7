// A task's worktrees, as the window has them. For a task in one repository these ask for nothing more.
import { useQueries } from '@tanstack/react-query'
import { use } from 'react'
import type { Input, MethodName, Output } from '../../../shared/contract.ts'
import { ownMember, projectIdsOf } from '../../../shared/members.ts'
import type { ChangeSummary } from '../../../shared/methods/review.ts'
import type { SetupView } from '../../../shared/methods/setup.ts'
import type { Member, Worktree } from '../../../shared/methods/worktrees.ts'
import type { Placed } from '../../host/places.ts'
import { hostQuery } from '../../host/queries.ts'
import { useView } from '../../host/views.ts'
import { Covered } from '../../ui/covered.ts'
import { shownMemberKey } from '../navigation/index.ts'
import { hasFiles } from './use-worktrees.ts'

/** In the order in which they land. Those that are missing, or still on their way, are left out. */
export function useMembers(worktree: Worktree): Worktree[] {
  const others = worktree.members?.filter(({ state }) => state !== 'missing') ?? []
  const lists = useQueries({
    queries: others.map(({ projectId }) => hostQuery('worktrees.list', { projectId })),
    subscribed: !use(Covered),
  })
  if (!worktree.members) return [worktree]
  return others.flatMap(
    ({ worktreeId }, index) => lists[index]?.data?.find(({ id }) => id === worktreeId) ?? [],
  )
}

type OfWorktree = {
  [Name in MethodName]: { worktreeId: string } extends Input<Name> ? Name : never
}[MethodName]

/** One method's answer for each member that has its files. */
export function useOfEach<Name extends OfWorktree>(
  members: Worktree[],
  method: Name,
): { member: Worktree; data: Output<Name> | undefined }[] {
  const readable = members.filter(hasFiles)
  const results = useQueries({
    queries: readable.map(({ id }) => hostQuery(method, { worktreeId: id } as Input<Name> & Placed)),
    subscribed: !use(Covered),
  })
  return readable.map((member, index) => ({ member, data: results[index]?.data }))
}

function addUp(all: ChangeSummary[]): ChangeSummary {
  const sum = (key: 'ahead' | 'behind' | 'files' | 'added' | 'removed' | 'uncommitted'): number =>
    all.reduce((total, each) => total + each[key], 0)
  return {
    ...{ ahead: sum('ahead'), behind: sum('behind'), uncommitted: sum('uncommitted') },
    ...{ files: sum('files'), added: sum('added'), removed: sum('removed') },
    merged: all.some(({ merged }) => merged) && all.every(({ merged, ahead }) => merged || ahead === 0),
    baseDiverged: all.some(({ baseDiverged }) => baseDiverged),
    paused: all.find(({ paused }) => paused)?.paused ?? null,
  }
}

export function useTaskSummary(worktree: Worktree): ChangeSummary | undefined {
  const members = useMembers(worktree)
  const all = useOfEach(members, 'review.summary').map(({ data }) => data)
  if (!worktree.members) return all[0]
  const known = all.filter((each) => each !== undefined)
  const expected = worktree.members.filter(({ state }) => state !== 'missing').length
  return known.length > 0 && known.length === expected ? addUp(known) : undefined
}

/** The member whose preparation the task waits for: one that has failed, else one that is under way. */
export function useUnready(worktree: Worktree): Worktree | undefined {
  const members = useMembers(worktree)
  const inState = (state: string): Worktree | undefined =>
    members.find(({ preparation }) => preparation.state === state)
  return (
    inState('failed') ??
    inState('preparing') ??
    (worktree.preparation.state === 'ready' ? undefined : worktree)
  )
}

/** The member whose files a board's cards show. It may be missing, and then has no worktree to show. */
export function useShownMember(worktree: Worktree): {
  member: Member | undefined
  shown: Worktree | undefined
} {
  const members = useMembers(worktree)
  const [chosen] = useView(shownMemberKey(worktree.id))
  const member = worktree.members?.find(({ worktreeId }) => worktreeId === chosen) ?? ownMember(worktree)
  return { member, shown: member ? members.find(({ id }) => id === member.worktreeId) : worktree }
}

/** The line comments of its whole task that wait to be sent. */
export function useWaitingComments(worktree: Worktree): number {
  const lists = useOfEach(useMembers(worktree), 'comments.list')
  return lists.flatMap(({ data = [] }) => data).filter(({ suggested }) => !suggested).length
}

/** The setup of each project of its task, in the order in which they land. */
export function useSetups(
  worktree: Worktree,
): { projectId: string; setup: SetupView | undefined; isPending: boolean }[] {
  const projectIds = projectIdsOf(worktree)
  const results = useQueries({
    queries: projectIds.map((projectId) => hostQuery('setup.show', { projectId })),
    subscribed: !use(Covered),
  })
  return results.map(({ data, isPending }, index) => ({
    projectId: projectIds[index] ?? '',
    setup: data,
    isPending,
  }))
}

/** Undefined until it is known. */
export function useHasChecks(worktree: Worktree): boolean | undefined {
  const setups = useSetups(worktree)
  return setups.some(({ isPending }) => isPending)
    ? undefined
    : setups.some(({ setup }) => setup?.checks.length)
}
