import { mkdir, readdir, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Project } from '../../../shared/methods/projects.ts'
import { newId } from '../../platform/system/index.ts'
import { CopyWorkers } from './copy-workers.ts'
import {
  chunks,
  type Batch,
  type CopiedFolder,
  type CopyMethod,
  type Stamp,
  type Tally,
  type Trees,
} from './jobs.ts'

export interface Copied extends Tally {
  warnings: string[]
}

export interface CopyObserver {
  signal: AbortSignal
  onProgress?: (sofar: Tally) => void
}

/** What a recorded copy held when it was made. */
export interface Recorded extends Copied {
  /** How many record files it has. */
  recordCount: number
  /** Also look at each copied file, as after a restart of the machine, which may have lost writes. */
  checkCopies: boolean
}

const MAX_WARNINGS = 10
const FOLDERS_A_JOB = 1000
const RECORDS_A_JOB = 4
/** With more stale entries than this, a fresh copy is quicker than mending. */
const mendable = (files: number): number => Math.max(2000, files / 4)

/** Copies and mends trees, off the main thread. */
export class Copier {
  private readonly workers = new CopyWorkers()
  private readonly methods = new Map<string, Promise<CopyMethod>>()

  /** Found by trying, once for each pair of file systems. */
  async methodFor(project: Project, folder: string): Promise<CopyMethod> {
    const devices = await Promise.all([project.path, folder].map(async (path) => (await stat(path)).dev))
    const pointer = join(project.path, '.git')
    const source = (await stat(pointer).catch(() => null))?.isFile()
      ? pointer
      : join(project.commonDir, 'HEAD')
    const method =
      this.methods.get(devices.join()) ?? this.workers.run('probe', { source, target: join(folder, newId()) })
    this.methods.set(devices.join(), method)
    return method
  }

  async copy(trees: Trees, paths: string[], watcher: CopyObserver): Promise<Copied> {
    for (const parent of new Set(paths.map(dirname)))
      await mkdir(join(trees.target, parent), { recursive: true })
    return this.fill(trees, paths, [], watcher)
  }

  /** Makes a recorded copy equal to its source again. Null if too much has changed for that to pay. */
  async mend(trees: Trees, records: string, before: Recorded, signal: AbortSignal): Promise<Copied | null> {
    const recordNames = await readdir(records)
    if (recordNames.length !== before.recordCount) return null
    const queue = chunks(recordNames, RECORDS_A_JOB)
    const stale: Stamp[] = []
    await this.workers.drain(queue, signal, async (names) => {
      const recordFiles = names.map((name) => join(records, name))
      stale.push(
        ...(await this.workers.run('check', { ...trees, recordFiles, checkCopies: before.checkCopies })),
      )
      if (stale.length > mendable(before.files)) queue.length = 0
    })
    if (stale.length > mendable(before.files)) return null
    if (stale.length === 0) return before
    const { paths, folders } = await this.workers.run('prune', {
      ...trees,
      stale: stale.map(([path]) => path),
    })
    const added = await this.fill(trees, paths, folders, { signal })
    const dropped = stale.filter(([, , , , copyChangedAt]) => copyChangedAt === 0)
    const stillTrue = before.warnings.filter(
      (warning) => !paths.some((path) => warning.startsWith(`${path} `)),
    )
    return {
      files: before.files - dropped.length + added.files,
      bytes: dropped.reduce((bytes, [, , , size]) => bytes - size, before.bytes + added.bytes),
      warnings: [...stillTrue, ...added.warnings],
    }
  }

  private async fill(
    trees: Trees,
    paths: string[],
    folders: CopiedFolder[],
    watcher: CopyObserver,
  ): Promise<Copied> {
    const copied: Copied = { files: 0, bytes: 0, warnings: [] }
    const queue: Batch[] = paths.length > 0 ? [{ paths, files: [], cloned: false }] : []
    await this.workers.drain(queue, watcher.signal, async (batch) => {
      const report = await this.workers.run('copy', { ...trees, ...batch })
      queue.push(...report.rest)
      folders.push(...report.folders)
      copied.files += report.files
      copied.bytes += report.bytes
      copied.warnings.push(...report.warnings.slice(0, MAX_WARNINGS - copied.warnings.length))
      watcher.onProgress?.(copied)
    })
    await this.workers.drain(chunks(folders, FOLDERS_A_JOB), watcher.signal, (some) =>
      this.workers.run('finish', { ...trees, folders: some }),
    )
    return copied
  }
}
