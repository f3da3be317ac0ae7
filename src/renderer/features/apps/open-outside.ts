// Cookies ignore ports, so in the user's own browser all worktrees at `localhost` would share one sign-in.
import { appLabel } from '../../../shared/members.ts'
import type { AppStatus } from '../../../shared/methods/apps.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { call } from '../../host/client.ts'
import { isBrowserElsewhere, openLinkOf } from '../../host/links.ts'
import { machineOf } from '../../host/places.ts'
import { readView, saveView } from '../../host/views.ts'
import { ask } from '../../ui/dialog.tsx'
import { approveSetup } from '../approval/index.ts'
import { saveInPlace } from '../setup/index.ts'
import { isRunning, ownerOf, restartApp } from './apps.ts'

/** False if the user chose not to. Their apps read the new addresses only when they start. */
async function switchToOwnHost(worktree: Worktree, app: AppStatus): Promise<boolean | undefined> {
  const { ownUrl } = app
  const { worktreeId, projectId } = ownerOf(worktree, app)
  const choice = await ask(
    'Keep this worktree’s cookies apart?',
    `At \`localhost\` your browser shares cookies between all worktrees. This one can be \`${new URL(ownUrl).hostname}\` instead. That changes the setup, and restarts its apps.`,
    { 'Stay at localhost': 'plain', 'Use its own name': 'primary' },
  )
  if (choice !== 'Use its own name') return choice && false
  await approveSetup(projectId)
  await saveInPlace(projectId, { ...(await call('setup.show', { projectId })), ownHost: true })
  const running = (await call('apps.list', { worktreeId, only: true })).filter(isRunning)
  await Promise.all(running.map(({ name }) => restartApp(worktree, appLabel({ name, member: app.member }))))
  return true
}

/** Opens one of an app's pages under the worktree's own host name, where that works. */
export async function openOutside(
  worktree: Worktree,
  app: AppStatus,
  address: string = app.url,
): Promise<void> {
  // A name under `localhost` leads nowhere from there.
  if (isBrowserElsewhere) return openLinkOf(machineOf(worktree), address, worktree.id)
  const declinedKey = `own-host-declined:${ownerOf(worktree, app).projectId}`
  let works = app.ownUrlObstacle === null
  if (app.ownUrlObstacle === 'own-host-off' && !readView(declinedKey)) {
    const switched = await switchToOwnHost(worktree, app)
    if (switched === undefined) return
    if (!switched) saveView(declinedKey, 'yes')
    works = switched
  }
  const url = new URL(address)
  if (works) url.hostname = new URL(app.ownUrl).hostname
  await openLinkOf(machineOf(worktree), url.href, worktree.id)
}
