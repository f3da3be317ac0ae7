import type { Input } from '../../../shared/contract.ts'
import { cancelled, hasCode } from '../../../shared/errors.ts'
import type { Landing } from '../../../shared/methods/landing.ts'
import type { Member, Worktree } from '../../../shared/methods/worktrees.ts'
import { count, listSome } from '../../../shared/text.ts'
import { describeCommit, filesToCommit } from '../../../shared/uncommitted.ts'
import { call } from '../../host/client.ts'
import { fetchHost, useHost } from '../../host/queries.ts'
import { ask } from '../../ui/dialog.tsx'
import { toast } from '../../ui/toast.ts'
import { sendToAgent } from '../agents/index.ts'
import { withApproval } from '../approval/index.ts'
import { goTo, openPage } from '../navigation/index.ts'

export function useLanding({ projectId, id }: Worktree): Landing | undefined {
  return useHost('landing.list', { projectId }).data?.find(({ worktreeId }) => worktreeId === id)
}

export function addChecks(projectId: string): void {
  goTo({ projectId })
  openPage('settings', 'setup')
}

/** Every member of these worktrees' tasks. One that is a task by itself goes by its branch. */
async function membersAmong(
  projectId: string,
  worktreeIds: string[],
): Promise<Omit<Member, 'path' | 'state'>[]> {
  return (await fetchHost('worktrees.list', { projectId }))
    .filter(({ id }) => worktreeIds.includes(id))
    .flatMap(
      ({ id, branch, members }): Omit<Member, 'path' | 'state'>[] =>
        members?.filter(({ state }) => state !== 'missing') ?? [
          { worktreeId: id, projectId, name: branch ?? '', readOnly: false },
        ],
    )
}

/** Returns the digests of what the user agreed to commit. */
export async function askToCommit(
  projectId: string,
  worktreeIds: string[],
  choice: string,
): Promise<Record<string, string>> {
  const members = await membersAmong(projectId, worktreeIds)
  const lines: string[] = []
  const shown: Record<string, string> = {}
  for (const { worktreeId: id, name } of members.filter(({ readOnly }) => !readOnly)) {
    const { files, digest } = await fetchHost('review.uncommitted', { worktreeId: id })
    if (files.length === 0) continue
    const names = listSome(filesToCommit(files).map(({ path }) => path))
    lines.push(`In ${name}, this commits ${describeCommit(files)}: ${names}.`)
    shown[id] = digest
  }
  if (!(await ask('Commit first?', lines.join('\n'), { [choice]: 'primary' }, choice))) throw cancelled()
  return shown
}

/** Fails with `cancelled` if the user backs out. */
export async function queueLanding(
  projectId: string,
  worktreeIds: string[],
  options: Pick<Input<'landing.add'>, 'squash' | 'message' | 'tree' | 'only'> = {},
): Promise<void> {
  const members = await membersAmong(projectId, worktreeIds)
  const projectIds = [...new Set([projectId, ...members.map((member) => member.projectId)])]
  const setups = await Promise.all(projectIds.map((id) => fetchHost('setup.show', { projectId: id })))
  if (setups.every(({ checks }) => checks.length === 0)) {
    const body =
      'Checks, such as the test command, run on each merge before it lands. Without them only conflicts are caught.'
    const choice = await ask(
      projectIds.length > 1 ? 'These projects have no checks' : 'This project has no checks',
      body,
      {
        'Land without checks': 'plain',
        'Add checks': 'primary',
      },
    )
    if (choice === 'Add checks') addChecks(projectId)
    if (choice !== 'Land without checks') throw cancelled()
  }
  const add = (shown?: Record<string, string>): Promise<unknown> =>
    withApproval(projectIds, () =>
      call('landing.add', { worktreeIds, commit: Boolean(shown), shown, ...options }),
    )
  await add().catch(async (error: unknown) => {
    if (!hasCode(error, 'uncommitted-changes')) throw error
    await add(await askToCommit(projectId, worktreeIds, 'Commit and land'))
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
