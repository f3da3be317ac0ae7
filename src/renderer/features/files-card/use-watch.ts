import { use, useEffect } from 'react'
import { MAX_WATCHED_PATHS } from '../../../shared/limits.ts'
import { subscribe } from '../../host/client.ts'
import { Covered } from '../../ui/covered.ts'

const nothing = (): void => {}

/** Keeps what is shown of these files and folders current, even where Git ignores them. */
export function useWatch(worktreeId: string, paths: string[]): void {
  const covered = use(Covered)
  const joined = paths.slice(0, MAX_WATCHED_PATHS).join('\0')
  useEffect(() => {
    if (covered) return
    // It fails only if the checkout is gone, which reading it reports.
    return subscribe('files.watch', { worktreeId, paths: joined.split('\0') }, nothing, nothing)
  }, [worktreeId, joined, covered])
}
