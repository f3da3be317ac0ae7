import { hasCode, messageOf } from '../../../shared/errors.ts'
import type { AppStatus } from '../../../shared/methods/apps.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { ask } from '../../ui/dialog.tsx'
import { withApproval } from '../approval/index.ts'
import { hasFiles } from '../worktrees/index.ts'

export function useApps(worktree: Worktree): AppStatus[] | undefined {
  const wanted = hasFiles(worktree)
  const { data, isError } = useHost('apps.list', wanted ? { worktreeId: worktree.id } : null)
  return wanted && !isError ? data : []
}

export function isRunning({ state }: AppStatus): boolean {
  return state !== 'stopped' && state !== 'exited'
}

/** Starts one app, or all of them. */
export async function startApps({ id: worktreeId, projectId }: Worktree, name?: string): Promise<void> {
  try {
    await withApproval(projectId, () => call('apps.start', { worktreeId, name }))
  } catch (error) {
    if (!hasCode(error, 'app-running-elsewhere')) throw error
    if (await ask('Move it here?', messageOf(error), { 'Stop it there and start it here': 'primary' })) {
      await call('apps.start', { worktreeId, name, move: true })
    }
  }
}

export function stopApps({ id: worktreeId, projectId }: Worktree, name?: string): Promise<unknown> {
  return withApproval(projectId, () => call('apps.stop', { worktreeId, name }))
}

export function restartApp({ id: worktreeId, projectId }: Worktree, name: string): Promise<unknown> {
  return withApproval(projectId, () => call('apps.restart', { worktreeId, name }))
}

/** The port that its page is really on. */
export function servedPort({ url }: AppStatus): string {
  return new URL(url).port
}
