import type { Handlers } from '../../../shared/method.ts'
import type { machineMethods } from '../../../shared/methods/machine.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { takeNews } from '../../platform/system/index.ts'
import { watchActivity } from './activity.ts'
import { installCli } from './install-cli.ts'

export function machineHandlers(
  deps: Foundations & { worktrees: Worktrees; cliFolder: string },
): Handlers<typeof machineMethods> {
  return {
    'machine.activity': ({ appPid }, { signal, emit }) =>
      watchActivity(deps, appPid ? [appPid] : [], signal, emit),
    'machine.takeNews': () => takeNews(deps.home),
    'machine.installCli': async () => installCli(deps.cliFolder, await deps.loginEnvironment()),
  }
}
