// Decides, for each variable in a setup's `databases`, whether the worktree has or gets a copy of its own.
import type { Environment } from '../../platform/system/index.ts'
import {
  isOnThisMachine,
  isSameDatabase,
  sourceOf,
  type Copy,
  type DatabaseCopies,
  type DatabaseSource,
  type Origin,
} from '../databases/index.ts'
import { readDotenvValues, type KeyFiles } from '../dotenv/index.ts'
import type { Place } from './addresses.ts'

export type Planned = { file: string; variable: string } &
  /** `source` is set while the main checkout still names the database that was copied; its password may be new. */
  (
    | { kind: 'own'; copy: Copy; source: DatabaseSource | null }
    | { kind: 'to-point'; origin: Origin; source: DatabaseSource }
    | { kind: 'shared'; reason: string }
  )

interface Deps {
  copies: DatabaseCopies
  keyFiles: KeyFiles
}

/** A URL with no host goes wherever the client's own variable says. */
function isLocalSource(source: DatabaseSource, env: Environment): boolean {
  const fallback = { postgres: env.PGHOSTADDR ?? env.PGHOST, mysql: env.MYSQL_HOST, sqlite: '' }[
    source.engine
  ]
  return isOnThisMachine({ ...source, host: source.host || (fallback ?? '') })
}

async function planOne(
  { copies, keyFiles }: Deps,
  { project, worktree }: Place,
  entry: Origin['entry'],
  env: Environment,
): Promise<Planned> {
  const { file, variable, engine } = entry
  const shared = (reason: string): Planned => ({
    file,
    variable,
    kind: 'shared',
    reason: `${variable} in ${file} ${reason}`,
  })
  const [source = null, here = null] = await Promise.all(
    [project.path, worktree.path].map(async (root) =>
      sourceOf(await readDotenvValues(root, file), variable, engine),
    ),
  )
  const copy =
    here && isLocalSource(here, env) && copies.list(worktree.id).find(({ name }) => name === here.name)
  if (copy)
    return {
      file,
      variable,
      kind: 'own',
      copy,
      source: source && isSameDatabase(copy.origin, source) ? source : null,
    }
  if (keyFiles.imported(project.id).some((key) => key.file === file && key.name === variable))
    return shared(
      'is kept as a secret, which Spinney never writes into a file. All worktrees share that database.',
    )
  if (!source)
    return shared(
      'names no PostgreSQL, MySQL or SQLite database in the main checkout, so nothing was copied.',
    )
  if (!isLocalSource(source, env))
    return shared(
      `is a database on another machine (${source.host}). Spinney does not touch it, and all worktrees share it.`,
    )
  if (here && !isSameDatabase(here, source))
    return shared(`names the database ${here.name}, which is not the main checkout’s. It was left as it is.`)
  const host = source.host || (source.engine === 'postgres' ? (env.PGHOST ?? '') : '')
  return { file, variable, kind: 'to-point', source, origin: { ...source, host, entry } }
}

/** It only reads. */
export function planDatabases(deps: Deps, place: Place, env: Environment): Promise<Planned[]> {
  return Promise.all(
    place.setup.databases.flatMap(({ file, variable, engine }) =>
      file && variable ? [planOne(deps, place, { file, variable, engine }, env)] : [],
    ),
  )
}
