import { hasCode, messageOf } from '../../../shared/errors.ts'
import { appLabel, projectIdsOf } from '../../../shared/members.ts'
import type { AppStatus } from '../../../shared/methods/apps.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { ask } from '../../ui/dialog.tsx'
import { withApproval } from '../approval/index.ts'
import { hasFiles } from '../worktrees/index.ts'

export function useApps(worktree: Worktree): AppStatus[] | undefined {
  const wanted = hasFiles(worktree) || (worktree.missing && worktree.members !== undefined)
  const { data, isError } = useHost('apps.list', wanted ? { worktreeId: worktree.id } : null)
  return wanted && !isError ? data : []
}

export function isRunning({ state }: AppStatus): boolean {
  return state !== 'stopped' && state !== 'exited'
}

/** Starts one app, or all of them. */
export async function startApps(worktree: Worktree, name?: string): Promise<void> {
  const worktreeId = worktree.id
  try {
    await withApproval(projectIdsOf(worktree), () => call('apps.start', { worktreeId, name }))
  } catch (error) {
    if (!hasCode(error, 'app-running-elsewhere')) throw error
    if (await ask('Move it here?', messageOf(error), { 'Stop it there and start it here': 'primary' })) {
      await call('apps.start', { worktreeId, name, move: true })
    }
  }
}

export function stopApps(worktree: Worktree, name?: string): Promise<unknown> {
  return withApproval(projectIdsOf(worktree), () => call('apps.stop', { worktreeId: worktree.id, name }))
}

export function restartApp(worktree: Worktree, name: string): Promise<unknown> {
  return withApproval(projectIdsOf(worktree), () => call('apps.restart', { worktreeId: worktree.id, name }))
}

/** The worktree and the project that an app of this task belongs to. */
export function ownerOf(
  { id, projectId }: Worktree,
  { member }: AppStatus,
): { worktreeId: string; projectId: string } {
  return member ?? { worktreeId: id, projectId }
}

/** The port that its page is really on. */
export function servedPort({ url }: AppStatus): string {
  return new URL(url).port
}

/** A repository's only app goes by the repository's name. */
export function shortName(app: AppStatus, all: AppStatus[]): string {
  const siblings = all.filter(({ member }) => member?.worktreeId === app.member?.worktreeId)
  return app.member && siblings.length === 1 ? app.member.name : appLabel(app)
}
