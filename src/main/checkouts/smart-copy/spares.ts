// One copy of a project's included folders, made ahead of time. It is only ever a head start: whoever takes
// it checks every entry against the source.
import { readdir, statfs } from 'node:fs/promises'
import { uptime } from 'node:os'
import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { toFailure } from '../../../shared/errors.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Spare } from '../../../shared/methods/spares.ts'
import { formatBytes } from '../../../shared/text.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { ReadSettings } from '../../platform/settings/index.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'
import { abortable } from '../../platform/system/index.ts'
import type { Copied, Copier, CopyObserver, Recorded } from './copier.ts'
import { filesIn, recordsIn, type CopyFolders } from './copy-folders.ts'
import type { CopyMethod, Tally } from './jobs.ts'

/** What the last creation copied, and so what the next one will probably want. */
export interface SparePlan extends Tally {
  source: string
  parent: string
  paths: string[]
  method: CopyMethod
}

interface ReadySpare extends SparePlan, Copied {
  projectId: string
  madeAt: number
  recordCount: number
}

const RECORD: RecordFormat<ReadySpare> = {
  what: 'a spare copy',
  schema: z.object({
    projectId: z.string(),
    source: z.string(),
    parent: z.string(),
    paths: z.array(z.string()),
    method: z.enum(['clone', 'reflink', 'plain']),
    files: z.number(),
    bytes: z.number(),
    warnings: z.array(z.string()),
    madeAt: z.number(),
    recordCount: z.number(),
  }),
}

interface SpareInMaking {
  plan: SparePlan
  sofar: Tally
  controller: AbortController
  done: Promise<void>
  /** The creation that waits for it. */
  taker?: CopyObserver
}

export type SpareDependencies = Pick<Foundations, 'store' | 'background' | 'events'> & {
  settings: ReadSettings
  projects: { list: () => Project[] }
}

/** What must stay free beside the spare and the next worktree. */
const RESERVE_BYTES = 1_000_000_000
/** About what a file costs beyond its content. */
const BYTES_A_FILE = 2048
const UNUSED_LIMIT_MS = 14 * 24 * 60 * 60 * 1000

const isFor = (spare: SparePlan, wanted: Pick<SparePlan, 'source' | 'parent' | 'paths'>): boolean =>
  spare.source === wanted.source &&
  spare.parent === wanted.parent &&
  isDeepStrictEqual(spare.paths, wanted.paths)

export class Spares {
  private readonly deps: SpareDependencies & { copier: Copier; folders: CopyFolders }
  private readonly preparing = new Map<string, SpareInMaking>()
  private readonly skipped = new Map<string, string>()

  constructor(deps: Spares['deps']) {
    this.deps = deps
  }

  list(): Spare[] {
    const view = (
      projectId: string,
      state: Spare['state'],
      { files, bytes }: Tally,
      method: CopyMethod,
    ): Spare => ({
      projectId,
      state,
      files,
      bytes,
      shared: method !== 'plain',
      detail: state === 'skipped' ? (this.skipped.get(projectId) ?? '') : '',
    })
    return [
      ...this.ready().map((spare) => view(spare.projectId, 'ready', spare, spare.method)),
      ...[...this.preparing].map(([id, { sofar, plan }]) => view(id, 'preparing', sofar, plan.method)),
      ...[...this.skipped.keys()].map((id) => view(id, 'skipped', { files: 0, bytes: 0 }, 'plain')),
    ]
  }

  prepare(projectId: string, plan: SparePlan): void {
    if (!this.isWanted(projectId) || plan.paths.length === 0 || this.preparing.has(projectId)) return
    if (this.ready().some((spare) => spare.projectId === projectId)) return
    const controller = new AbortController()
    const sofar = { files: 0, bytes: 0 }
    const done = this.make(projectId, plan, {
      signal: AbortSignal.any([controller.signal, this.deps.background.signal]),
      onProgress: ({ files, bytes }) => {
        Object.assign(sofar, { files, bytes })
        this.preparing.get(projectId)?.taker?.onProgress?.(sofar)
      },
    })
      .catch((error: unknown) => {
        if (!controller.signal.aborted) this.skipped.set(projectId, toFailure(error).message)
      })
      .finally(() => {
        this.preparing.delete(projectId)
        this.deps.events.changed('spares')
      })
    this.skipped.delete(projectId)
    this.preparing.set(projectId, { plan, sofar, controller, done })
    this.deps.background.run('Preparing a warm spare', done)
    this.deps.events.changed('spares')
  }

  /** Hands the spare's folder over. One that is half made is worth waiting for, for one taker. */
  async take(
    projectId: string,
    wanted: Pick<SparePlan, 'source' | 'parent' | 'paths'>,
    watcher: CopyObserver,
  ): Promise<(Recorded & { folder: string }) | null> {
    const preparation = this.preparing.get(projectId)
    if (preparation && !isFor(preparation.plan, wanted)) preparation.controller.abort()
    else if (preparation && !preparation.taker) {
      preparation.taker = watcher
      await abortable(preparation.done, watcher.signal).finally(() => delete preparation.taker)
    }
    const spare = this.ready().find((ready) => ready.projectId === projectId)
    if (!spare) return null
    this.deps.events.changed('spares')
    if (!isFor(spare, wanted)) {
      this.deps.folders.removeLater(spare.folder)
      return null
    }
    this.deps.folders.mark(spare.folder, null)
    return { ...spare, checkCopies: spare.madeAt < Date.now() - uptime() * 1000 }
  }

  /** Drops spares that are switched off, of a removed project, or long unused. */
  dropUnwanted(): void {
    for (const [projectId, { controller }] of this.preparing)
      if (!this.isWanted(projectId)) controller.abort()
    for (const projectId of this.skipped.keys()) if (!this.isWanted(projectId)) this.skipped.delete(projectId)
    for (const { projectId, madeAt, folder } of this.ready()) {
      if (!this.isWanted(projectId) || madeAt < Date.now() - UNUSED_LIMIT_MS)
        this.deps.folders.removeLater(folder)
    }
    this.deps.events.changed('spares')
  }

  private isWanted(projectId: string): boolean {
    return this.deps.settings().warmSpare && this.deps.projects.list().some(({ id }) => id === projectId)
  }

  private ready(): (ReadySpare & { folder: string })[] {
    return this.deps.folders.list().flatMap(({ path, spare }) => {
      const ready = this.deps.store.read(RECORD, spare)
      return ready ? [{ ...ready, folder: path }] : []
    })
  }

  private async make(projectId: string, plan: SparePlan, watcher: CopyObserver): Promise<void> {
    const { folders, copier } = this.deps
    const { bavail, bsize } = await statfs(plan.parent)
    const size = plan.files * BYTES_A_FILE + (plan.method === 'plain' ? plan.bytes : 0)
    if (bavail * bsize < 2 * size + RESERVE_BYTES)
      return void this.skipped.set(projectId, `The disk has only ${formatBytes(bavail * bsize)} free.`)
    const folder = await folders.create(plan.parent)
    const madeAt = Date.now()
    try {
      const trees = {
        source: plan.source,
        method: plan.method,
        target: filesIn(folder),
        records: recordsIn(folder),
        startedAt: madeAt,
      }
      const copied = await copier.copy(trees, plan.paths, watcher)
      const recordCount = (await readdir(trees.records)).length
      watcher.signal.throwIfAborted()
      folders.mark(folder, encode(RECORD, { ...plan, ...copied, projectId, madeAt, recordCount }))
    } catch (error) {
      await folders.remove(folder)
      throw error
    }
  }
}
