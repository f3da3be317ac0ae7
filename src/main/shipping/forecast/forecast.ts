// Nothing here runs until someone asks. A question then costs a snapshot of each worktree that changed, and a
// merge for each pair that overlaps and has not been merged in this state before.
import { join } from 'node:path'
import { messageOf } from '../../../shared/errors.ts'
import type { Clash, ClashingFile, Forecast } from '../../../shared/methods/conflicts.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import { hasFiles, type Watcher, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { mergeTrees, operationInProgress, type Base } from '../../platform/git/index.ts'
import { KeyedQueue, SharedReads } from '../../platform/system/index.ts'
import type { Footings } from '../branches/index.ts'
import type { Proofs } from '../merge-proof/index.ts'
import { ObjectStore } from './object-store.ts'
import { landingOrder } from './order.ts'
import { clashingFiles } from './regions.ts'
import { overlap, readSide, withOwnWorkOnly, type Party, type Side } from './sides.ts'

type Deps = Foundations & {
  projects: Projects
  worktrees: Worktrees
  watcher: Watcher
  proofs: Proofs
  footings: Footings
}

interface Memory {
  objects: ObjectStore
  sides: Map<string, Side>
  /** The conflicting files, by the keys of both parties. */
  merges: Map<string, string[]>
}

interface Contender {
  worktree: Worktree
  name: string
  side: Side
}

export interface Survey extends Forecast {
  /** The worktrees that have something to land. */
  contenders: Contender[]
}

/** Between branches that left the base at different times, Git also finds the base's own conflicts with one of them. */
function isBetween(a: Side, b: Side, path: string): boolean {
  const fromBase = a.base.own.files.has(path) !== b.base.own.files.has(path)
  return !fromBase || (a.own.files.has(path) && b.own.files.has(path))
}

export class Forecaster {
  private readonly deps: Deps
  private readonly memories = new Map<string, Memory>()
  private readonly changed = new Set<string>()
  private readonly reads = new SharedReads<Survey>()
  /** Nothing may read a project's objects while they are cleared. */
  private readonly turns = new KeyedQueue()

  constructor(deps: Deps) {
    this.deps = deps
    const announce = ({ projectId }: Worktree): void => deps.events.changed('conflicts', { projectId })
    deps.watcher.changed.on((worktree) => {
      if (worktree.isMain) return
      this.changed.add(worktree.id)
      announce(worktree)
    })
    deps.worktrees.forgotten.on((worktree) => {
      this.changed.delete(worktree.id)
      this.memories.get(worktree.projectId)?.sides.delete(worktree.id)
      announce(worktree)
    })
  }

  survey(projectId: string, fresh: boolean): Promise<Survey> {
    return this.reads.read(`${projectId} ${fresh}`, () =>
      this.turns.run(projectId, () => this.look(projectId, fresh)),
    )
  }

  /** Empty if the pair does not clash now. */
  lines(projectId: string, aId: string, bId: string | null): Promise<ClashingFile[]> {
    const { git, projects } = this.deps
    return this.turns.run(projectId, async () => {
      const { pairs, contenders } = await this.look(projectId, false)
      const clash = pairs.find(
        (pair) => (pair.aId === aId && pair.bId === bId) || (pair.aId === bId && pair.bId === aId),
      )
      const [a, b] = [aId, bId].map((id) => contenders.find(({ worktree }) => worktree.id === id)?.side)
      if (!clash || !a) return []
      const { objects } = this.memoryOf(projectId)
      objects.count()
      return clashingFiles(
        git,
        projects.get(projectId).commonDir,
        [a.commit, (b ?? a.base).commit],
        clash.files,
        objects.env,
      )
    })
  }

  private memoryOf(projectId: string): Memory {
    const { home, projects } = this.deps
    const memory = this.memories.get(projectId) ?? {
      objects: new ObjectStore(join(home, 'forecast', projectId), projects.get(projectId).commonDir),
      sides: new Map(),
      merges: new Map(),
    }
    this.memories.set(projectId, memory)
    return memory
  }

