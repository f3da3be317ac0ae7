// Procfiles and Compose files, which list a project's processes whatever its language.
import { messageOf } from '../../../shared/errors.ts'
import { COMPOSE_FILES, publishedPorts, readCompose } from '../isolation/index.ts'
import type { FoundApp } from './findings.ts'
import type { Repository } from './repository.ts'
import { serverFor } from './servers.ts'

const DATABASE_IMAGE = /postgres|postgis|pgvector|timescale|mysql|mariadb/

function procfileApps(text: string, usualPort: number | undefined): FoundApp[] {
  return [...text.matchAll(/^([\w-]+):[ \t]*(\S.*)$/gm)]
    .filter(([, name]) => name !== 'release')
    .map(([, name = '', command = '']) => {
      const server = serverFor(command)
      const takesPort = /\$\{?PORT\b/.test(command)
      if (name !== 'web' && !server && !takesPort)
        return { name, folder: '.', kind: 'portless', steps: [command] }
      const step = takesPort || !server ? command : `${command.trimEnd()} ${server.portArguments}`.trimEnd()
      return {
        name,
        folder: '.',
        kind: name === 'web' ? 'page' : 'api',
        steps: [step],
        usualPort: server?.defaultPort ?? (name === 'web' ? usualPort : undefined),
      }
    })
}

/** `Procfile.dev` is what the team runs. A plain one is for production, so it counts only where nothing else does. */
export async function withProcfile(repository: Repository, apps: FoundApp[]): Promise<FoundApp[]> {
  const usualPort = await repository.dotenvPort('.')
  const forDevelopment = procfileApps(await repository.text('Procfile.dev'), usualPort)
  if (forDevelopment.length > 0) return forDevelopment
  return apps.length > 0 ? apps : procfileApps(await repository.text('Procfile'), usualPort)
}

export interface FoundCompose {
  file: string | null
  /** Those of all services but the SQL databases, which are copied within the main checkout's server instead. */
  ports: number[]
  /** The first one of a service that is built from the project's own code. */
  pagePort?: number
  notes: string[]
}

export async function findCompose(repository: Repository): Promise<FoundCompose> {
  const file = COMPOSE_FILES.find((name) => repository.has(name))
  try {
    const compose = file && (await readCompose(repository.root, file))
    if (!compose) return { file: null, ports: [], notes: [] }
    const [pagePort] = publishedPorts(compose.services.filter(({ isBuilt }) => isBuilt))
    const ports = publishedPorts(compose.services.filter(({ image }) => !DATABASE_IMAGE.test(image)))
    return { file, ports, pagePort, notes: [] }
  } catch (error) {
    return { file: null, ports: [], notes: [`Compose was left out. ${messageOf(error)}`] }
  }
}

/** It starts by itself where it is all there is, or where the other apps are pointed at its services. */
export function composeApp({ pagePort, ports }: FoundCompose, isAlone: boolean, isNeeded: boolean): FoundApp {
  const usualPort = isAlone ? (pagePort ?? ports[0]) : undefined
  return {
    name: 'compose',
    folder: '.',
    kind: usualPort ? 'page' : 'portless',
    steps: ['docker compose up'],
    stop: ['docker compose down'],
    usualPort,
    onRequest: !isAlone && !isNeeded,
  }
}
