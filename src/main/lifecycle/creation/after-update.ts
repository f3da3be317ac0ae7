// After new commits have come into a worktree, what was installed and migrated there may no longer fit its code.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { hasCode, toFailure } from '../../../shared/errors.ts'
import type { CaughtUp } from '../../../shared/methods/merge.ts'
import { oneLine } from '../../../shared/quoting.ts'
import { listSome } from '../../../shared/text.ts'
import type { Environments } from '../../checkouts/environments/index.ts'
import { isUntrustedFork, type CheckoutGate } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { catchUpSubmodules, changedPaths } from '../../platform/git/index.ts'
import type { AfterUpdate } from '../../shipping/branches/index.ts'
import { isMigration, namesDependencies } from '../../shipping/flags/index.ts'
import type { Creation } from './creation.ts'

type Deps = Pick<Foundations, 'git'> & { gate: CheckoutGate; creation: Creation; environments: Environments }

export function afterUpdate(deps: Deps): AfterUpdate {
  const rerunIfNeeded = rerunning(deps)
  return async (worktree, before) => {
    const hasSubmodules = existsSync(join(worktree.path, '.gitmodules')) && !isUntrustedFork(worktree)
    const warnings = hasSubmodules
      ? await deps.gate.change(worktree.id, ({ git }) => catchUpSubmodules(git, before))
      : []
    const caughtUp = await rerunIfNeeded(worktree, before)
    return { ...caughtUp, warnings: [...warnings, ...caughtUp.warnings] }
  }
}

function rerunning({ git, creation, environments }: Deps): AfterUpdate {
  return async (worktree, before) => {
    const paths = (await changedPaths(git, worktree.path, before, 'HEAD')).map(({ path }) => path)
    const dependencies = paths.filter(namesDependencies)
    const changed = [...dependencies, ...paths.filter(isMigration)]
    const left = (advice: string): CaughtUp => ({
      prepared: false,
      warnings: [`${listSome(changed.map(oneLine), 3)} changed, ${advice}`],
    })
    if (changed.length === 0) return { prepared: false, warnings: [] }

    const setup = await environments.usableSetup(worktree.projectId)
    const hasCommands = setup.setup.length + setup.migrate.length > 0
    if (
      !hasCommands ||
      !setup.rerunAfterUpdate ||
      !worktree.managed ||
      worktree.isMain ||
      isUntrustedFork(worktree)
    )
      return left(dependencies.length > 0 ? 'so install the dependencies again.' : 'so run the migrations.')
    try {
      const { preparation } = await creation.rerun(worktree.id, undefined, true)
      return { prepared: true, warnings: preparation.warnings }
    } catch (error) {
      if (hasCode(error, 'setup-not-trusted'))
        return left('but the setup is not approved. Approve it, then run it again.')
      return left(`and running the setup again failed. ${toFailure(error).message}`)
    }
  }
}
