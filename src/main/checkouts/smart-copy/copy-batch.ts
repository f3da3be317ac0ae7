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
import { hasCode } from '../../../shared/errors.ts'
import { isInside } from '../../platform/system/index.ts'
import { cloneWhole, copyFile, seconds, type ModesKept } from './copy-file.ts'
import { folderOf, listFolder, pathIn, reasonToLeaveOut, saveStamps, stampOf, statOf } from './entries.ts'
import {
  chunks,
  COPY_FOLDER_PREFIX,
  type Batch,
  type CopyReport,
  type Jobs,
  type Stamp,
  type Trees,
} from './jobs.ts'
import { FILES_AHEAD, readAhead } from './read-ahead.ts'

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

function batches({ paths, files, cloned }: Batch): Batch[] {
  const split = (all: string[]): string[][] => chunks(all, Math.min(BATCH_ENTRIES, Math.ceil(all.length / 2)))
  return [
    ...split(files).map((some) => ({ paths: [], files: some, cloned })),
    ...split(paths).map((some) => ({ paths: some, files: [], cloned })),
  ]
}

export function copyBatch(job: Trees & Batch): CopyReport {
  const { paths, files, cloned, method } = job
  const report: CopyReport = { files: 0, bytes: 0, rest: [], folders: [], warnings: [] }
  const stamps: Stamp[] = []
  const modesKept: ModesKept = new Map()
  let filesAhead = 0

  function leaveOut(path: string, stats: Stats, reason: string | null): void {
    rmSync(pathIn(job.target, path), { recursive: true, force: true })
    if (reason) report.warnings.push(`${path} was not copied: ${reason}.`)
    stamps.push(stampOf(job, path, stats, -1))
  }

  function tally(path: string, stats: Stats): void {
    report.files++
    report.bytes += stats.size
    if (job.records) stamps.push(stampOf(job, path, stats, 0))
  }

  function copyFolder(path: string, source: PathLike, target: PathLike, stats: Stats): void {
    const listing = listFolder(source)
    const names = [...listing.files, ...listing.others]
    const reason = reasonToLeaveOut(source, names)
    if (reason || path.includes(COPY_FOLDER_PREFIX)) return leaveOut(path, stats, reason)
    report.folders.push(folderOf(job, path, stats))
    if (!cloned && method === 'clone' && cloneWhole(source, target)) {
      const inner = names.map((name) => `${path}/${name}`)
      return void report.rest.push(...batches({ paths: inner, files: [], cloned: true }))
    }
    if (!cloned) mkdirSync(target, 0o700)
    for (const name of listing.files) (cloned ? paths : files).push(`${path}/${name}`)
    for (const name of listing.others) paths.push(`${path}/${name}`)
  }

  function copyEntry(path: string): void {
    const [source, target] = [pathIn(job.source, path), pathIn(job.target, path)]
    const stats = statOf(source)
    if (!stats) return
    if (stats.isDirectory()) return copyFolder(path, source, target, stats)
    if (stats.isFile()) return cloned ? tally(path, stats) : void files.push(path)
    // A socket or a pipe belongs to a running process.
    if (!stats.isSymbolicLink()) return leaveOut(path, stats, null)
    if (!cloned) copyLink(source, target, stats)
    const destination = readlinkSync(source)
    if (isAbsolute(destination) && isInside(job.source, destination))
      report.warnings.push(`${path} is a link into the main checkout, so writing to it changes that.`)
    tally(path, stats)
  }

  function copyListedFile(path: string): void {
    // A clone reads no content.
    if (method === 'plain' && filesAhead-- === 0) {
      const next = files.slice(-FILES_AHEAD).reverse()
      readAhead(job.source, [path, ...next])
      filesAhead = next.length
    }
    const stats = copyFile(pathIn(job.source, path), pathIn(job.target, path), method, modesKept)
    if (stats) tally(path, stats)
    else paths.push(path)
  }

  for (let done = 0; done < MAX_ENTRIES && report.bytes < MAX_BYTES; done++) {
    const isFile = files.length > 0
    const path = (isFile ? files : paths).pop()
    if (path === undefined) break
    try {
      if (isFile) copyListedFile(path)
      else copyEntry(path)
    } catch (error) {
      // The source is live: a build may delete or replace what was just listed.
      const stats = statOf(pathIn(job.source, path))
      if (!stats && hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES')) continue
      if (isFile && stats && !stats.isFile()) paths.push(path)
      else if (stats && hasCode(error, 'EACCES')) leaveOut(path, stats, 'you may not read it')
      else throw error
    }
  }
  saveStamps(job, stamps)
  report.rest.push(...batches(job))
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
