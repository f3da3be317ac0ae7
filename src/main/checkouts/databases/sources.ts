// Which database a dotenv variable names, and how to write that variable for another one.
import { isAbsolute } from 'node:path'
import type { Database } from '../../../shared/methods/setup.ts'

export type EngineName = 'postgres' | 'mysql' | 'sqlite'

/** Where a database is. It holds no password, so it may be stored. */
export interface Location {
  engine: EngineName
  /** A name, an address or a socket's path. Empty for the client's default. */
  host: string
  port: string
  user: string
  /** For SQLite, the file's path. */
  name: string
}

export interface DatabaseSource extends Location {
  password: string
  /** The variable's value with another database in this one's place. */
  valueFor: (name: string) => string
}

const SERVER_URL =
  /^(?<start>(?:jdbc:)?(?<scheme>postgres(?:ql)?|postgis|pgsql|mysql2?|mariadb|trilogy)(?:\+\w+)?:\/\/(?:(?<user>[^:@/]*)(?::(?<password>.*))?@)?(?<host>\[[^\]]*\]|[^/?@:]*)(?::(?<port>[^/?@]*))?)(?:\/(?<name>[^?@]*))?(?<query>\?.*)?$/i
const SQLITE_URL =
  /^(?<start>sqlite3?(?:\+\w+)?:(?:\/\/\/(?=\/)|\/\/|)|file:(?:\/\/)?)(?<name>[^?]+)(?<query>\?.*)?$/i
const NAME_VARIABLE = /^(?<prefix>\w*(?:DB|DATABASE|POSTGRES|MYSQL|MARIADB)_|PG)(?:NAME|DATABASE|DB)$/
const DEFAULT_PORTS = { postgres: '5432', mysql: '3306', sqlite: '' }

export const LOOPBACK = String.raw`localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]`

function decoded(text: string = ''): string {
  try {
    return decodeURIComponent(text)
  } catch {
    // A password with a bare percent sign.
    return text
  }
}

function fromServerUrl(value: string): DatabaseSource | null {
  const parts = SERVER_URL.exec(value)?.groups
  if (!parts) return null
  const { start = '', scheme = '', query = '' } = parts
  const options = new URLSearchParams(query)
  // Either of these overrides the rest of the URL, so the copy's name would not count.
  if (options.has('dbname') || options.has('service')) return null
  const socket = ['socket', 'socketPath', 'unix_socket'].map((name) => options.get(name)).find(Boolean)
  const user = options.get('user') ?? decoded(parts.user)
  return {
    engine: /^p/i.test(scheme) ? 'postgres' : 'mysql',
    host: socket ?? options.get('hostaddr') ?? options.get('host') ?? decoded(parts.host),
    port: options.get('port') ?? parts.port ?? '',
    user,
    password: options.get('password') ?? decoded(parts.password),
    name: decoded(parts.name) || user,
    valueFor: (name) => `${start}/${name}${query}`,
  }
}

function fromSqliteUrl(value: string): DatabaseSource | null {
  const { start = '', name = '', query = '' } = SQLITE_URL.exec(value)?.groups ?? {}
  // With three slashes, Python's libraries read the path as relative.
  const isRelative = !isAbsolute(name) || /^sqlite.*:\/\/$/i.test(start)
  const mayBeAnyFile = /^file/i.test(start) && !/\.(db|sqlite3?)$/.test(name)
  if (isRelative || mayBeAnyFile) return null
  return {
    engine: 'sqlite',
    host: '',
    port: '',
    user: '',
    password: '',
    name,
    valueFor: (path) => start + path + query,
  }
}

function engineOf(hints: string): EngineName | undefined {
  if (/postg|pgsql|^PG|\b5432\b/i.test(hints)) return 'postgres'
  return /mysql|maria|\b3306\b/i.test(hints) ? 'mysql' : undefined
}

/** `DB_NAME`, with `DB_HOST` and the rest beside it. */
function fromParts(
  values: Map<string, string>,
  variable: string,
  given: Database['engine'],
): DatabaseSource | null {
  const prefix = NAME_VARIABLE.exec(variable)?.groups?.prefix
  const name = values.get(variable)
  if (prefix === undefined || !name) return null
  const part = (...endings: string[]): string =>
    endings.map((end) => values.get(prefix + end)).find(Boolean) ?? ''
  const engine =
    given ??
    engineOf([prefix, part('CONNECTION', 'ENGINE', 'DIALECT', 'TYPE', 'CLIENT'), part('PORT')].join(' '))
  if (!engine || !(given || part('HOST'))) return null
  return {
    engine,
    host: part('HOST'),
    port: part('PORT'),
    user: part('USER', 'USERNAME'),
    password: part('PASSWORD', 'PASS'),
    name,
    valueFor: (other) => other,
  }
}

/** Null if the variable names no database that Spinney can copy. A relative SQLite path is the checkout's own. */
export function sourceOf(
  values: Map<string, string>,
  variable: string,
  engine?: Database['engine'],
): DatabaseSource | null {
  const value = values.get(variable) ?? ''
  const source = fromServerUrl(value) ?? fromSqliteUrl(value) ?? fromParts(values, variable, engine)
  return source?.name ? source : null
}

export function isOnThisMachine({ host, port }: Pick<Location, 'host' | 'port'>): boolean {
  const isOneServer = /^\d*$/.test(port) && !host.includes(',')
  return isOneServer && (host === '' || isAbsolute(host) || new RegExp(`^(${LOOPBACK}|::1)$`, 'i').test(host))
}

export function isSameServer(first: Location, second: Location): boolean {
  const serverOf = (location: Location): string =>
    [
      location.engine,
      isOnThisMachine(location) ? '' : location.host,
      location.port || DEFAULT_PORTS[location.engine],
    ].join()
  return serverOf(first) === serverOf(second)
}

export function isSameDatabase(first: Location, second: Location): boolean {
  return isSameServer(first, second) && first.name === second.name
}

export function addressOf({ engine, host, port }: Location): string {
  return isAbsolute(host) ? host : `${host || 'localhost'}:${port || DEFAULT_PORTS[engine]}`
}
