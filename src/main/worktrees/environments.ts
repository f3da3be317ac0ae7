import { delimiter } from 'node:path'
import { hasCode } from '../../shared/errors.ts'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import type { Ports } from '../ports/ports.ts'
import type { Projects } from '../projects/projects.ts'
import { EMPTY_SETUP, type Setup } from '../setup/setup.ts'
import type { Setups } from '../setup/setups.ts'
import { appPortVariable, setupVariables } from '../setup/variables.ts'
import type { Foundations } from '../system/foundations.ts'
import type { Environment } from '../system/login-environment.ts'

type Deps = Foundations & { projects: Projects; ports: Ports; setups: Setups; cliFolder: string }

/** What every process that runs in a checkout is told about it. */
export class Environments {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** The setup for a terminal or an agent, which start whatever state it is in: its `env` applies once approved. */
  async usableSetup(projectId: string): Promise<Setup> {
    const { setups, projects } = this.deps
    const project = projects.get(projectId)
    try {
      const setup = await setups.load(project)
      return setups.isTrusted(project, setup) ? setup : { ...setup, env: {} }
    } catch (error) {
      if (hasCode(error, 'setup-invalid')) return EMPTY_SETUP
      throw error
    }
  }

  async appPort(worktree: Worktree, setup: Setup, appName: string): Promise<number> {
    const index = setup.run.findIndex(({ name }) => name === appName)
    return setup.run[index]?.port ?? (await this.deps.ports.lease(worktree)).first + index
  }

  async variables(worktree: Worktree, setup: Setup): Promise<Environment> {
    const { first, count } = await this.deps.ports.lease(worktree)
    const ports = [
      ['SPINNEY_PORT', String(first)] as const,
      ...setup.run.map(
        ({ name, port }, index) => [appPortVariable(name), String(port ?? first + index)] as const,
      ),
    ]
    const own: Environment = {
      ...Object.fromEntries(ports),
      ...Object.fromEntries(ports.map(([name, port]) => [name.replace('SPINNEY', 'OFFSITE'), port])),
      SPINNEY_PORT_FIRST: String(first),
      SPINNEY_PORT_COUNT: String(count),
      SPINNEY_WORKTREE_ID: worktree.id,
      SPINNEY_WORKTREE_PATH: worktree.path,
      SPINNEY_ROOT_PATH: this.deps.projects.get(worktree.projectId).path,
      SPINNEY_BRANCH: worktree.branch ?? '',
      SPINNEY_BASE: worktree.base,
    }
    return { ...setupVariables(setup, own, await this.deps.loginEnvironment()), ...own }
  }

  async full(worktree: Worktree, setup: Setup): Promise<Environment> {
    const env = { ...(await this.deps.loginEnvironment()), ...(await this.variables(worktree, setup)) }
    return { ...env, PATH: [this.deps.cliFolder, env.PATH].join(delimiter) }
  }

  async forTerminal(worktree: Worktree): Promise<Environment> {
    return this.full(worktree, await this.usableSetup(worktree.projectId))
  }
}
