// Real database servers on loopback, each in a folder of its own.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, globSync, mkdtempSync, rmSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { ensurePackages, ensurePrograms, hasProgram } from '../../scripts/system-packages.js'

const NOBODY = 65_534
export const PASSWORD = 'p@ss w0rd/1'

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port as number
}

/** Neither server runs as root. */
function serverPlace() {
  const folder = mkdtempSync(join(tmpdir(), 'spinney-db-'))
  chmodSync(folder, 0o777)
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {}
  const env = { PATH: `${process.env.PATH}:/usr/sbin`, LC_ALL: 'C.UTF-8', HOME: folder }
  return { folder, options: { ...user, env, cwd: folder, stdio: 'ignore' as const } }
}

async function serve(
  [program, ...args]: string[],
  { folder, options },
  signal: string,
  probe: () => unknown,
) {
  let child
  const answers = () => {
    try {
      probe()
      return true
    } catch {
      return false
    }
  }
  const server = {
    async up() {
      child = spawn(program, args, options)
      while (!answers()) {
        if (child.exitCode !== null) throw new Error(`${program} did not start`)
        await delay(100)
      }
    },
    async down() {
      if (child.exitCode === null && child.kill(signal)) await once(child, 'exit')
    },
    async stop() {
      await server.down()
      rmSync(folder, { recursive: true, force: true })
    },
  }
  await server.up()
  return server
}

/** With the superuser `postgres`, and the role `shop` that may only make databases. */
export async function startPostgres() {
  const find = () => globSync('/usr/lib/postgresql/*/bin/initdb').at(-1)
  if (!find() && !hasProgram('initdb')) ensurePackages(['postgresql'])
  const program = (name: string) => (find() ? join(dirname(find()!), name) : name)
  const place = serverPlace()
  const [data, port] = [join(place.folder, 'data'), await freePort()]
  execFileSync(
    program('initdb'),
    ['-D', data, '-U', 'postgres', '--auth-local=trust', '--auth-host=scram-sha-256', '--no-sync'],
    place.options,
  )
  const client = (database: string) => [
    program('psql'),
    '-X',
    '-qAt',
    '-v',
    'ON_ERROR_STOP=1',
    '-h',
    place.folder,
    '-p',
    `${port}`,
    '-U',
    'postgres',
    database,
  ]
  const sql = (database: string, text: string) => {
    const [psql, ...args] = client(database)
    return execFileSync(psql, args, { input: text, encoding: 'utf8', stdio: 'pipe' }).trim()
  }
  const command = [
    program('postgres'),
    '-D',
    data,
    '-p',
    `${port}`,
    '-k',
    place.folder,
    '-h',
    '127.0.0.1',
    '-c',
    'fsync=off',
  ]
  const server = await serve(command, place, 'SIGINT', () => sql('postgres', 'SELECT 1'))
  sql(
    'postgres',
    `ALTER ROLE postgres PASSWORD '${PASSWORD}'; CREATE ROLE shop LOGIN CREATEDB PASSWORD '${PASSWORD}'`,
  )
  return {
    ...server,
    port,
    sql,
    client,
    create: (name: string) => sql('postgres', `CREATE DATABASE "${name}" OWNER shop`),
    /** As the app's own role. */
    run: (database: string, text: string) => sql(database, `SET ROLE shop; ${text}`),
    names: () => sql('postgres', 'SELECT datname FROM pg_database ORDER BY 1').split('\n'),
    url: (name: string, user = 'shop') =>
      `postgresql://${user}:${encodeURIComponent(PASSWORD)}@localhost:${port}/${name}`,
  }
}

/** With the user `shop`, who has the databases whose names start with `shop`. */
export async function startMariadb() {
  ensurePrograms({ 'mariadb-server': 'mariadbd' })
  const place = serverPlace()
  const [socket, port] = [join(place.folder, 'socket'), await freePort()]
  const common = ['--no-defaults', `--datadir=${join(place.folder, 'data')}`, '--innodb-log-file-size=8M']
  execFileSync(
    'mariadb-install-db',
    [...common, '--auth-root-authentication-method=normal', '--skip-test-db'],
    place.options,
  )
  const client = (database: string) => [
    'mariadb',
    '--no-defaults',
    '-NB',
    '--default-character-set=utf8mb4',
    `--socket=${socket}`,
    '-uroot',
    database,
  ]
  const sql = (database: string, text: string) => {
    const [mariadb, ...args] = client(database)
    return execFileSync(mariadb, args, { input: text, encoding: 'utf8', stdio: 'pipe' }).trim()
  }
  const command = [
    'mariadbd',
    ...common,
    `--socket=${socket}`,
    `--port=${port}`,
    '--bind-address=127.0.0.1',
    '--skip-name-resolve',
  ]
  const server = await serve(command, place, 'SIGTERM', () => sql('mysql', 'SELECT 1'))
  sql('mysql', `CREATE USER shop IDENTIFIED BY '${PASSWORD}'; GRANT ALL ON \`shop%\`.* TO shop`)
  return {
    ...server,
    port,
    sql,
    client,
    create: (name: string) => sql('mysql', `CREATE DATABASE \`${name}\` CHARACTER SET utf8mb4`),
    run: sql,
    names: () => sql('mysql', 'SHOW DATABASES').split('\n'),
    url: (name: string, user = 'shop') =>
      `mysql://${user}:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}/${name}`,
  }
}
