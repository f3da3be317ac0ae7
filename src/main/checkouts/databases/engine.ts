// What the database engines share. They use the server's own client programs, which know its every feature.
import { globSync } from 'node:fs'
import { delimiter } from 'node:path'
import { PassThrough, type Transform } from 'node:stream'
import { SpinneyError } from '../../../shared/errors.ts'
import { endOf } from '../../../shared/quoting.ts'
import {
  findExecutable,
  runProgram,
  type Environment,
  type ProgramResult,
} from '../../platform/system/index.ts'
import { addressOf, type Location } from './sources.ts'

export const QUERY_LIMIT_MS = 30_000
export const COPY_LIMIT_MS = 60 * 60_000
/** Installers often leave the client programs off the PATH. */
const USUAL_FOLDERS = [
  '/{opt/homebrew,usr/local}/opt/{libpq,postgresql*,mysql*,mariadb*}/bin',
  '/Applications/Postgres.app/Contents/Versions/latest/bin',
  '/usr/local/mysql/bin',
  'C:/Program Files/{PostgreSQL/*,MySQL/*,MariaDB*}/bin',
]

/** The main checkout's database, and what it takes to reach its server. */
export interface Connection extends Location {
  password: string
  env: Environment
  signal?: AbortSignal
}

export interface Engine {
  exists: (connection: Connection, name: string) => Promise<boolean>
  createEmpty: (connection: Connection, name: string) => Promise<void>
  /** The source may be in use meanwhile, and is only read. */
  copy: (connection: Connection, name: string) => Promise<void>
  drop: (connection: Connection, name: string) => Promise<void>
}

/** The first of `names` that is installed. */
export function clientProgram(names: string[], env: Environment, install: string): string {
  const find = (PATH: string = ''): string | undefined =>
    names.map((name) => findExecutable(name, { PATH })).find((path) => path !== null)
  const program = find(env.PATH) ?? find(globSync(USUAL_FOLDERS).join(delimiter))
  if (program) return program
  throw new SpinneyError(
    'database-client-missing',
    `Copying the database takes ${names.join(' or ')}, which is not installed.`,
    `Install ${install}, then retry.`,
  )
}

export function serverDown(product: string, connection: Connection): SpinneyError {
  return new SpinneyError(
    'database-down',
    `${product} does not answer at ${addressOf(connection)}, so the worktree’s copy of ${connection.name} can be neither made nor checked.`,
    'Start the server, then try again.',
  )
}

export function serverRefused(
  product: string,
  { code, stderr }: ProgramResult,
  hint: string = 'Mend what the server reports, then retry.',
): SpinneyError {
  const cause = code === null ? 'It gave no answer in time.' : endOf(stderr, 6, 1000)
  return new SpinneyError('database-failed', `${product} refused: ${cause}`, hint)
}

/** Feeds one program's output to another, through `pipe`. */
export async function pipePrograms(
  from: string[],
  to: string[],
  env: Environment,
  signal?: AbortSignal,
  pipe: Transform = new PassThrough(),
): Promise<{ dumped: ProgramResult | null; loaded: ProgramResult }> {
  const unread = new AbortController()
  const stop = AbortSignal.any([unread.signal, ...(signal ? [signal] : [])])
  const [dumped, loaded] = await Promise.allSettled([
    runProgram(from, { env, signal: stop, limitMs: COPY_LIMIT_MS, output: pipe }).finally(() => pipe.end()),
    runProgram(to, { env, signal, limitMs: COPY_LIMIT_MS, input: pipe }).then((result) => {
      // With nobody reading, the first program would wait for good.
      if (result.code !== 0 && !pipe.writableEnded) unread.abort()
      pipe.resume()
      return result
    }),
  ])
  signal?.throwIfAborted()
  if (loaded.status === 'rejected') throw loaded.reason
  if (dumped.status === 'rejected' && !unread.signal.aborted) throw dumped.reason
  return { dumped: dumped.status === 'fulfilled' ? dumped.value : null, loaded: loaded.value }
}
