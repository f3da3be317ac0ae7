// What a prepared worktree still shares, judged by what its processes will really read.
import type { Git } from '../../platform/git/index.ts'
import type { Environment } from '../../platform/system/index.ts'
import { sourceOf } from '../databases/index.ts'
import type { Place } from './addresses.ts'
import type { Planned } from './database-plan.ts'
import { strayAddresses } from './neighbours.ts'
import {
  listDotenvFiles,
  LOCAL_ADDRESS,
  readAllValues,
  servicesIn,
  sharedNote,
  SHELL_ENVIRONMENT,
  type Service,
} from './sharing.ts'

/** The database that migration tools use unless told otherwise. */
const MAIN_DATABASE = /^(DATABASE_URL|DB_NAME|DB_DATABASE|POSTGRES_DB|PGDATABASE)$/

export interface Sharing {
  /** What Spinney cannot keep apart. */
  notes: string[]
  /** What the setup could keep apart, and does not. */
  leaks: string[]
  /** Migrations would reach a database that is not the worktree's own. */
  sharesDatabase: boolean
}

export async function reviewSharing(
  git: Git,
  place: Place,
  plan: Planned[],
  env: Environment,
): Promise<Sharing> {
  const { project, worktree, setup, window } = place
  const files = await readAllValues(worktree.path, await listDotenvFiles(git, worktree.path))
  // A variable wins over a dotenv file, with nearly every loader.
  for (const values of files.values())
    for (const name of values.keys()) if (name in env) values.set(name, env[name]!)
  const isInFile = [...files.values()].some((values) => values.has('DATABASE_URL'))
  if (env.DATABASE_URL && !isInFile)
    files.set(SHELL_ENVIRONMENT, new Map([['DATABASE_URL', env.DATABASE_URL]]))

  const isOwn = ({ file, variable, host, port }: Service): boolean => {
    const values = files.get(file) ?? new Map<string, string>()
    const isComposeService = setup.compose !== null && /^(?!localhost$)[a-z][\w-]*$/i.test(host)
    const isInWindow = port >= window.first && port < window.first + window.count
    const name = sourceOf(values, variable)?.name ?? values.get(variable) ?? ''
    return isComposeService || isInWindow || name.includes(worktree.id) || name.startsWith(worktree.path)
  }
  const refused = plan.flatMap((one) => (one.kind === 'shared' ? [one] : []))
  const shared = servicesIn(files).filter(
    (service) =>
      !isOwn(service) &&
      !refused.some(({ file, variable }) => file === service.file && variable === service.variable),
  )

  const mainPorts = new Map(
    setup.run.flatMap(({ name, usualPort, port }) => (usualPort && !port ? [[usualPort, name]] : [])),
  )
  const pointsAtMain = [...files].flatMap(([file, values]) =>
    [...values].flatMap(([variable, value]) => {
      const app = [...value.matchAll(LOCAL_ADDRESS)]
        .map(([, , port]) => mainPorts.get(Number(port)))
        .find(Boolean)
      if (app) return [`${variable} in ${file} still points at the main checkout’s ${app}.`]
      const intoMain =
        value.replaceAll(worktree.path, '').includes(`${project.path}/`) && !variable.startsWith('COMPOSE_')
      return intoMain ? [`${variable} in ${file} still points into the main checkout.`] : []
    }),
  )
  return {
    notes: [
      ...strayAddresses(place, files),
      ...refused.map(({ reason }) => reason),
      ...shared.filter(({ canBeCopied }) => !canBeCopied).map(sharedNote),
    ],
    leaks: [...shared.filter(({ canBeCopied }) => canBeCopied).map(sharedNote), ...pointsAtMain],
    sharesDatabase:
      refused.length > 0 ||
      shared.some(({ name, variable }) => name === 'database' && MAIN_DATABASE.test(variable)),
  }
}
