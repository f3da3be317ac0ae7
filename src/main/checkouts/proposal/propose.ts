// A first setup, from what the main checkout holds. Each detector knows one ecosystem; what crosses them
// (addresses, databases, the files to bring in) is worked out here.
import { lstatSync } from 'node:fs'
import { join } from 'node:path'
import type { Project } from '../../../shared/methods/projects.ts'
import type { App, Proposal } from '../../../shared/methods/setup.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { ignoredAmong, listIgnored } from '../../platform/git/index.ts'
import { isInside, realPath } from '../../platform/system/index.ts'
import type { KeyFiles } from '../dotenv/index.ts'
import { listDotenvFiles, readAllValues } from '../isolation/index.ts'
import { appPortVariable } from '../setup/index.ts'
import { firstFree } from '../worktrees/index.ts'
import { fixedAddressNotes, ownValues } from './dotenv-values.ts'
import { combined, type Detector, type FoundApp } from './findings.ts'
import { detectNode } from './node.ts'
import { detectGo, detectRuby, detectRust } from './other-languages.ts'
import { composeApp, findCompose, withProcfile } from './process-files.ts'
import { detectPython } from './python.ts'
import { Repository } from './repository.ts'
import { sqliteFilesAmong } from './sqlite-files.ts'

const DETECTORS: Detector[] = [detectNode, detectPython, detectRuby, detectGo, detectRust]

const AGENT_SETTINGS = [
  '.claude/settings.local.json',
  'CLAUDE.local.md',
  'AGENTS.override.md',
  '.mcp.json',
  '.codex/config.toml',
  '.gemini/settings.json',
  '.cursor/mcp.json',
  '.aider.conf.yml',
]
const LOCAL_SETTINGS =
  /(^|\/)(\.env(\..+)?|\.envrc|\.flaskenv|\.dev\.vars|\.npmrc|\.?mise\.local\.toml|local_settings\.py|(docker-)?compose\.override\.ya?ml)$/
const KIND_ORDER: FoundApp['kind'][] = ['page', 'api', 'portless']
/** More at once would not fit most machines ten times over. */
const MAX_STARTED_APPS = 8
const MAX_APPS = 40

type Deps = Pick<Foundations, 'git' | 'loginEnvironment'> & { keyFiles: Pick<KeyFiles, 'imported'> }

/** Pages first, each with a name whose port variable is its own. */
function arranged(apps: FoundApp[]): FoundApp[] {
  const taken = new Set<string>()
  return apps
    .toSorted((first, second) => KIND_ORDER.indexOf(first.kind) - KIND_ORDER.indexOf(second.kind))
    .slice(0, MAX_APPS)
    .map((app, index) => {
      const plain =
        app.name
          .replace(/[^\w.-]+/g, '-')
          .replace(/^-|-$/g, '')
          .slice(0, 50) || 'app'
      const name = firstFree(plain, (candidate) => taken.has(appPortVariable(candidate)))
      taken.add(appPortVariable(name))
      return { ...app, name, onRequest: app.onRequest || index >= MAX_STARTED_APPS }
    })
}

function toApp(
  { name, steps, stop = [], kind, page = '/', usualPort, onRequest }: FoundApp,
  hasPages: boolean,
): App {
  return {
    name,
    steps,
    stop,
    page: kind === 'page' || (kind === 'api' && !hasPages) ? page : null,
    port: null,
    ...(usualPort && { usualPort }),
    ...(onRequest && { onRequest }),
    ...(kind === 'portless' && { portless: true }),
  }
}

export async function proposeSetup(
  { git, loginEnvironment, keyFiles }: Deps,
  { id, path: root }: Pick<Project, 'id' | 'path'>,
): Promise<Proposal> {
  const repository = await Repository.open(git, root, await loginEnvironment())
  const found = combined((await Promise.all(DETECTORS.map((detect) => detect(repository)))).flat())
  const [ignored, dotenvFiles, compose] = await Promise.all([
    listIgnored(git, root),
    listDotenvFiles(git, root),
    findCompose(repository),
  ])

  // A link to another of the project's dotenv files follows that one.
  const isOwnFile = (file: string): boolean =>
    !lstatSync(join(root, file), { throwIfNoEntry: false })?.isSymbolicLink() ||
    !isInside(realPath(root), realPath(join(root, file)))
  const values = await readAllValues(root, dotenvFiles.filter(isOwnFile))
  const keys = keyFiles.imported(id)
  const native = await withProcfile(repository, found.apps)
  const apps = arranged(compose.file && native.length === 0 ? [composeApp(compose, true, true)] : native)
  const own = ownValues(root, values, { apps, compose: compose.ports }, (file, name) =>
    keys.some((key) => key.file === file && key.name === name),
  )
  if (compose.file && native.length > 0)
    apps.push(composeApp(compose, false, JSON.stringify(own.dotenv).includes('SPINNEY_COMPOSE_')))

  const wanted = [...found.include, ...AGENT_SETTINGS].filter((path) => repository.has(path))
  const include = new Set([
    ...(await ignoredAmong(git, root, wanted)),
    ...ignored.filter((path) => LOCAL_SETTINGS.test(path)),
  ])
  const hasPages = apps.some(({ kind }) => kind === 'page')
  const heldBack = own.sharesDatabase && own.databases.length === 0 && found.migrate.length > 0
  return {
    draft: {
      include: [...include].sort().map((path) => ({ path, link: false })),
      dotenv: own.dotenv,
      databases: [...own.databases, ...(await sqliteFilesAmong(root, ignored)).map((path) => ({ path }))],
      compose: compose.file,
      setup: found.install,
      migrate: heldBack ? [] : found.migrate,
      run: apps.map((app) => toApp(app, hasPages)),
      cleanup: [],
      checks: found.checks,
      env: {},
    },
    notes: [
      ...own.notes,
      ...(heldBack ? ['No migration is run, since it would change that database for everyone.'] : []),
      ...found.notes,
      ...compose.notes,
      ...(await fixedAddressNotes(repository, apps)),
    ],
  }
}
