// What the copy workers are asked, and what they answer. Paths are relative to both trees, with forward slashes.

export type CopyMethod = 'clone' | 'reflink' | 'plain'

export const COPY_FOLDER_PREFIX = '.spinney-copy-'

export interface Trees {
  source: string
  target: string
  method: CopyMethod
  /** When copying began. A file that changed about then may have changed again within one clock tick. */
  startedAt: number
  /** A folder in which to note what was copied, for checking it later. */
  records: string | null
}

export interface Tally {
  files: number
  bytes: number
}

/**
 * A source entry as it was copied. The change time moves with every write, and no program can set it back.
 * For a folder, `copyChangedAt` is its copy's change time; it is 0 for a file and -1 for what was left out.
 */
export type Stamp = [path: string, inode: number, changedAt: number, size: number, copyChangedAt: number]

export interface CopiedFolder {
  stamp: Stamp
  mode: number
  accessedAt: number
  modifiedAt: number
}

export interface Batch {
  paths: string[]
  /** Entries that their folder lists as plain files, which can be opened without a look first. */
  files: string[]
  /** A clone of a folder above has brought them along, so they only need checking. */
  cloned: boolean
}

export interface CopyReport extends Tally {
  /** What the worker found and did not get to. */
  rest: Batch[]
  /** They get their mode and times once nothing more is written into them. */
  folders: CopiedFolder[]
  warnings: string[]
}

export interface Jobs {
  probe: { input: { source: string; target: string }; output: CopyMethod }
  copy: { input: Trees & Batch; output: CopyReport }
  finish: { input: Trees & { folders: CopiedFolder[] }; output: void }
  /** The stamps in some record files that no longer hold. */
  check: { input: Trees & { recordFiles: string[]; checkCopies: boolean }; output: Stamp[] }
  /** Deletes what is stale in the copy, and returns what to copy again. */
  prune: { input: Trees & { stale: string[] }; output: { paths: string[]; folders: CopiedFolder[] } }
}

export type JobName = keyof Jobs
export type JobAnswer = { output: unknown } | { error: { message: string; code?: string } }

/** Splits work into jobs. */
export function chunks<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: items.length && Math.ceil(items.length / size) }, (_none, index) =>
    items.slice(index * size, (index + 1) * size),
  )
}
