// Where a checkout's apps are found, and the variables that say so. The main checkout keeps its usual ports,
// because its own files name them.
import { memberName } from '../../../shared/members.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Environment } from '../../platform/system/index.ts'
import { readDotenvValues } from '../dotenv/index.ts'
import type { PortWindow } from '../ports/index.ts'
import {
  appPortVariable,
  invalidSetup,
  memberPathVariable,
  memberPortVariable,
  type Setup,
} from '../setup/index.ts'
import {
  composePortVariable,
  dotenvBeside,
  MAX_PUBLISHED_PORTS,
  publishedPorts,
  readCompose,
  type Compose,
} from './compose.ts'

/** The apps have the ports below. */
const COMPOSE_OFFSET = 50

export interface Place {
  project: Project
  worktree: Worktree
  setup: Setup
  window: PortWindow
  /** The other members of its task. */
  neighbours: Neighbour[]
}

export interface Neighbour extends Omit<Place, 'neighbours'> {
  name: string
  /** The ports of its project's main checkout, if that has any. */
  mainWindow: PortWindow | null
}

/** Browsers send every `*.localhost` to this machine, and keep cookies apart by name. */
export function ownHostOf({ id, isMain }: Worktree): string {
  return isMain ? 'localhost' : `${id.replaceAll('_', '-')}.localhost`
}

export function appPort(
  { worktree, setup: { run }, window }: Pick<Place, 'worktree' | 'setup' | 'window'>,
  name: string,
): number {
  const index = run.findIndex((app) => app.name === name)
  const { port, usualPort } = run[index] ?? {}
  const keepsUsual = worktree.isMain && run.findIndex((app) => app.usualPort === usualPort) === index
  return port ?? (keepsUsual ? usualPort : undefined) ?? window.first + index
}

/** With the main checkout's values filled in, since the worktree's own may be rewritten ports already. */
export async function composeOf({ project, worktree, setup: { compose } }: Place): Promise<Compose | null> {
  if (!compose) return null
  const found = await readCompose(
    worktree.path,
    compose,
    await readDotenvValues(project.path, dotenvBeside(compose)),
  )
  if (found && publishedPorts(found.services).length > MAX_PUBLISHED_PORTS)
    throw invalidSetup(compose, null, `it publishes more than the limit of ${MAX_PUBLISHED_PORTS} ports`)
  return found
}

function composePorts(place: Place, compose: Compose | null): [string, string][] {
  return publishedPorts(compose?.services ?? []).map((published, index) => {
    const app = place.setup.run.find(({ usualPort }) => usualPort === published)
    const own = app ? appPort(place, app.name) : place.window.first + COMPOSE_OFFSET + index
    return [composePortVariable(published), String(place.worktree.isMain ? published : own)]
  })
}

function memberVariables(place: Place): Environment {
  if (!place.worktree.members) return {}
  return Object.fromEntries(
    [...place.neighbours, { ...place, name: memberName(place.worktree) }].flatMap((member) => [
      [memberPathVariable(member.name), member.worktree.path],
      ...member.setup.run.map(({ name }) => [
        memberPortVariable(member.name, name),
        `${appPort(member, name)}`,
      ]),
    ]),
  )
}

export function spinneyVariables(place: Place, compose: Compose | null): Environment {
  const { project, worktree, setup, window } = place
  const ports = [
    ['SPINNEY_PORT', String(window.first)] as const,
    ...setup.run.map(({ name }) => [appPortVariable(name), String(appPort(place, name))] as const),
  ]
  return {
    ...memberVariables(place),
    ...Object.fromEntries(ports),
    ...Object.fromEntries(ports.map(([name, port]) => [name.replace('SPINNEY', 'OFFSITE'), port])),
    ...Object.fromEntries(composePorts(place, compose)),
    SPINNEY_PORT_FIRST: String(window.first),
    SPINNEY_PORT_COUNT: String(window.count),
    SPINNEY_HOST: setup.ownHost ? ownHostOf(worktree) : 'localhost',
    SPINNEY_WORKTREE_ID: worktree.id,
    SPINNEY_WORKTREE_PATH: worktree.path,
    SPINNEY_ROOT_PATH: project.path,
    SPINNEY_BRANCH: worktree.branch ?? '',
    SPINNEY_BASE: worktree.base,
  }
}
