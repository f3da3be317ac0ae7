// Compose publishes fixed ports and names, which two worktrees cannot both have. An override file replaces them.
import { existsSync } from 'node:fs'
import { join, posix } from 'node:path'
import { Document, parse, type Node } from 'yaml'
import { z } from 'zod'
import { messageOf } from '../../../shared/errors.ts'
import { expandReferences, readDotenvValues } from '../dotenv/index.ts'
import { invalidSetup, readSetupText } from '../setup/index.ts'

export const COMPOSE_FILES = ['compose.yaml', 'compose.yml', 'docker-compose.yaml', 'docker-compose.yml']
/** They take the upper half of the port window, short of its last few. */
export const MAX_PUBLISHED_PORTS = 45
const SHORT_PORT =
  /^(?:(?<address>\[.*\]|[\d.]*):)?(?<published>\d+(?:-\d+)?):(?<target>\d+)(?:-\d+)?(?:\/(?<protocol>\w+))?$/

const Scalar = z.union([z.string(), z.number()]).transform(String)
const Named = z
  .record(
    z.string(),
    z.looseObject({ name: z.string().optional(), external: z.unknown().optional() }).nullable(),
  )
  .nullish()
const ComposeFile = z.object({
  services: z
    .record(
      z.string(),
      z.object({
        image: z.string().optional(),
        build: z.unknown().optional(),
        container_name: z.string().optional(),
        ports: z.array(z.union([Scalar, z.looseObject({ published: Scalar.optional() })])).nullish(),
      }),
    )
    .nullish(),
  volumes: Named,
  networks: Named,
})

/** A port that is published under a fixed number, or any other entry as it was written. */
type PortEntry = { published: number; rest: object } | { published: null; rest: unknown }

export interface Service {
  name: string
  image: string
  isBuilt: boolean
  containerName: string | undefined
  ports: PortEntry[]
}

export interface Compose {
  /** The file, and the override that Compose would read beside it. */
  files: string[]
  services: Service[]
  /** Volumes and networks with a fixed name, which the project's name does not keep apart. */
  named: { kind: 'volumes' | 'networks'; key: string; name: string }[]
}

export const composePortVariable = (published: number): string => `SPINNEY_COMPOSE_PORT_${published}`

function portEntries(written: string | { published?: string }, values: Map<string, string>): PortEntry[] {
  if (typeof written !== 'string') {
    const published = Number(expandReferences(written.published ?? '', values))
    return [published ? { published, rest: written } : { published: null, rest: written }]
  }
  const parts = SHORT_PORT.exec(expandReferences(written, values))?.groups
  if (!parts) return [{ published: null, rest: written }]
  const [first = 0, last = first] = (parts.published ?? '').split('-').map(Number)
  return Array.from({ length: Math.min(last - first, MAX_PUBLISHED_PORTS) + 1 }, (_none, offset) => ({
    published: first + offset,
    rest: {
      target: Number(parts.target) + offset,
      host_ip: parts.address?.replace(/[[\]]/g, '') || undefined,
      protocol: parts.protocol,
    },
  }))
}

async function readFile(root: string, file: string): Promise<z.infer<typeof ComposeFile>> {
  const text = (await readSetupText(root, file)) ?? ''
  try {
    return ComposeFile.parse(parse(text, { merge: true, logLevel: 'error' }) ?? {})
  } catch (error) {
    const cause =
      error instanceof z.ZodError
        ? `"${error.issues[0]?.path.join('.')}" is not as Compose wants it`
        : messageOf(error)
    throw invalidSetup(file, null, cause.split('\n')[0] ?? '')
  }
}

/** Null if the checkout has no such file. `values` fills in its `${…}`; by default, the `.env` beside it does. */
export async function readCompose(
  root: string,
  file: string,
  values?: Map<string, string>,
): Promise<Compose | null> {
  if (!existsSync(join(root, file))) return null
  const override = file.replace(/\.ya?ml$/, '.override$&')
  const files = [file, ...(override !== file && existsSync(join(root, override)) ? [override] : [])]
  const known = values ?? (await readDotenvValues(root, dotenvBeside(file)))
  const services = new Map<string, Service>()
  const named: Compose['named'] = []
  for (const one of files) {
    const content = await readFile(root, one)
    for (const [name, service] of Object.entries(content.services ?? {})) {
      const before = services.get(name)
      services.set(name, {
        name,
        image: service.image ?? before?.image ?? '',
        isBuilt: service.build !== undefined || Boolean(before?.isBuilt),
        containerName: service.container_name ?? before?.containerName,
        ports: [
          ...(before?.ports ?? []),
          ...(service.ports ?? []).flatMap((port) => portEntries(port, known)),
        ],
      })
    }
    for (const kind of ['volumes', 'networks'] as const) {
      for (const [key, thing] of Object.entries(content[kind] ?? {}))
        if (thing?.name && !thing.external) named.push({ kind, key, name: thing.name })
    }
  }
  return { files, services: [...services.values()], named }
}

export function dotenvBeside(composeFile: string): string {
  return posix.join(posix.dirname(composeFile), '.env')
}

export function publishedPorts(services: Service[]): number[] {
  return [...new Set(services.flatMap(({ ports }) => ports.flatMap(({ published }) => published ?? [])))]
}

export function overrideText(
  { services, named }: Compose,
  suffix: string,
  portFor: (published: number) => string,
): string {
  const document = new Document({ services: {} })
  for (const { name, containerName, ports } of services) {
    if (containerName) document.setIn(['services', name, 'container_name'], `${containerName}-${suffix}`)
    if (ports.length === 0) continue
    const list: Node = document.createNode(
      ports.map(({ published, rest }) =>
        published === null ? rest : { ...rest, published: portFor(published) },
      ),
    )
    // Compose would otherwise add these to the file's own.
    list.tag = '!override'
    document.setIn(['services', name, 'ports'], list)
  }
  for (const { kind, key, name } of named) document.setIn([kind, key, 'name'], `${name}-${suffix}`)
  return document.toString()
}
