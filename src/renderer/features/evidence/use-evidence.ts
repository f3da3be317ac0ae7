import { useQuery } from '@tanstack/react-query'
import { use } from 'react'
import { byNeedOfJudgement } from '../../../shared/evidence.ts'
import { projectIdsOf } from '../../../shared/members.ts'
import type { Evidence } from '../../../shared/methods/evidence.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { call } from '../../host/client.ts'
import { machineOf } from '../../host/places.ts'
import { hostQueryOn, useListEverywhere } from '../../host/queries.ts'
import { Covered } from '../../ui/covered.ts'
import { withApproval } from '../approval/index.ts'
import { openPage } from '../navigation/index.ts'

/** One query serves every worktree, and each is drawn again only when its own part changes. */
export function useEvidence(worktreeId: string): Evidence | undefined {
  const select = (all: Evidence[]): Evidence | null =>
    all.find((each) => each.worktreeId === worktreeId) ?? null
  const query = hostQueryOn(machineOf({ worktreeId }), 'evidence.list', {})
  return useQuery({ ...query, select, subscribed: !use(Covered) }).data ?? undefined
}

/** In every project, those that need judgement first. Undefined until it is known. */
export function useToReview(): Evidence[] | undefined {
  return useListEverywhere('evidence.list', {})
    ?.filter(({ toReview }) => toReview)
    .sort(byNeedOfJudgement)
}

export function openReview(worktreeId: string): void {
  openPage('review', worktreeId)
}

export function runChecks(worktree: Worktree, { deep = false, again = false } = {}): Promise<void> {
  return withApproval(projectIdsOf(worktree), () =>
    call('evidence.start', { worktreeId: worktree.id, deep, again }),
  )
}
