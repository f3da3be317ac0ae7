import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { hasCode } from '../../../shared/errors.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { venvIn, withFolderTools, type Environment } from '../../platform/system/index.ts'
import {
  composeOf,
  listDotenvFiles,
  readAllValues,
  rewrittenNames,
  spinneyVariables,
  type Isolation,
  type Place,
} from '../isolation/index.ts'
import type { Projects } from '../projects/index.ts'
import { EMPTY_SETUP, setupVariables, type Setup, type Setups } from '../setup/index.ts'
import { isUntrustedFork } from '../worktrees/index.ts'

type Deps = Foundations & { projects: Projects; setups: Setups; isolation: Isolation; cliFolder: string }

interface Particulars {
  /** Variables of this one process, which the setup's `env` sees too. */
  own?: Environment
  /** A caller's environment to start from, in place of the user's login. */
  inherited?: Environment
}

/** Where a checkout's agents start: the setup's folder, if this branch has it. */
export function startFolder({ path }: Worktree, { cwd }: Setup): string {
  return existsSync(join(path, cwd)) ? join(path, cwd) : path
}

/** What every process that runs in a checkout is told about it. */
export class Environments {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** The setup for a terminal or an agent, which start whatever state it is in: its values apply once approved. */
  async usableSetup(projectId: string): Promise<Setup> {
    const { setups, projects } = this.deps
    const project = projects.get(projectId)
    try {
      const setup = await setups.load(project)
      return setups.isTrusted(project, setup) ? setup : { ...setup, env: {}, dotenv: {} }
    } catch (error) {
      if (hasCode(error, 'setup-invalid')) return EMPTY_SETUP
      throw error
    }
  }

  /** Only what Spinney and the setup add. */
  async variables(worktree: Worktree, setup: Setup): Promise<Environment> {
    const place = await this.deps.isolation.placeOf(worktree, setup)
    return this.added(place, await this.deps.loginEnvironment(worktree.path), {})
  }

  async full(
    worktree: Worktree,
    setup: Setup,
    { own = {}, inherited }: Particulars = {},
  ): Promise<Environment> {
    const { isolation, loginEnvironment, cliFolder } = this.deps
    await this.pointBack(worktree, setup)
    const place = await isolation.placeOf(worktree, setup)
    const folder = startFolder(worktree, setup)
    const login = await loginEnvironment(venvIn(folder) ? folder : worktree.path, inherited)
    // An inherited value is the main checkout's, and would win over the worktree's own dotenv file.
    const rewritten = worktree.isMain ? [] : rewrittenNames(place.setup).filter((name) => name !== 'PATH')
    const usual = Object.fromEntries(Object.entries(login).filter(([name]) => !rewritten.includes(name)))
    const loaded = isUntrustedFork(worktree)
      ? usual
      : await withFolderTools({ ...usual, ...spinneyVariables(place, null), ...own }, worktree.path)
    const env = { ...loaded, ...(await this.added(place, loaded, own)) }
    return { ...env, PATH: [cliFolder, env.PATH].join(delimiter) }
  }

  async forTerminal(worktree: Worktree, particulars?: Particulars): Promise<Environment> {
    return this.full(worktree, await this.usableSetup(worktree.projectId), particulars)
  }

  /** Someone may have copied the main checkout's dotenv file in since, and with it that checkout's database. */
  private async pointBack(worktree: Worktree, setup: Setup): Promise<void> {
    const { isolation, log } = this.deps
    const { steps, state } = worktree.preparation
    const wasPointed = steps.some((step) => step.name === 'data' && step.state === 'done')
    if (!wasPointed && !(worktree.members && state === 'ready')) return
    // A terminal must open all the same. Preparing and starting apps report the failure.
    await isolation
      .point(worktree, setup, { makeMissingFiles: false })
      .catch((error: unknown) => log('Writing a worktree’s own values', error))
  }

  private async added(place: Place, inherited: Environment, own: Environment): Promise<Environment> {
    // A terminal must open on a broken Compose file too. Preparing and starting apps report it.
    const compose = await composeOf(place).catch(() => null)
    const spinneys = { ...spinneyVariables(place, compose), ...own }
    const setup = place.worktree.isMain ? await this.withoutWorktreeValues(place) : place.setup
    return {
      ...(await this.deps.isolation.variables(place, compose)),
      ...setupVariables(setup, spinneys, inherited),
      ...spinneys,
    }
  }

  /** A value made from the worktree's id names something that only a worktree's setup makes. */
  private async withoutWorktreeValues({ worktree: { path }, setup }: Place): Promise<Setup> {
    const isPerWorktree = (value: string): boolean => value.includes('${SPINNEY_WORKTREE_ID}')
    if (!Object.values(setup.env).some(isPerWorktree)) return setup
    const files = [...(await readAllValues(path, await listDotenvFiles(this.deps.git, path))).values()]
    const kept = Object.entries(setup.env).filter(
      ([name, value]) => !isPerWorktree(value) || !files.some((values) => values.has(name)),
    )
    return { ...setup, env: Object.fromEntries(kept) }
  }
}
