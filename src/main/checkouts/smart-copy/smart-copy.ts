// Brings ignored files into a new worktree. Nothing is ever written to the source, and nothing reaches the
// worktree before it is complete.
import { dirname, join } from 'node:path'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Spare } from '../../../shared/methods/spares.ts'
import { count, formatBytes, plainText } from '../../../shared/text.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { isTaken } from '../../platform/system/index.ts'
import type { KeyFiles } from '../dotenv/index.ts'
import type { Setup } from '../setup/index.ts'
import { Copier, type Copied, type CopyObserver } from './copier.ts'
import { CopyFolders, filesIn, recordsIn } from './copy-folders.ts'
import type { CopyMethod, Tally, Trees } from './jobs.ts'
import { holdsDependencies, lockfilesDiffer } from './lockfiles.ts'
import { placeAll } from './placing.ts'
import { selectIncludes } from './selection.ts'
import { Spares, type SpareDependencies, type SparePlan } from './spares.ts'

export interface CopyRequest {
  project: Project
  setup: Setup
  worktreePath: string
  signal: AbortSignal
  onProgress: (progress: { detail: string; progress: number | null }) => void
}

export interface StagedCopy {
  /** Call it once the worktree is checked out. */
  place: () => Promise<{
    detail: string
    warnings: string[]
    lockfilesChanged: boolean
    placed: string[]
    sharesSpace: boolean
  }>
  discard: () => Promise<void>
}

interface Staging {
  folder: string
  trees: Trees
  copied: Copied
  fromSpare: boolean
}

type Dependencies = SpareDependencies & Pick<Foundations, 'git' | 'log'> & { keyFiles: KeyFiles }

const METHOD_NAMES: Record<CopyMethod, string> = {
  clone: 'APFS clone',
  reflink: 'Reflinks',
  plain: 'Plain copy',
}
const PROGRESS_EVERY_MS = 150

export function hasIncludes(setup: Setup): boolean {
  return setup.include.length + setup.patterns.length + setup.worktreeInclude.length > 0
}

/** The main checkout's SQLite log would be replayed into the worktree's own database, and ruin it. */
function belongsToDatabaseIn(worktree: string, path: string): boolean {
  const database = path.replace(/-(wal|shm|journal)$/, '')
  return database !== path && isTaken(join(worktree, database))
}

function treesFor(project: Project, folder: string, method: CopyMethod): Trees {
  return { source: project.path, target: filesIn(folder), method, startedAt: Date.now(), records: null }
}

function added(first: Copied, second: Copied): Copied {
  return {
    files: first.files + second.files,
    bytes: first.bytes + second.bytes,
    warnings: [...first.warnings, ...second.warnings],
  }
}

/** `expected` is what the last copy came to; counting first would cost a good part of the copy itself. */
function reporter({ onProgress }: CopyRequest, method: CopyMethod, expected: number): (sofar: Tally) => void {
  let last = 0
  return ({ files, bytes }) => {
    if (Date.now() < last + PROGRESS_EVERY_MS) return
    last = Date.now()
    const known = files < expected
    const amount = known
      ? `${files.toLocaleString('en-US')} of ${count(expected, 'file')}`
      : count(files, 'file')
    onProgress({
      detail: `${METHOD_NAMES[method]} · ${amount} · ${formatBytes(bytes)}`,
      progress: known ? files / expected : null,
    })
  }
}

export class SmartCopy {
  private readonly deps: Dependencies
  private readonly copier = new Copier()
  private readonly folders: CopyFolders
  private readonly spares: Spares
  private readonly plans = new Map<string, SparePlan>()
  private readonly wantSpare = new Set<string>()
  private copying = 0

  constructor(deps: Dependencies) {
    this.deps = deps
    this.folders = new CopyFolders(deps)
    this.spares = new Spares({ ...deps, copier: this.copier, folders: this.folders })
  }

  /** Call it when the settings or the projects have changed. */
  dropUnwantedSpares(): void {
    if (!this.deps.background.signal.aborted) this.spares.dropUnwanted()
  }

  /** Deletes what a crash left half made. */
  recover(): void {
    for (const { path, spare } of this.folders.list()) if (!spare) this.folders.removeLater(path)
    this.spares.dropUnwanted()
  }

  listSpares(): Spare[] {
    return this.spares.list()
  }

  prepareSpare(project: Project): void {
    this.wantSpare.add(project.id)
    this.startSpares()
  }

