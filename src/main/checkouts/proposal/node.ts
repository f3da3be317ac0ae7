// npm, pnpm, yarn and bun, with their workspaces.
import { join, posix } from 'node:path'
import { detect } from 'package-manager-detector/detect'
import picomatch from 'picomatch'
import { parseDocument } from 'yaml'
import { z } from 'zod'
import { within } from '../setup/index.ts'
import type { Detector, Findings } from './findings.ts'
import { appsIn, nxApps } from './node-apps.ts'
import { localProgram, readManifest, type Manifest, type Scope } from './node-scripts.ts'
import type { Repository } from './repository.ts'

interface Manager {
  /** It must mend a copied folder, never wipe it as `npm ci` does. */
  install: string
  /** pnpm and bun link each file from their store, which is quicker than a copy and takes no room. */
  copies: string[]
}

const MANAGERS: Record<string, Manager> = {
  // Without `--no-save`, another version of npm would rewrite the lockfile in every worktree.
  npm: { install: 'npm install --no-save --prefer-offline --no-audit --no-fund', copies: ['node_modules'] },
  yarn: {
    install: 'yarn install',
    copies: ['node_modules', '.yarn/cache', '.yarn/unplugged', '.pnp.cjs', '.pnp.loader.mjs'],
  },
  pnpm: { install: 'pnpm install --prefer-offline', copies: [] },
  bun: { install: 'bun install', copies: [] },
}
const CHECK_SCRIPTS = [['lint'], ['typecheck', 'type-check', 'check-types'], ['test']]
const NO_CHECK = /no test specified|--fix|--write|--watch(?!All=false|=false)/
const MIGRATE_SCRIPTS = [
  'db:migrate:deploy',
  'migrate:deploy',
  'db:migrate',
  'migrate',
  'migrate:latest',
  'migration:run',
]
const BUILT_ENTRY = /["/](dist|build|out)\//

interface Package {
  folder: string
  manifest: Manifest
}

/** A folder that is installed by itself, with the members of its workspace. */
interface Installation {
  scope: Scope
  root: Package
  members: Package[]
}

async function membersOf(repository: Repository, { folder, manifest }: Package): Promise<Package[]> {
  const pnpm: unknown = parseDocument(await repository.text(folder, 'pnpm-workspace.yaml')).toJS()
  const globs =
    z.object({ packages: z.array(z.string()) }).safeParse(pnpm).data?.packages ?? manifest.workspaces
  const from = (patterns: string[]): string[] =>
    patterns.map((glob) => posix.join(folder, glob.replace(/^!|\/$/g, '')))
  const isMember = picomatch(from(globs.filter((glob) => !glob.startsWith('!'))), {
    ignore: from(globs.filter((glob) => glob.startsWith('!'))),
  })
  const folders = repository
    .below(folder, /\/package\.json$/)
    .map(posix.dirname)
    .filter((one) => isMember(one))
  return Promise.all(
    folders.map(async (one) => ({ folder: one, manifest: await readManifest(repository, one) })),
  )
}

async function findInstallations(repository: Repository): Promise<Installation[]> {
  const installations: Installation[] = []
  for (const folder of repository.packagesWith(['package.json'])) {
    if (installations.some(({ members }) => members.some((member) => member.folder === folder))) continue
    const root = { folder, manifest: await readManifest(repository, folder) }
    const members = await membersOf(repository, root)
    const found = await detect({ cwd: join(repository.root, folder), stopDir: repository.root }).catch(
      () => null,
    )
    const runner =
      found && found.name in MANAGERS
        ? found.name
        : repository.has(folder, 'pnpm-workspace.yaml')
          ? 'pnpm'
          : 'npm'
    const names = new Map(members.map((member) => [member.manifest.name, member.folder]))
    installations.push({ scope: { repository, runner, members: names }, root, members })
  }
  return installations
}

/** A package that others import from its build output, after those that it needs itself. */
function librariesToBuild(members: Package[]): Package[] {
  const ordered = new Set<Package>()
  const needed = ({ manifest }: Package): Package[] =>
    members.filter((member) =>
      Object.hasOwn({ ...manifest.dependencies, ...manifest.devDependencies }, member.manifest.name),
    )
  const visit = (library: Package, path: Package[]): void => {
    if (ordered.has(library) || path.includes(library)) return
    for (const inner of needed(library)) visit(inner, [...path, library])
    ordered.add(library)
  }
  for (const library of members.flatMap(needed)) visit(library, [])
  return [...ordered].filter(
    ({ manifest }) =>
      manifest.scripts.build && BUILT_ENTRY.test(JSON.stringify([manifest.main, manifest.exports])),
  )
}

function checksOf({ scope, root, members }: Installation): string[] {
  const check = ({ folder, manifest: { scripts } }: Package, names: string[]): string[] => {
    const name = names.find((one) => scripts[one] && !NO_CHECK.test(scripts[one]))
    return name ? [within(folder, `${scope.runner} run ${name}`)] : []
  }
  return CHECK_SCRIPTS.flatMap((names) => {
    const forAll = check(root, names)
    return forAll.length > 0 ? forAll : members.flatMap((member) => check(member, names))
  })
}

/** A member's own script goes before the root's, which would only call it through a task runner. */
function migrationsOf({ scope: { runner, repository }, root, members }: Installation): string[] {
  const migration = ({ folder, manifest: { scripts } }: Package): string[] => {
    // With no migration files, the project pushes its schema, and a migration would pass with nothing done.
    const pushes = scripts['db:push'] && repository.below(folder, /\.sql$/).length === 0
    if (pushes) return [within(folder, `${runner} run db:push`)]
    const name = MIGRATE_SCRIPTS.find((one) => scripts[one])
    // `migrate dev` asks questions, and may reset the database.
    if (name && !/migrate dev/.test(scripts[name] ?? '')) return [within(folder, `${runner} run ${name}`)]
    return repository.has(folder, 'prisma/migrations')
      ? [within(folder, localProgram(runner, 'prisma migrate deploy'))]
      : []
  }
  const ofMembers = members.flatMap(migration)
  return ofMembers.length > 0 ? ofMembers : migration(root)
}

function findingsOf(installation: Installation): Partial<Findings> {
  const { scope, root, members } = installation
  const { install, copies } = MANAGERS[scope.runner]!
  const generatesClient = ({ folder }: Package): boolean =>
    scope.repository.has(folder, 'prisma/schema.prisma')
  return {
    include: [root, ...members].flatMap(({ folder }) => copies.map((name) => posix.join(folder, name))),
    install: [
      within(root.folder, install),
      ...[root, ...members]
        .filter(generatesClient)
        .map(({ folder }) => within(folder, localProgram(scope.runner, 'prisma generate'))),
      ...librariesToBuild(members).map(({ folder }) => within(folder, `${scope.runner} run build`)),
    ],
    migrate: migrationsOf(installation),
    checks: checksOf(installation),
  }
}

export const detectNode: Detector = async (repository) => {
  const installations = await findInstallations(repository)
  const isSample = (folder: string): boolean =>
    /(^|\/)(examples?|fixtures?|templates?|playgrounds?)\//.test(folder)
  const apps = await appsIn(
    installations.flatMap(({ scope, root, members }) =>
      [root, ...members]
        .filter(({ folder }) => !isSample(folder))
        .map(({ folder }): [string, Scope] => [folder, scope]),
    ),
  )
  const atRoot = installations.find(({ root }) => root.folder === '.')
  return [
    ...installations.map(findingsOf),
    { apps: [...apps, ...(atRoot ? await nxApps(atRoot.scope, apps) : [])] },
  ]
}
