// The open file and every draft follow their files, whoever renames them.
import { useQuery } from '@tanstack/react-query'
import { use, useEffect } from 'react'
import type { FileIdentity } from '../../../shared/methods/files.ts'
import { hostQuery, queryClient } from '../../host/queries.ts'
import { boardKey, readView, saveView, useView, useViews } from '../../host/views.ts'
import { Covered } from '../../ui/covered.ts'
import { attempt } from '../../ui/toast.ts'
import { draftPaths } from '../worktrees/index.ts'
import { memoryOf, moveMemory } from './editor-memory.ts'
import { readEdits, storeEdits, type FilePlace } from './edits.ts'
import { useFocusRequest } from './focus-request.ts'
import { openFileKey } from './open-file.tsx'
import { useIsSaving } from './saving.ts'

const identitiesKey = (worktreeId: string): string => boardKey(worktreeId, 'identities')

function decodeIdentities(saved: string | undefined): Map<string, FileIdentity> {
  return new Map(JSON.parse(saved || '[]') as [string, FileIdentity][])
}

export function followedPaths(worktreeId: string): string[] {
  const open = readView(openFileKey(worktreeId))
  return [...new Set([...draftPaths(useViews.getState(), worktreeId), ...(open ? [open] : [])])]
}

export function rememberIdentity({ worktreeId, path }: FilePlace, identity: FileIdentity): void {
  const identities = decodeIdentities(readView(identitiesKey(worktreeId))).set(path, identity)
  const followed = followedPaths(worktreeId)
  saveView(
    identitiesKey(worktreeId),
    JSON.stringify([...identities].filter(([each]) => followed.includes(each))),
  )
}

/** Moves all that the window holds of a file, unless its draft would replace another. */
export async function followFile(from: FilePlace, path: string): Promise<void> {
  const { worktreeId } = from
  const to = { worktreeId, path }
  // Read first, so that the editor goes on without a gap, and no earlier file of that name is merged in.
  await queryClient.prefetchQuery({ ...hostQuery('files.read', to), staleTime: 0 })
  const edits = readEdits(from)
  if (!followedPaths(worktreeId).includes(from.path) || (edits && readEdits(to))) return
  const identity = decodeIdentities(readView(identitiesKey(worktreeId))).get(from.path)
  if (memoryOf(from).view?.hasFocus) useFocusRequest.setState({ file: to })
  moveMemory(from, to)
  if (edits) storeEdits(to, edits)
  storeEdits(from, undefined)
  if (readView(openFileKey(worktreeId)) === from.path) saveView(openFileKey(worktreeId), path)
  if (identity) rememberIdentity(to, identity)
}

/** Follows a file. Returns true while it may yet be found under another name. */
export function useFollowRenames({ worktreeId, path }: FilePlace): boolean {
  const [saved] = useView(identitiesKey(worktreeId))
  const identity = decodeIdentities(saved).get(path)
  const isSaving = useIsSaving({ worktreeId, path })
  const { data: now, isError } = useQuery({
    ...hostQuery('files.trace', identity ? { worktreeId, path, identity } : null),
    subscribed: !use(Covered),
    // An old answer would send a file that got its name back away again.
    gcTime: 0,
  })
  const movedTo = typeof now === 'string' && now !== path ? now : undefined
  const isBlocked = useViews(
    (views) =>
      movedTo !== undefined && [path, movedTo].every((each) => draftPaths(views, worktreeId).includes(each)),
  )
  useEffect(() => {
    if (movedTo && !isSaving && !isBlocked) attempt(() => followFile({ worktreeId, path }, movedTo))
  }, [worktreeId, path, movedTo, isSaving, isBlocked])
  return identity !== undefined && now !== null && !isError && !isBlocked
}
