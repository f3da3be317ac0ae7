import type { Handlers } from '../../../shared/method.ts'
import type { appMethods } from '../../../shared/methods/apps.ts'
import type { Apps } from './apps.ts'

export function appHandlers(apps: Apps): Handlers<typeof appMethods> {
  return {
    'apps.list': ({ worktreeId }) => apps.list(worktreeId),
    'apps.start': ({ worktreeId, name, move }, { signal }) => apps.start(worktreeId, name, { move }, signal),
    'apps.stop': ({ worktreeId, name }) => apps.stop(worktreeId, name),
    'apps.restart': ({ worktreeId, name }, { signal }) =>
      apps.start(worktreeId, name, { restart: true }, signal),
    'apps.mends': ({ worktreeId, name }) => apps.mends(worktreeId, name),
    'apps.logs': ({ worktreeId, name, lines }) => apps.logs(worktreeId, name, lines),
  }
}