  private async look(projectId: string, fresh: boolean): Promise<Survey> {
    const { git, projects } = this.deps
    const memory = this.memoryOf(projectId)
    if (memory.objects.full) {
      await memory.objects.clear([...memory.sides.values()].reduce((sum, { bytes }) => sum + bytes, 0))
      memory.sides.clear()
    }
    const { contenders, skipped } = await this.readSides(projectId, memory, fresh)

    const { commonDir } = projects.get(projectId)
    const merges = new Map<string, string[]>()
    const conflictsOf = async (a: Party, b: Party): Promise<string[]> => {
      if (!overlap(a.own, b.own)) return []
      const key = [a.key, b.key].sort().join(' ')
      if (!memory.merges.has(key)) memory.objects.count()
      const files =
        memory.merges.get(key) ??
        (await mergeTrees(git, commonDir, a.commit, b.commit, memory.objects.env)).conflicts
      merges.set(key, files)
      return files
    }
    const pairs = await Promise.all(
      contenders.flatMap(({ worktree, name, side }, index): Promise<Clash>[] => {
        const from = { a: name, aId: worktree.id }
        // A stacked branch meets its parent's commits as its base, and its uncommitted work here.
        return [
          conflictsOf(side, side.base).then((files) => ({ ...from, b: worktree.base, bId: null, files })),
          ...contenders.slice(index + 1).map(async (other) => ({
            ...from,
            b: other.name,
            bId: other.worktree.id,
            files: (await conflictsOf(side, other.side)).filter((path) => isBetween(side, other.side, path)),
          })),
        ]
      }),
    )
    memory.merges = merges
    const clashes = pairs.filter(({ files }) => files.length > 0)
    const order = landingOrder(
      contenders.map(({ worktree }) => worktree),
      clashes,
    )
    return { pairs: clashes, order: order.map(({ branch, title }) => branch ?? title), skipped, contenders }
  }

  private async readSides(
    projectId: string,
    { sides, objects }: Memory,
    fresh: boolean,
  ): Promise<Pick<Survey, 'contenders' | 'skipped'>> {
    const { git, worktrees, watcher, proofs, footings } = this.deps
    const live = (await worktrees.list(projectId)).filter(
      (each) => !each.isMain && each.branch !== each.base && hasFiles(each),
    )
    const bases = new Map<string, Promise<Base>>()
    const skipped: Forecast['skipped'] = []

    const read = async (worktree: Worktree): Promise<Contender[]> => {
      const name = worktree.branch ?? worktree.title
      try {
        if (!bases.has(worktree.base)) bases.set(worktree.base, worktrees.baseOf(worktree))
        const base = await bases.get(worktree.base)!
        const known = sides.get(worktree.id)
        const stale =
          this.changed.delete(worktree.id) ||
          fresh ||
          !watcher.active ||
          known?.head !== worktree.head ||
          known?.base.commit !== base.tip
        const operation = stale && (await operationInProgress(git, worktree.path))
        if (operation) throw new Error(`A ${operation} is in progress.`)
        let side = stale || !known ? await readSide(git, worktree.path, base.tip, objects, known) : known
        // What a squash or a parent has brought into the base must not conflict with itself.
        const start =
          side !== known &&
          overlap(side.own, side.base.own) &&
          (await footings.startOf(worktree, side.head, base))
        if (start) side = await withOwnWorkOnly(git, worktree.path, side, start, objects)
        sides.set(worktree.id, side)
        // A squashed branch still differs from where it started, but has nothing left to land.
        const mayBeMerged = side.commit === side.head && overlap(side.own, side.base.own)
        const done =
          side.own.files.size === 0 ||
          (mayBeMerged && (await proofs.of(projectId, side.head, base)).verdict === 'held')
        return done ? [] : [{ worktree, name, side }]
      } catch (error) {
        sides.delete(worktree.id)
        skipped.push({ branch: name, why: messageOf(error) })
        return []
      }
    }
    return { contenders: (await Promise.all(live.map(read))).flat(), skipped }
  }
}
