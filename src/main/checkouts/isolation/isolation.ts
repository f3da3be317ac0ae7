// Gives a worktree its own addresses and data. Its files are pointed at a database copy before that is made, so
// that no failure leaves them pointing at the main checkout's. The main checkout is only ever read.
import { existsSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { basename, delimiter, dirname, join } from 'node:path'
import { memberName, ownMember } from '../../../shared/members.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { gitDirOf, ignoredAmong } from '../../platform/git/index.ts'
import {
  isInside,
  isTaken,
  keepingTrust,
  KeyedQueue,
  realPath,
  type Environment,
} from '../../platform/system/index.ts'
import { copySqlite, type Copy, type DatabaseCopies } from '../databases/index.ts'
import type { KeyFiles } from '../dotenv/index.ts'
import type { Ports } from '../ports/index.ts'
import type { Projects } from '../projects/index.ts'
import {
  EMPTY_SETUP,
  expanded,
  namesAbsentMember,
  setupVariables,
  type Setup,
  type Setups,
} from '../setup/index.ts'
import type { Worktrees } from '../worktrees/index.ts'
import { composeOf, spinneyVariables, type Neighbour, type Place } from './addresses.ts'
import { composePortVariable, dotenvBeside, overrideText, type Compose } from './compose.ts'
import { planDatabases, type Planned } from './database-plan.ts'
import { DotenvWriter, type DotenvValues } from './dotenv-writer.ts'
import { neighboursNamed, withNeighbours, withoutDeparted } from './neighbours.ts'
import { reviewSharing, type Sharing } from './review.ts'

type Deps = Foundations & {
  projects: Projects
  worktrees: Worktrees
  setups: Setups
  ports: Ports
  copies: DatabaseCopies
  keyFiles: KeyFiles
}

const COMPOSE_VARIABLES = ['COMPOSE_PROJECT_NAME', 'COMPOSE_FILE']

export interface Provided {
  /** A phrase for each database. */
  details: string[]
  warnings: string[]
}

export function needsIsolating({ dotenv, databases, compose }: Setup): boolean {
  return Object.keys(dotenv).length > 0 || databases.length > 0 || compose !== null
}

/** The dotenv files in which a worktree gets values of its own. */
export function rewrittenFiles({ dotenv, databases, compose }: Setup): string[] {
  const files = [...Object.keys(dotenv), ...databases.flatMap(({ file }) => file ?? [])]
  return [...new Set([...files, ...(compose ? [dotenvBeside(compose)] : [])])]
}

export function rewrittenNames({ dotenv, databases, compose }: Setup): string[] {
  return [
    ...Object.values(dotenv).flatMap((values) => Object.keys(values)),
    ...databases.flatMap(({ variable }) => variable ?? []),
    ...(compose ? COMPOSE_VARIABLES : []),
  ]
}

/** In the worktree's own Git folder, where no commit can take it along. */
const overridePath = ({ path }: Worktree): string => join(gitDirOf(path), 'spinney-compose.yaml')

export class Isolation {
  private readonly deps: Deps
  private readonly writer: DotenvWriter
  private readonly queue = new KeyedQueue()

  constructor(deps: Deps) {
    this.deps = deps
    this.writer = new DotenvWriter(deps)
  }

  /** Its setup also has the values that point at the other members of the worktree's task. */
  async placeOf(worktree: Worktree, setup: Setup): Promise<Place> {
    const { git, projects, ports } = this.deps
    const [window, neighbours] = await Promise.all([ports.lease(worktree), this.neighboursOf(worktree)])
    const place = { project: projects.get(worktree.projectId), worktree, setup, window, neighbours }
    return { ...place, setup: await withNeighbours(git, place) }
  }

  async setupInTask(worktree: Worktree, setup: Setup): Promise<Setup> {
    return worktree.members ? (await this.placeOf(worktree, setup)).setup : setup
  }

  /** The worktree's values that no file could take, as variables. A name with two values gets neither. */
  async variables(place: Place, compose: Compose | null): Promise<Environment> {
    const files = this.writer.unwritable(place.worktree.id)
    if (files.length === 0) return {}
    const values = this.wanted(place, compose, await this.plan(place))
    const pairs = files.flatMap((file) => [...(values.get(file) ?? [])])
    return Object.fromEntries(
      pairs.filter(([name, value]) => pairs.every(([other, its]) => other !== name || its === value)),
    )
  }

  /** Brings the worktree's dotenv files in line with its ports and its databases' names. Returns warnings. */
  async point(
    worktree: Worktree,
    setup: Setup,
    { makeMissingFiles }: { makeMissingFiles: boolean },
  ): Promise<string[]> {
    if (worktree.isMain || !(needsIsolating(setup) || worktree.members)) return []
    return this.queue.run(worktree.id, async () => {
      const place = await this.placeOf(worktree, setup)
      const [compose, plan] = await Promise.all([composeOf(place), this.plan(place)])
      for (const one of plan) if (one.kind === 'to-point') this.deps.copies.name(worktree, one.origin)
      if (compose) await this.writeOverride(place, compose)
      const wanted = this.wanted(place, compose, plan)
      const values = await withoutDeparted(this.deps.git, place, wanted, (...written) =>
        this.writer.namesDeparted(worktree, ...written),
      )
      let warnings: string[] = []
      const write = async (): Promise<void> => {
        warnings = await this.writer.write({
          main: place.project.path,
          worktree,
          values,
          membersNamed: (file, name) => neighboursNamed(place, place.setup.dotenv[file]?.[name] ?? ''),
          creates: (file) =>
            makeMissingFiles || (compose !== null && file === dotenvBeside(compose.files[0] ?? '')),
          isDecided: (file, name) =>
            plan.some((one) => one.kind === 'to-point' && one.file === file && one.variable === name),
        })
      }
      const editsTrustedFile = [...values.keys()].some((file) => basename(file) === '.envrc')
      await (editsTrustedFile
        ? keepingTrust(worktree.path, await this.deps.loginEnvironment(worktree.path), write)
        : write())
      return warnings
    })
  }

  /**
   * Makes the database copies that are missing. `brought` are paths that Smart Copy has just placed: a plain copy of
   * a live SQLite file may be torn, so it is taken again. With `trustRecords`, no server is asked about a made copy.
   */
  async provide(
    worktree: Worktree,
    setup: Setup,
    {
      signal,
      brought = [],
      trustRecords = false,
    }: { signal: AbortSignal; brought?: string[]; trustRecords?: boolean },
  ): Promise<Provided> {
    const provided: Provided = { details: [], warnings: [] }
    if (worktree.isMain || setup.databases.length === 0) return provided
    const place = await this.placeOf(worktree, setup)
    for (const copy of this.copiesIn(place, await this.plan(place))) {
      if (trustRecords && copy.state === 'made') continue
      const outcome = await this.deps.copies.provide(copy, signal)
      provided.details.push(basename(copy.name))
      if (outcome === 'empty')
        provided.warnings.push(
          `The database ${copy.origin.name} does not exist yet, so this worktree’s starts empty.`,
        )
      else if (outcome === 'copied' && copy.state === 'made')
        provided.warnings.push(
          `The database ${copy.name} was gone, so it was copied afresh from ${copy.origin.name}.`,
        )
    }
    for (const path of setup.databases.flatMap(({ path }) => path ?? [])) {
      const refusal = await this.queue.run(worktree.id, () => this.provideFile(place, path, brought))
      if (refusal) provided.warnings.push(`${path} was not copied: ${refusal}.`)
      else provided.details.push(path)
    }
    return provided
  }

  /** The main checkout's dotenv files that the worktree should have a copy of, and lacks. */
  async lackedFiles(worktree: Worktree, setup: Setup): Promise<string[]> {
    const { git, projects } = this.deps
    const main = projects.get(worktree.projectId).path
    const lacked = rewrittenFiles(setup).filter((file) => {
      const path = join(worktree.path, file)
      return existsSync(join(main, file)) && !isTaken(path) && existsSync(dirname(path))
    })
    return lacked.length === 0 ? [] : ignoredAmong(git, worktree.path, lacked)
  }

  async review(worktree: Worktree, setup: Setup, env: Environment): Promise<Sharing> {
    const place = await this.placeOf(worktree, setup)
    return reviewSharing(this.deps.git, place, await this.plan(place), env)
  }

  forgetAllBut(worktreeIds: string[]): void {
    this.writer.forgetAllBut(worktreeIds)
  }

  private neighboursOf(worktree: Worktree): Promise<Neighbour[]> {
    const { projects, worktrees, setups, ports } = this.deps
    const others = worktrees
      .membersOf(worktree)
      .filter((other) => other.id !== worktree.id && ownMember(other)?.state !== 'missing')
    return Promise.all(
      others.map(async (other) => {
        const project = projects.get(other.projectId)
        return {
          project,
          worktree: other,
          name: memberName(other),
          // Only its apps' names and ports are used, so it need not be approved. A broken one says so where it runs.
          setup: await setups.load(project).catch(() => EMPTY_SETUP),
          window: other.ports ?? (await ports.lease(other)),
          mainWindow: worktrees.known(project.id).find(({ isMain }) => isMain)?.ports ?? null,
        }
      }),
    )
  }

  private async plan(place: Place): Promise<Planned[]> {
    return planDatabases(this.deps, place, await this.deps.loginEnvironment())
  }

  private copiesIn({ worktree }: Place, plan: Planned[]): Copy[] {
    const all = plan.flatMap((one) => {
      if (one.kind === 'shared') return []
      return one.kind === 'own' ? one.copy : (this.deps.copies.find(worktree.id, one.source) ?? [])
    })
    return [...new Map(all.map((copy) => [copy.name, copy])).values()]
  }

  private wanted(place: Place, compose: Compose | null, plan: Planned[]): DotenvValues {
    const { project, worktree, setup } = place
    const own = spinneyVariables(place, compose)
    const variables = { ...setupVariables(setup, own), ...own }
    const keys = this.deps.keyFiles.imported(project.id)
    const values: DotenvValues = new Map()
    const set = (file: string, name: string, value: string): void => {
      if (!keys.some((key) => key.file === file && key.name === name))
        values.set(file, (values.get(file) ?? new Map<string, string>()).set(name, value))
    }
    for (const [file, templates] of Object.entries(setup.dotenv))
      for (const [name, template] of Object.entries(templates)) {
        const value = expanded(template, variables)
        if (!namesAbsentMember(value)) set(file, name, value)
      }
    if (compose) {
      const file = dotenvBeside(compose.files[0] ?? '')
      const paths = [...compose.files.map((one) => join(worktree.path, one)), overridePath(worktree)]
      set(
        file,
        'COMPOSE_PROJECT_NAME',
        `${project.name.toLowerCase().replace(/[^a-z0-9]/g, '') || 'project'}-${worktree.id}`,
      )
      set(file, 'COMPOSE_FILE', paths.join(delimiter))
    }
    for (const one of plan) {
      if (one.kind === 'shared' || !one.source) continue
      const copy = this.deps.copies.find(worktree.id, one.source)
      if (copy) set(one.file, one.variable, one.source.valueFor(copy.name))
    }
    return values
  }

  private async writeOverride(place: Place, compose: Compose): Promise<void> {
    const own = spinneyVariables(place, compose)
    const text = overrideText(
      compose,
      place.worktree.id,
      (published) => own[composePortVariable(published)] ?? '',
    )
    await writeFile(overridePath(place.worktree), text)
  }

  /** Returns why it was not copied, if so. A file that the worktree has worked on stays. */
  private async provideFile(
    { project, worktree }: Place,
    path: string,
    brought: string[],
  ): Promise<string | null> {
    const [source, target] = [join(project.path, path), join(worktree.path, path)]
    const isOutside = (file: string): boolean => !isInside(realPath(worktree.path), realPath(file))
    if (isOutside(dirname(target))) return 'its folder is a link out of the worktree, so it is shared'
    const isFresh = brought.some((placed) => `${path}/`.startsWith(`${placed}/`))
    if (isTaken(target) && !isFresh && !isOutside(target)) return null
    if (!existsSync(source)) return 'the main checkout has no such file'
    if ((await ignoredAmong(this.deps.git, worktree.path, [path])).length === 0)
      return 'Git does not ignore it'
    await mkdir(dirname(target), { recursive: true })
    await copySqlite(source, target)
    return null
  }
}
