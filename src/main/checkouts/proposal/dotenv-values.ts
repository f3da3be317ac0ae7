// The values in the main checkout's dotenv files that a worktree must have its own of.
import { join, posix } from 'node:path'
import type { Database } from '../../../shared/methods/setup.ts'
import { looksSecret } from '../dotenv/index.ts'
import {
  composePortVariable,
  LOCAL_ADDRESS,
  servicesIn,
  sharedNote,
  type DotenvValues,
} from '../isolation/index.ts'
import { appPortVariable } from '../setup/index.ts'
import type { FoundApp } from './findings.ts'
import type { Repository } from './repository.ts'

const BROWSER_CODE =
  /^(?!.*(\.config\.|\.test\.|\.spec\.|\b(tests?|e2e|server)\/)).*\.([cm]?[jt]sx?|vue|svelte|astro|html)$/

interface Ports {
  apps: FoundApp[]
  compose: number[]
}

export interface OwnValues {
  dotenv: Record<string, Record<string, string>>
  databases: Database[]
  notes: string[]
  /** The database that migrations would reach is not one that Spinney can copy. */
  sharesDatabase: boolean
}

/** Where two apps have the same usual port, a `PORT` means the file's own app, and an address the other one. */
function portVariable(
  { apps, compose }: Ports,
  file: string,
  port: number,
  meant: 'own' | 'other',
): string | null {
  const candidates = apps.filter(({ usualPort }) => usualPort === port)
  const likely = candidates.filter(({ folder }) => (folder === posix.dirname(file)) === (meant === 'own'))
  const app = likely[0] ?? candidates[0]
  if (app) return appPortVariable(app.name)
  return compose.includes(port) ? composePortVariable(port) : null
}

function templateFor(root: string, ports: Ports, file: string, name: string, value: string): string {
  const ownPort =
    /(^|_)PORT$/.test(name) && portVariable(ports, file, Number(value), name === 'PORT' ? 'own' : 'other')
  if (ownPort) return `\${${ownPort}}`
  return value
    .replace(LOCAL_ADDRESS, (address, host: string, port: string) => {
      const variable = portVariable(ports, file, Number(port), 'other')
      if (!variable) return address
      const isWebAddress = host === 'localhost' && !variable.includes('COMPOSE')
      return `${isWebAddress ? '${SPINNEY_HOST}' : host}:\${${variable}}`
    })
    .replaceAll(join(root, '/'), () => join('${SPINNEY_WORKTREE_PATH}', '/'))
}

/** `isSecret`: the variable was moved to the keychain, and so is in no worktree's file. */
export function ownValues(
  root: string,
  files: DotenvValues,
  ports: Ports,
  isSecret: (file: string, name: string) => boolean,
): OwnValues {
  const own: OwnValues = { dotenv: {}, databases: [], notes: [], sharesDatabase: false }
  for (const [file, values] of files) {
    for (const [name, value] of values) {
      const template = templateFor(root, ports, file, name, value)
      if (template === value || isSecret(file, name)) continue
      // A setup is shown, and may be committed.
      if (
        /:\/\/[^/]*:[^/]*@/.test(value) ||
        looksSecret({ name: '', value }) ||
        /[?&]\w*(key|token|secret)=/i.test(value)
      )
        own.notes.push(
          `${name} in ${file} holds a password, so the setup cannot spell out its value. It stays the main checkout’s.`,
        )
      else (own.dotenv[file] ??= {})[name] = template
    }
  }
  for (const service of servicesIn(files)) {
    const { file, variable, host } = service
    const isRewritten = [variable, variable.replace(/HOST$/, 'PORT')].some(
      (name) => own.dotenv[file]?.[name] !== undefined,
    )
    const isContainer = ports.compose.length > 0 && /^(?!localhost$)[a-z][\w-]*$/i.test(host)
    if (isRewritten || isContainer) continue
    if (service.canBeCopied && !isSecret(file, variable)) own.databases.push({ file, variable })
    else {
      own.notes.push(sharedNote({ ...service, canBeCopied: false }))
      own.sharesDatabase ||= service.name === 'database'
    }
  }
  return own
}

/** An address in the code that runs in the browser is beyond any setup's reach. */
export async function fixedAddressNotes(repository: Repository, apps: FoundApp[]): Promise<string[]> {
  const notes: string[] = []
  for (const { folder } of apps.filter(({ kind }) => kind === 'page')) {
    for (const { name, usualPort } of apps.filter((app) => app.usualPort && app.kind === 'api')) {
      const sources = repository
        .below(folder, BROWSER_CODE)
        .filter((file) => /(^|\/)(src|app|pages|components|lib)\//.test(file))
      const found = await repository.search(
        sources,
        new RegExp(
          String.raw`^(?!.*(\benv\b|console\.|^\s*(//|\*))).*(localhost|127\.0\.0\.1):${usualPort}\b`,
          'm',
        ),
      )
      if (found)
        notes.push(
          `${found.file} names port ${usualPort}, so every worktree’s page would call the main checkout’s ${name}. Have it read the address from a dotenv file.`,
        )
    }
  }
  return notes
}
