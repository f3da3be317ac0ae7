import { useQueries } from '@tanstack/react-query'
import { use, useEffect } from 'react'
import { toFailure } from '../../../shared/errors.ts'
import type { Discussion, ForgeStatus } from '../../../shared/methods/forge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { subscribeEverywhere } from '../../host/client.ts'
import { hostQuery, useHost } from '../../host/queries.ts'
import { Covered } from '../../ui/covered.ts'
import { toastFailure } from '../../ui/toast.ts'

let stopFollowing: (() => void) | undefined

/** The host does the asking; the window only says whether anyone can see it. */
function follow(): void {
  stopFollowing?.()
  stopFollowing = subscribeEverywhere('forge.follow', { visible: !document.hidden }, () => {}, toastFailure)
}

export function useForge(projectId: string): ForgeStatus | undefined {
  useEffect(() => {
    if (stopFollowing) return
    follow()
    document.addEventListener('visibilitychange', follow)
  }, [])
  const { data, error } = useHost('forge.status', { projectId })
  // A locked keychain must not take the local steps away.
  return data ?? (error ? { repository: null, pullRequests: {}, failure: toFailure(error) } : undefined)
}

const NONE: Discussion[] = []

export function useDiscussions(worktreeId: string): Discussion[] {
  return useHost('forge.discussions', { worktreeId }).data ?? NONE
}

/** What each of these worktrees' forges last said. */
export function useForgesOf(members: Worktree[]): (ForgeStatus | undefined)[] {
  return useQueries({
    queries: members.map(({ projectId }) => hostQuery('forge.status', { projectId })),
    subscribed: !use(Covered),
  }).map(({ data }) => data)
}
