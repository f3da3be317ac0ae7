// The worker's side of copying. It never follows a link, and writes only below the target.
import {
  chmodSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  type PathLike,
  type Stats,
} from 'node:fs'
import { isAbsolute } from 'node:path'
import { hasCode } from '../../shared/errors.ts'
import { isInside } from '../system/paths.ts'
import { cloneWhole, copyFile, seconds } from './copy-file.ts'
import { folderOf, namesIn, pathIn, reasonToLeaveOut, saveStamps, stampOf, statOf } from './entries.ts'
import { COPY_FOLDER_PREFIX, type Batch, type CopyReport, type Jobs, type Stamp, type Trees } from './jobs.ts'

/** A job ends after this much, so that progress shows, a cancel is quick and other copies get a turn. */
const MAX_ENTRIES = 1000
const MAX_BYTES = 64_000_000
/** One flat folder can hold a third of all files, so even a folder is shared between workers. */
const BATCH_ENTRIES = 500

function copyLink(source: PathLike, target: PathLike, stats: Stats): void {
  const onWindows = process.platform === 'win32'
  const text = readlinkSync(source, 'buffer')
  const isFolder = onWindows && statSync(source, { throwIfNoEntry: false })?.isDirectory()
  // A junction needs no privilege.
  symlinkSync(text, target, isFolder ? (isAbsolute(text.toString()) ? 'junction' : 'dir') : 'file')
  lutimesSync(target, seconds(stats.atimeMs), seconds(stats.mtimeMs))
}

function batches(paths: string[], cloned: boolean): Batch[] {
  const size = Math.min(BATCH_ENTRIES, Math.ceil(paths.length / 2))
  return Array.from({ length: paths.length && Math.ceil(paths.length / size) }, (_none, index) => ({
    paths: paths.slice(index * size, (index + 1) * size),
    cloned,
  }))
}

export function copyBatch(job: Trees & Batch): CopyReport {
  const { paths, cloned, method } = job
  const report: CopyReport = { files: 0, bytes: 0, rest: [], folders: [], warnings: [] }
  const stamps: Stamp[] = []

  function leaveOut(path: string, stats: Stats, reason: string | null): void {
    rmSync(pathIn(job.target, path), { recursive: true, force: true })
    if (reason) report.warnings.push(`${path} was not copied: ${reason}.`)
    stamps.push(stampOf(job, path, stats, -1))
  }

  function copyFolder(path: string, source: PathLike, target: PathLike, stats: Stats): void {
    const names = namesIn(source)
    const reason = reasonToLeaveOut(source, names)
    if (reason || path.includes(COPY_FOLDER_PREFIX)) return leaveOut(path, stats, reason)
    const inner = names.map((name) => `${path}/${name}`)
    report.folders.push(folderOf(job, path, stats))
    if (!cloned && method === 'clone' && cloneWhole(source, target))
      return void report.rest.push(...batches(inner, true))
    if (!cloned) mkdirSync(target, 0o700)
    for (const entry of inner) paths.push(entry)
  }

  function copyEntry(path: string, stats: Stats, source: PathLike, target: PathLike): void {
    if (stats.isDirectory()) return copyFolder(path, source, target, stats)
    if (stats.isFile()) {
      if (!cloned) copyFile(source, target, stats, method)
    } else if (stats.isSymbolicLink()) {
      if (!cloned) copyLink(source, target, stats)
      const destination = readlinkSync(source)
      if (isAbsolute(destination) && isInside(job.source, destination))
        report.warnings.push(`${path} is a link into the main checkout, so writing to it changes that.`)
    } else {
      // A socket or a pipe belongs to a running process.
      return leaveOut(path, stats, null)
    }
    report.files++
    report.bytes += stats.size
    if (job.records) stamps.push(stampOf(job, path, stats, 0))
  }

  for (let done = 0; done < MAX_ENTRIES && report.bytes < MAX_BYTES; done++) {
    const path = paths.pop()
    if (path === undefined) break
    const source = pathIn(job.source, path)
    const stats = statOf(source)
    try {
      if (stats) copyEntry(path, stats, source, pathIn(job.target, path))
    } catch (error) {
      // The source is live: a build may delete what was just listed.
      if (hasCode(error, 'ENOENT') && !statOf(source)) continue
      if (!stats || !hasCode(error, 'EACCES')) throw error
      leaveOut(path, stats, 'you may not read it')
    }
  }
  saveStamps(job, stamps)
  report.rest.push(...batches(paths, cloned))
  return report
}

export function finishFolders(job: Jobs['finish']['input']): void {
  for (const { stamp, mode, accessedAt, modifiedAt } of job.folders) {
    const target = pathIn(job.target, stamp[0])
    chmodSync(target, mode & 0o7777)
    utimesSync(target, seconds(accessedAt), seconds(modifiedAt))
    if (job.records) stamp[4] = lstatSync(target).ctimeMs
  }
  saveStamps(
    job,
    job.folders.map(({ stamp }) => stamp),
  )
}
