import { cancelled, hasCode, toFailure } from '../../../shared/errors.ts'
import type { Landing } from '../../../shared/methods/landing.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { fetchHost, useHost } from '../../host/queries.ts'
import { ask } from '../../ui/dialog.tsx'
import { toast } from '../../ui/toast.ts'
import { sendToAgent } from '../agents/index.ts'
import { withApproval } from '../approval/index.ts'
import { openPage } from '../navigation/index.ts'

export function useLanding({ projectId, id }: Worktree): Landing | undefined {
  return useHost('landing.list', { projectId }).data?.find(({ worktreeId }) => worktreeId === id)
}

export function addChecks(): void {
  openPage('settings', 'setup')
}

/** Fails with `cancelled` if the user backs out. */
export async function queueLanding(
  projectId: string,
  worktreeIds: string[],
  squash: boolean = false,
  message?: string,
): Promise<void> {
  if ((await fetchHost('setup.show', { projectId })).checks.length === 0) {
    const body =
      'Checks, such as the test command, run on each merge before it lands. Without them only conflicts are caught.'
    const choice = await ask('This project has no checks', body, {
      'Land without checks': 'plain',
      'Add checks': 'primary',
    })
    if (choice === 'Add checks') addChecks()
    if (choice !== 'Land without checks') throw cancelled()
  }
  const add = (commit: boolean): Promise<unknown> =>
    withApproval(projectId, () => call('landing.add', { worktreeIds, squash, commit, message }))
  await add(false).catch(async (error: unknown) => {
    if (!hasCode(error, 'uncommitted-changes')) throw error
    const others =
      worktreeIds.length > 1 ? ' Uncommitted files in the other chosen worktrees are committed too.' : ''
    if (!(await ask('Commit first?', toFailure(error).message + others, { 'Commit and land': 'primary' })))
      throw cancelled()
    await add(true)
  })
  await fetchHost('landing.list', { projectId })
}

export function sendBack(worktreeId: string): Promise<void> {
  return sendToAgent(worktreeId, 'the failure', () => call('landing.sendBack', { worktreeId }))
}

export async function updateOthers(projectId: string, base: string): Promise<void> {
  const results = await call('landing.updateOthers', { projectId, base })
  const left = results.filter(({ skipped }) => skipped)
  toast(
    `Updated ${count(results.length - left.length, 'worktree')}`,
    left.map(({ branch, skipped }) => `${branch}: ${skipped}`).join(' '),
  )
}

export async function pushBase(projectId: string, base: string): Promise<void> {
  toast(`Pushed ${base} to ${(await call('landing.pushBase', { projectId, base })).remote}`)
}
