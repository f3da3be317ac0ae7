// Names travel as psql variables or in the environment, and the password only in the environment.
import { hasCode, type SpinneyError } from '../../../shared/errors.ts'
import { runProgram, type Environment, type ProgramResult } from '../../platform/system/index.ts'
import {
  clientProgram,
  COPY_LIMIT_MS,
  pipePrograms,
  QUERY_LIMIT_MS,
  serverDown,
  serverRefused,
  type Connection,
  type Engine,
} from './engine.ts'

const PRODUCT = 'PostgreSQL'
/** These could send a client to another server than the one that was checked to be local. */
const REDIRECTS = /^PG(HOST|HOSTADDR|SERVICE|DATABASE)$/
const NO_SUCH_DATABASE = /database ".*" does not exist/
const DOWN = /Is the server running|timeout expired|system is (starting up|shutting down)/
/** A newer pg_restore sets options that an older server lacks, and goes on without them. */
const HARMLESS = /unrecognized configuration parameter/

const program = (name: string, { env }: Connection): string =>
  clientProgram([name], env, 'PostgreSQL’s client programs (`postgresql-client`, or Homebrew’s `libpq`)')

function environmentOf({ env, host, port, user, password }: Connection, database: string): Environment {
  const given = { PGHOST: host.replace(/^\[|\]$/g, ''), PGPORT: port, PGUSER: user, PGPASSWORD: password }
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !REDIRECTS.test(name))),
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value)),
    PGDATABASE: database,
    PGCONNECT_TIMEOUT: '10',
    LANGUAGE: 'en',
  }
}

function failure(connection: Connection, result: ProgramResult): SpinneyError {
  if (DOWN.test(result.stderr)) return serverDown(PRODUCT, connection)
  if (/permission denied to create database/.test(result.stderr))
    return serverRefused(
      PRODUCT,
      result,
      `Let that role make databases (\`ALTER ROLE ${connection.user} CREATEDB\`), then retry.`,
    )
  if (/version mismatch/.test(result.stderr))
    return serverRefused(PRODUCT, result, 'Install client programs as new as the server, then retry.')
  return serverRefused(PRODUCT, result)
}

/** In `sql`, `source` and `name` are psql variables. */
async function query(
  connection: Connection,
  name: string,
  sql: string,
  limitMs: number = QUERY_LIMIT_MS,
): Promise<string> {
  const variables = ['ON_ERROR_STOP=1', `source=${connection.name}`, `name=${name}`].flatMap((pair) => [
    '-v',
    pair,
  ])
  const argv = [program('psql', connection), '--no-psqlrc', '--no-password', '--quiet', '-At', ...variables]
  const runIn = (database: string): Promise<ProgramResult> =>
    runProgram(argv, {
      env: environmentOf(connection, database),
      input: sql,
      limitMs,
      signal: connection.signal,
    })
  let result = await runIn(connection.name)
  if (result.code === 2 && NO_SUCH_DATABASE.test(result.stderr)) result = await runIn('template1')
  if (result.code !== 0) throw failure(connection, result)
  return result.stdout.trim()
}

/** The server copies the files itself, which it does only while nobody else is connected to the source. */
async function copyAsTemplate(connection: Connection, name: string): Promise<boolean> {
  const others = `SELECT count(*) FROM pg_stat_activity WHERE datname = :'source' AND pid <> pg_backend_pid()`
  if ((await query(connection, name, others)) !== '0') return false
  try {
    await query(connection, name, 'CREATE DATABASE :"name" TEMPLATE :"source"', COPY_LIMIT_MS)
    return true
  } catch (error) {
    if (hasCode(error, 'database-failed')) return false
    throw error
  }
}

async function copyByDump(connection: Connection, name: string): Promise<void> {
  const [dump, restore] = [program('pg_dump', connection), program('pg_restore', connection)]
  const isSuperuser = await query(
    connection,
    name,
    `SELECT format('CREATE DATABASE %I TEMPLATE template0 ENCODING %L LC_COLLATE %L LC_CTYPE %L', :'name',
       pg_encoding_to_char(encoding), datcollate, datctype) FROM pg_database WHERE datname = :'source' \\gexec
     SHOW is_superuser`,
  )
  // Anyone else may not give things away, and so owns all of the copy.
  const asOneself = isSuperuser === 'on' ? [] : ['--no-owner', '--no-acl', '--no-comments']
  const { dumped, loaded } = await pipePrograms(
    [dump, '--no-password', '--format=custom', '--compress=0', '--no-subscriptions'],
    [restore, '--no-password', ...asOneself, `--dbname=${name}`],
    environmentOf(connection, connection.name),
    connection.signal,
  )
  if (dumped && dumped.code !== 0) throw failure(connection, dumped)
  const errors = loaded.stderr.split('\n').filter((line) => line.startsWith('pg_restore: error'))
  const isWhole =
    loaded.code === 0 || (dumped && errors.length > 0 && errors.every((line) => HARMLESS.test(line)))
  if (!isWhole) throw failure(connection, loaded)
}

export const postgres: Engine = {
  async exists(connection, name) {
    return (await query(connection, name, `SELECT 1 FROM pg_database WHERE datname = :'name'`)) === '1'
  },
  async createEmpty(connection, name) {
    await query(connection, name, 'CREATE DATABASE :"name" TEMPLATE template0')
  },
  async copy(connection, name) {
    if (!(await copyAsTemplate(connection, name))) await copyByDump(connection, name)
  },
  async drop(connection, name) {
    await query(connection, name, 'DROP DATABASE IF EXISTS :"name" WITH (FORCE)')
  },
}
