// Which of the programs that a package's scripts start are apps, and which port each takes by itself.
import { posix } from 'node:path'
import { parse } from 'jsonc-parser'
import { z } from 'zod'
import { shellWord, within } from '../setup/index.ts'
import { appNameFor, type FoundApp } from './findings.ts'
import {
  launchesOf,
  localProgram,
  readManifest,
  withArguments,
  type Scope,
  type ScriptCommand,
} from './node-scripts.ts'
import { portIn, type Repository } from './repository.ts'
import { OWN_PORT, serverFor, withoutPrefixes } from './servers.ts'

const START_SCRIPTS = ['dev', 'start:dev', 'develop', 'devstart', 'start', 'serve']
/** These only start the workspace's packages, each of which is looked at by itself. */
const STARTS_PACKAGES =
  /^(turbo|nx|lerna|moon|vp run|yarn workspaces)\b|^(pnpm|npm|bun)\b.* (-r|--recursive|--parallel|--workspaces|-ws|--filter|-F)\b/
const WATCHER =
  /^(tsc|tsup|tsdown|rollup|unbuild|tailwindcss|postcss|sass|esbuild|swc|babel|graphql-codegen|chokidar|vite build|webpack|electron|electron-vite|electron-forge)\b/
const SERVER_PACKAGES =
  /^(express|hono|fastify|koa|elysia|h3|polka|restify|@hapi\/hapi|@nestjs\/core|@adonisjs\/core|@apollo\/server|graphql-yoga)$/
const SERVES = /\.listen\(|\bserve\(|\bcreateServer\(/
const SOURCE = /^(?!.*(node_modules|\.test\.|\.spec\.|\.config\.|\btests?\/))(bin\/www|.*\.[cm]?[jt]s)$/
const PORT_IN_COMMAND = /(?:--port[= ]|-p |\bPORT=)(\d+)/
const PORT_IN_CODE =
  /(?:\.listen\(\s*|\bPORT\b[^\n;]{0,20}?(?:\|\||\?\?|=)\s*['"]?|\bport['"]?\s*[:=]\s*)(\d{4,5})\b/

const NxProject = z.object({
  name: z.string().optional(),
  projectType: z.string().optional(),
  targets: z.record(z.string(), z.object({ executor: z.string().optional() })).catch({}),
})

/** The files that start a server, the one that the command names first. */
async function serverSource(
  repository: Repository,
  folder: string,
  program: string,
): Promise<string | undefined> {
  const named = program
    .split(' ')
    .map((word) => posix.join(folder, word))
    .filter((file) => repository.files.includes(file))
  return (await repository.search([...named, ...repository.below(folder, SOURCE)], SERVES))?.file
}

async function portInFiles(repository: Repository, files: string[]): Promise<number | undefined> {
  return portIn((await repository.search(files, PORT_IN_CODE))?.match[1])
}

async function appFor(repository: Repository, launch: ScriptCommand): Promise<FoundApp> {
  const { program, programFolder: folder, part } = launch
  const name =
    part && folder === launch.folder ? part.replace(/^(dev|start)[:-]|[:-]dev$/, '') : appNameFor(folder)
  const run = (args: string): string[] => [within(launch.folder, withArguments(launch, args))]
  const fixed = portIn(PORT_IN_COMMAND.exec(program)?.[1])
  const server = serverFor(program)
  if (server) {
    const configured =
      server.config && (await portInFiles(repository, repository.below(folder, server.config)))
    const fromDotenv = server.portArguments ? undefined : await repository.dotenvPort(folder)
    const usualPort = fixed ?? configured ?? fromDotenv ?? server.defaultPort
    return { name, folder, kind: 'page', steps: run(server.portArguments), usualPort }
  }
  if (WATCHER.test(withoutPrefixes(program))) return { name, folder, kind: 'portless', steps: run('') }

  const { dependencies } = await readManifest(repository, folder)
  const source = await serverSource(repository, folder, program)
  const isServer = source !== undefined || Object.keys(dependencies).some((one) => SERVER_PACKAGES.test(one))
  const usualPort =
    fixed ?? (await repository.dotenvPort(folder)) ?? (await portInFiles(repository, source ? [source] : []))
  // What is not understood at the root is most likely the app itself.
  if (!isServer && (folder !== '.' || part)) return { name, folder, kind: 'portless', steps: run('') }
  return { name, folder, kind: 'api', steps: run(''), usualPort }
}

/** The apps of some packages. A program that several scripts start counts once. */
export async function appsIn(scopes: [folder: string, scope: Scope][]): Promise<FoundApp[]> {
  const seen = new Set<string>()
  const apps: FoundApp[] = []
  // The root comes last, since its scripts often start the others'.
  for (const [folder, scope] of scopes.toSorted(
    ([first], [second]) => Number(first === '.') - Number(second === '.'),
  )) {
    const { scripts } = await readManifest(scope.repository, folder)
    const script = START_SCRIPTS.find((name) => scripts[name])
    if (!script) continue
    for (const launch of await launchesOf(scope, folder, `${scope.runner} run ${script}`)) {
      const key = JSON.stringify([launch.programFolder, launch.program])
      if (seen.has(key) || STARTS_PACKAGES.test(withoutPrefixes(launch.program))) continue
      seen.add(key)
      const app = await appFor(scope.repository, launch)
      // A library's `start` is a program of its own, not a part of the running project.
      if (app.kind !== 'portless' || script === 'dev') apps.push(app)
    }
  }
  return apps
}

/** Nx keeps an app's targets in `project.json`, or infers them, so its package may have no scripts at all. */
export async function nxApps({ repository, runner }: Scope, known: FoundApp[]): Promise<FoundApp[]> {
  if (!repository.has('nx.json')) return []
  const apps: FoundApp[] = []
  for (const file of repository.below('.', /^(?!.*e2e)(apps\/.*\/package|.*project)\.json$/)) {
    const folder = posix.dirname(file)
    const project = NxProject.safeParse(parse(await repository.text(file))).data
    const isApp = project?.projectType ? project.projectType === 'application' : folder.startsWith('apps/')
    if (!project?.name || !isApp || [...known, ...apps].some((app) => app.folder === folder)) continue
    const [config = ''] = repository.below(folder, /^(vite|next|nuxt|astro|rsbuild)\.config\.\w+$/)
    const isNext = /next\.config/.test(config)
    const target = ['dev', 'serve'].find((name) => project.targets[name]) ?? (isNext ? 'dev' : 'serve')
    const executor = project.targets[target]?.executor ?? ''
    // To the Node executor, `--port` is the debugger's.
    const isPage = config !== '' || /dev-server|:server$/.test(executor)
    const source = isPage ? config || file : await serverSource(repository, folder, '')
    const command = localProgram(runner, `nx run ${shellWord(`${project.name}:${target}`)}`)
    apps.push({
      name: appNameFor(folder),
      folder,
      kind: isPage ? 'page' : 'api',
      steps: [isPage ? `${command} --port ${OWN_PORT}` : command],
      usualPort: (await portInFiles(repository, source ? [source] : [])) ?? (isPage && !isNext ? 4200 : 3000),
    })
  }
  return apps
}