  /** Copies beside the worktree, so it can run while Git checks out. */
  async stage(request: CopyRequest): Promise<StagedCopy> {
    const { project, setup, worktreePath, signal } = request
    const { git, keyFiles } = this.deps
    const { selected: asked, warnings } = await selectIncludes(git, project.path, setup, signal)
    // Nothing is ever placed over what a worktree has, so that need not be copied either.
    const there = asked.filter(({ path }) => isTaken(join(worktreePath, path)))
    const selected = await keyFiles.withoutLinks(
      project,
      asked.filter((one) => !there.includes(one) && !belongsToDatabaseIn(worktreePath, one.path)),
    )
    const copies = selected.filter(({ link }) => !link)
    const pathsOf = (folders: boolean): string[] =>
      copies.filter(({ isFolder }) => isFolder === folders).map(({ path }) => path)
    const staging = await this.copy(
      request,
      pathsOf(true),
      pathsOf(false),
      !there.some(({ isFolder }) => isFolder),
    )
    const { folder, trees } = staging

    return {
      discard: () => this.folders.remove(folder),
      place: async () => {
        const copyInstead = async (path: string): Promise<void> => {
          staging.copied = added(staging.copied, await this.copier.copy(trees, [path], { signal }))
        }
        const [result, differ] = await Promise.all([
          keyFiles.filter(project, trees.target, selected).then((mentions) => {
            warnings.push(...mentions)
            return placeAll({
              git,
              source: project.path,
              staged: trees.target,
              worktree: worktreePath,
              selected,
              copyInstead,
            })
          }),
          lockfilesDiffer(git, project.path, worktreePath),
        ]).catch(async (error: unknown) => {
          await this.folders.remove(folder)
          throw error
        })
        const { placed } = result
        await (placed.length === selected.length
          ? this.folders.removeEmptied(folder)
          : this.folders.remove(folder))
        const links = placed.filter(({ link }) => link).length
        const { files, bytes } = staging.copied
        const method = METHOD_NAMES[trees.method] + (staging.fromSpare ? ', from the warm spare' : '')
        const parts = [
          ...(placed.length > links ? [method, count(files, 'file'), formatBytes(bytes)] : []),
          ...(links > 0 ? [count(links, 'link')] : []),
        ]
        return {
          detail: parts.join(' · ') || 'Nothing to copy',
          warnings: [...warnings, ...staging.copied.warnings, ...result.warnings].map(plainText),
          lockfilesChanged: differ || !placed.some(({ path }) => holdsDependencies(path)),
          placed: placed.map(({ path }) => path),
          sharesSpace: placed.length > links && trees.method !== 'plain',
        }
      },
    }
  }

  /** A spare waits until no creation is copying, so that it slows none. */
  private startSpares(): void {
    if (this.copying > 0) return
    for (const projectId of this.wantSpare) {
      const plan = this.plans.get(projectId)
      if (plan) this.spares.prepare(projectId, plan)
    }
    this.wantSpare.clear()
  }

  /** Single files are always copied afresh, so no secret lies in a spare for long. A spare is only for `all` folders. */
  private async copy(
    request: CopyRequest,
    folders: string[],
    files: string[],
    all: boolean,
  ): Promise<Staging> {
    const { project, signal } = request
    const wanted = { source: project.path, parent: dirname(request.worktreePath), paths: folders }
    let folder: string | undefined
    this.copying++
    try {
      folder = await this.folders.create(wanted.parent)
      const method = await this.copier.methodFor(project, folder)
      const watcher = {
        signal,
        onProgress: reporter(request, method, this.plans.get(project.id)?.files ?? 0),
      }
      const spare = all ? await this.takeSpare(request, wanted, method, watcher) : null
      if (spare) {
        const unused = folder
        folder = spare.folder
        await this.folders.removeEmptied(unused)
      }
      const trees = treesFor(project, folder, method)
      const bulk = spare?.copied ?? (await this.copier.copy(trees, folders, watcher))
      const copied = added(bulk, await this.copier.copy(trees, files, { signal }))
      signal.throwIfAborted()
      if (all) this.plans.set(project.id, { ...wanted, method, files: bulk.files, bytes: bulk.bytes })
      return { folder, trees, copied, fromSpare: spare !== null }
    } catch (error) {
      if (folder) await this.folders.remove(folder)
      throw error
    } finally {
      this.copying--
      this.startSpares()
    }
  }

  private async takeSpare(
    { project, signal, onProgress }: CopyRequest,
    wanted: Pick<SparePlan, 'source' | 'parent' | 'paths'>,
    method: CopyMethod,
    watcher: CopyObserver,
  ): Promise<{ folder: string; copied: Copied } | null> {
    const spare = await this.spares.take(project.id, wanted, watcher)
    if (!spare) return null
    const { folder } = spare
    onProgress({ detail: `Checking the warm spare · ${count(spare.files, 'file')}`, progress: null })
    const trees = treesFor(project, folder, method)
    // Whatever is wrong with a spare, a fresh copy will do.
    const copied = await this.copier.mend(trees, recordsIn(folder), spare, signal).catch((error: unknown) => {
      if (!signal.aborted) this.deps.log('Mending a warm spare', error)
      return null
    })
    if (!copied) this.folders.removeLater(folder)
    return copied && { folder, copied }
  }
}
