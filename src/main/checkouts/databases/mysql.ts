// MySQL and MariaDB. The password travels only in the environment.
import { isAbsolute } from 'node:path'
import { Transform } from 'node:stream'
import type { SpinneyError } from '../../../shared/errors.ts'
import { runProgram, type Environment, type ProgramResult } from '../../platform/system/index.ts'
import {
  clientProgram,
  pipePrograms,
  QUERY_LIMIT_MS,
  serverDown,
  serverRefused,
  type Connection,
  type Engine,
} from './engine.ts'

const PRODUCT = 'MySQL'
const DOWN = /\b200[23]\b/
const MAY_NOT_CREATE = /ERROR 1044/

const identifier = (name: string): string => `\`${name.replaceAll('`', '``')}\``
/** It needs no escaping, whichever SQL mode the server has. */
const literal = (text: string): string => `CONVERT(X'${Buffer.from(text).toString('hex')}' USING utf8mb4)`

function command(names: string[], { env, host, port, user, password }: Connection): string[] {
  const server = isAbsolute(host)
    ? ['--protocol=socket', `--socket=${host}`]
    : [`--host=${host.replace(/^\[|\]$/g, '') || 'localhost'}`, ...(host ? ['--protocol=tcp'] : [])]
  return [
    clientProgram(names, env, 'the client programs of MySQL or MariaDB'),
    // A password in an option file would win over the one in the environment.
    ...(password ? ['--no-defaults'] : []),
    ...server,
    ...(port ? [`--port=${port}`] : []),
    ...(user ? [`--user=${user}`] : []),
    '--default-character-set=utf8mb4',
  ]
}

const client = (connection: Connection): string[] => [
  ...command(['mariadb', 'mysql'], connection),
  '--batch',
  '--binary-mode',
]

function environmentOf({ env, password }: Connection): Environment {
  return password ? { ...env, MYSQL_PWD: password } : env
}

function failure(connection: Connection, result: ProgramResult): SpinneyError {
  if (DOWN.test(result.stderr)) return serverDown(PRODUCT, connection)
  if (!MAY_NOT_CREATE.test(result.stderr)) return serverRefused(PRODUCT, result)
  return serverRefused(
    PRODUCT,
    result,
    `Grant ${connection.user} all rights on the databases whose names start as that one does, then retry.`,
  )
}

async function query(connection: Connection, sql: string): Promise<string> {
  const result = await runProgram([...client(connection), '--skip-column-names'], {
    env: environmentOf(connection),
    input: sql,
    limitMs: QUERY_LIMIT_MS,
    signal: connection.signal,
  })
  if (result.code !== 0) throw failure(connection, result)
  return result.stdout.trim()
}

function collationOf(connection: Connection, name: string): Promise<string> {
  return query(
    connection,
    `SELECT default_collation_name FROM information_schema.schemata WHERE schema_name = ${literal(name)}`,
  )
}

/** A dump names who made each view, trigger and routine, and only an administrator may make one in another's name. */
function withOwnDefiner(): Transform {
  let unfinished = ''
  const rewritten = (lines: string): Buffer =>
    Buffer.from(
      lines.replace(/^((?:\/\*!|CREATE ).*?DEFINER=)`[^`]*`(@`[^`]*`)?/gm, '$1CURRENT_USER'),
      'latin1',
    )
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      const end = chunk.lastIndexOf('\n') + 1
      const lines = end > 0 ? unfinished + chunk.toString('latin1', 0, end) : ''
      unfinished = (end > 0 ? '' : unfinished) + chunk.toString('latin1', end)
      done(null, rewritten(lines))
    },
    flush: (done) => done(null, rewritten(unfinished)),
  })
}

export const mysql: Engine = {
  exists: async (connection, name) => (await collationOf(connection, name)) !== '',
  async createEmpty(connection, name) {
    await query(connection, `CREATE DATABASE ${identifier(name)}`)
  },
  async copy(connection, name) {
    const dump = command(['mariadb-dump', 'mysqldump'], connection)
    const collation = await collationOf(connection, connection.name)
    await query(connection, `CREATE DATABASE ${identifier(name)} COLLATE ${identifier(collation)}`)
    // `loose` lets the program that lacks an option pass over it.
    const options = [
      '--single-transaction',
      '--routines',
      '--no-tablespaces',
      '--hex-blob',
      '--loose-set-gtid-purged=OFF',
    ]
    const { dumped, loaded } = await pipePrograms(
      [...dump, ...options, '--', connection.name],
      [...client(connection), `--database=${name}`],
      environmentOf(connection),
      connection.signal,
      withOwnDefiner(),
    )
    if (loaded.code !== 0 || !dumped) throw failure(connection, loaded)
    if (dumped.code !== 0) throw failure(connection, dumped)
  },
  async drop(connection, name) {
    await query(connection, `DROP DATABASE IF EXISTS ${identifier(name)}`)
  },
}
