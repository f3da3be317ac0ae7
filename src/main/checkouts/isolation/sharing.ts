// Finds what a checkout's dotenv files point at that is not the checkout's own.
import type { Git } from '../../platform/git/index.ts'
import { isOnThisMachine, LOOPBACK, sourceOf } from '../databases/index.ts'
import { readDotenvValues } from '../dotenv/index.ts'
import type { DotenvValues } from './dotenv-writer.ts'

/** Those that are loaded in development and in tests. Samples and production files are not. */
const LOADED =
  /(^|\/)(\.env(\.(local|dev|development|test|testing))?(\.local)?|\.envrc|\.flaskenv|\.dev\.vars)$/
const NOT_THE_PROJECT = /(^|\/)(node_modules|vendor|fixtures?|__fixtures__|testdata|templates?)\//
const SERVICE_URL = /^([a-z\d]+)(?:\+\w+)?:\/\/(?:.*@)?(\[[^\]]*\]|[^/?:,;]*)(?::(\d+))?/i
const SERVICES: [scheme: RegExp, name: string][] = [
  [/^(rediss?|valkey)$/, 'Redis'],
  [/^mongodb$/, 'MongoDB'],
  [/^amqps?$/, 'RabbitMQ'],
  [/^memcached?$/, 'Memcached'],
  [/^(nats|kafka|mqtts?)$/, 'message broker'],
  [/^(sqlserver|mssql|libsql|clickhouse|neo4j|bolt|prisma|cockroachdb)$/, 'database'],
]

export const LOCAL_ADDRESS = new RegExp(String.raw`(?<![\w.-])(${LOOPBACK}):(\d{2,5})(?!\d)`, 'g')

/** Stands for a file's name where a variable is in none. */
export const SHELL_ENVIRONMENT = 'your shell’s environment'

export interface Service {
  file: string
  variable: string
  /** What it is, for a sentence. */
  name: string
  host: string
  port: number
  /** Spinney can give each worktree a copy. */
  canBeCopied: boolean
}

export async function listDotenvFiles(git: Git, checkout: string): Promise<string[]> {
  // With no exclude rules this lists ignored files too, and an untracked folder as one entry.
  const paths = await git.fields(checkout, ['ls-files', '-z', '--cached', '--others', '--directory'])
  return [...new Set(paths.filter((path) => LOADED.test(path) && !NOT_THE_PROJECT.test(path)))].sort()
}

export async function readAllValues(checkout: string, files: string[]): Promise<DotenvValues> {
  const read = (file: string): Promise<Map<string, string>> =>
    readDotenvValues(checkout, file).catch(() => new Map())
  return new Map(await Promise.all(files.map(async (file) => [file, await read(file)] as const)))
}

function serviceOf(values: Map<string, string>, variable: string): Omit<Service, 'file' | 'variable'> | null {
  const source = sourceOf(values, variable)
  if (source)
    return {
      name: 'database',
      host: source.host,
      port: Number(source.port),
      canBeCopied: isOnThisMachine(source),
    }
  const value = values.get(variable) ?? ''
  const prefix = /^(\w*REDIS_)HOST$/.exec(variable)?.[1]
  if (prefix && value)
    return { name: 'Redis', host: value, port: Number(values.get(`${prefix}PORT`)), canBeCopied: false }
  const [, scheme = '', host = '', port] = SERVICE_URL.exec(value) ?? []
  const name = SERVICES.find(([pattern]) => pattern.test(scheme.toLowerCase()))?.[1]
  return name ? { name, host, port: Number(port), canBeCopied: false } : null
}

/** The databases and other stores that the files name. */
export function servicesIn(files: DotenvValues): Service[] {
  return [...files].flatMap(([file, values]) =>
    [...values.keys()].flatMap((variable) => {
      const service = serviceOf(values, variable)
      return service ? [{ ...service, file, variable }] : []
    }),
  )
}

export function sharedNote({ name, variable, file, host, canBeCopied }: Service): string {
  const where = isOnThisMachine({ host, port: '' }) ? '' : ` on ${host}`
  const first = file === SHELL_ENVIRONMENT ? 'Put it in an ignored dotenv file, and list' : 'List'
  const advice = canBeCopied
    ? `${first} it among the setup’s databases to give each a copy.`
    : 'Spinney does not touch it.'
  return `All worktrees share the ${name}${where} that ${variable} in ${file} names. ${advice}`
}
