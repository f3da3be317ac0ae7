// Each conflict's kind, and whether it is open. It is open while its files hold markers, staged or not. Where Git
// writes no markers, a file that was left alone decides nothing, so it is open until a side is chosen or it is staged.
import { lstatSync, type Stats } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import type { Conflict } from '../../../shared/methods/paused.ts'
import type { PausedOperation } from '../../../shared/methods/review.ts'
import { digestOf, GITLINK, markersIn, stampOf, type Git } from '../../platform/git/index.ts'
import { onDisk } from '../../platform/system/index.ts'
import { readConflictEntries, type ConflictEntries, type Entry, type Stages } from './conflict-entries.ts'
import { gitSideOf } from './paused-sides.ts'

export interface FoundConflict extends Conflict {
  entries: ConflictEntries
}

/** Git takes a file for binary if it has a NUL this near its start. */
const SNIFFED_BYTES = 8000
/** A larger file is not searched for markers, and needs a choice. */
const MAX_SEARCHED_BYTES = 100_000_000
const USUAL_MARKER_SIZE = 7
const LINE_BY_LINE = ['unspecified', 'set', 'text']

const isBinary = (text: string): boolean => text.slice(0, SNIFFED_BYTES).includes('\0')
const isPlainFile = (entry?: Entry): entry is Entry => entry?.mode.startsWith('100') ?? false

/** Undefined also where the way there leads through a link or a file. */
export function statsInside(checkout: string, path: string): Stats | undefined {
  const folder = dirname(path)
  if (folder !== '.' && !statsInside(checkout, folder)?.isDirectory()) return undefined
  return lstatSync(onDisk(checkout, path), { throwIfNoEntry: false })
}

/** Null unless it is a text file. */
async function textOnDisk(checkout: string, path: string): Promise<string | null> {
  const stats = statsInside(checkout, path)
  if (!stats?.isFile() || stats.size > MAX_SEARCHED_BYTES) return null
  const text = await readFile(onDisk(checkout, path), 'latin1').catch(() => null)
  return text === null || isBinary(text) ? null : text
}

/** What matters of a side's content. */
interface Blob {
  binary: boolean
  markers: string[]
}

async function readBlobs(git: Git, checkout: string, entries: Entry[]): Promise<Map<string, Blob>> {
  const blobs = new Map<string, Blob>()
  if (entries.length === 0) return blobs
  const input = entries.map(({ object }) => `${object}\n`).join('')
  const { bytes } = await git.run(checkout, ['cat-file', '--batch'], { input })
  for (let at = 0; at < bytes.length;) {
    const start = bytes.indexOf('\n', at) + 1
    const [object = '', , size] = bytes.toString('latin1', at, start - 1).split(' ')
    const text = bytes.toString('latin1', start, start + Math.min(Number(size ?? 0), MAX_SEARCHED_BYTES))
    blobs.set(object, { binary: isBinary(text), markers: markersIn(text) })
    at = size === undefined ? start : start + Number(size) + 1
  }
  return blobs
}

/** The paths that an attribute keeps from Git's own merging, as those of LFS are, or whose markers are too short to tell. */
async function mergedOtherwise(git: Git, checkout: string, paths: string[]): Promise<Set<string>> {
  const input = paths.map((path) => `${path}\0`).join('')
  const fields = await git.fields(
    checkout,
    ['check-attr', '-z', '--stdin', 'merge', 'conflict-marker-size'],
    { input },
  )
  return new Set(
    paths.filter((_path, index) => {
      const [, , driver = '', , , markerSize] = fields.slice(index * 6, index * 6 + 6)
      return !LINE_BY_LINE.includes(driver) || Number(markerSize) < USUAL_MARKER_SIZE
    }),
  )
}

/** A file may be about markers, so those that a side has too do not count. */
function hasNewMarkers(text: string, sides: Blob[]): boolean {
  const known = sides.flatMap(({ markers }) => markers)
  return markersIn(text).some((marker) => {
    const place = known.indexOf(marker)
    if (place >= 0) known.splice(place, 1)
    return place < 0
  })
}

function kindOf(operation: PausedOperation, stages: Stages, hasLines: boolean): Conflict['kind'] {
  const { base, ours, theirs } = stages
  if (ours?.mode === GITLINK || theirs?.mode === GITLINK) return 'submodule'
  if (ours && theirs) {
    if (!hasLines) return 'binary'
    return base ? 'changed-by-both' : 'added-by-both'
  }
  if (!base) return 'folder-renamed'
  return stages[gitSideOf(operation, 'mine')] ? 'deleted-by-theirs' : 'deleted-by-mine'
}

export async function readConflicts(
  git: Git,
  checkout: string,
  operation: PausedOperation,
): Promise<FoundConflict[]> {
  const all = await readConflictEntries(git, checkout, operation)
  if (all.length === 0) return []
  const files = new Map(all.flatMap((entries) => [...entries.files]))
  const texts = new Map<string, string>()
  for (const path of files.keys()) {
    const text = await textOnDisk(checkout, path)
    if (text !== null) texts.set(path, text)
  }
  const filesOf = (stages: Stages = {}): Entry[] => Object.values(stages).filter(isPlainFile)
  const [blobs, notByLine] = await Promise.all([
    readBlobs(
      git,
      checkout,
      [...texts.keys()].flatMap((path) => filesOf(files.get(path))),
    ),
    mergedOtherwise(git, checkout, [...files.keys()]),
  ])
  const blobsOf = (stages?: Stages): Blob[] =>
    filesOf(stages).flatMap(({ object }) => blobs.get(object) ?? [])
  const isMarked = (path: string): boolean =>
    hasNewMarkers(texts.get(path) ?? '', blobsOf({ ...files.get(path), base: undefined }))

  async function judge(entries: ConflictEntries): Promise<FoundConflict> {
    const { path, spread, unmerged } = entries
    const paths = [...entries.files.keys()]
    const stages = files.get(path) ?? {}
    const { base, ours, theirs } = stages
    const isText = texts.has(path) && !notByLine.has(path) && !blobsOf(stages).some(({ binary }) => binary)
    const marked = paths.find(isMarked)
    const hasLines = isPlainFile(ours) && isPlainFile(theirs) && (isText || marked !== undefined)
    const kind = spread ?? kindOf(operation, stages, hasLines)
    // No marker stands for a clash of modes.
    const wasEdited = !spread && hasLines && (base !== undefined || ours.mode === theirs.mode)
    const wasDeleted = !spread && kind !== 'submodule' && !statsInside(checkout, path)
    const isDecided = unmerged.length === 0 || wasEdited || wasDeleted
    const stamps = await Promise.all(paths.map((each) => stampOf(git, checkout, each)))
    return {
      path,
      paths,
      kind,
      state: marked !== undefined ? 'markers' : isDecided ? 'resolved' : 'undecided',
      editable: marked ?? paths.find((each) => texts.has(each)) ?? null,
      digest: digestOf([[...entries.files], stamps]),
      entries,
    }
  }
  return Promise.all(all.map(judge))
}
