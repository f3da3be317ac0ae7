// A plain copy of files that are not in memory waits for the disk once for each file. Asking for the next ones
// together lets the disk fetch them side by side.
import { closeSync, openSync, type PathLike } from 'node:fs'
import { native, OPEN_WHAT_IS_THERE } from './copy-file.ts'
import { pathIn } from './entries.ts'

export const FILES_AHEAD = 64
/** In a longer file, the system reads ahead by itself. */
const BYTES_AHEAD = 256 * 1024
const POSIX_FADV_WILLNEED = 3

type Advise = (file: number, offset: number, length: number, advice: number) => number

let advise: Advise | null | undefined
let blocksRead = process.resourceUsage().fsRead

function loadAdvise(): Advise | null {
  if (process.platform !== 'linux') return null
  try {
    return native('libc.so.6', 'int posix_fadvise(int, long, long, int)')
  } catch {
    return null
  }
}

/** Reading ahead counts too, so this holds for as long as it finds files on the disk. */
function hasReadFromDisk(): boolean {
  const before = blocksRead
  blocksRead = process.resourceUsage().fsRead
  return blocksRead > before
}

function askFor(path: PathLike): void {
  try {
    const file = openSync(path, OPEN_WHAT_IS_THERE)
    advise?.(file, 0, BYTES_AHEAD, POSIX_FADV_WILLNEED)
    closeSync(file)
  } catch {
    // The copy itself meets the same error, and knows what to do about it.
  }
}

/** Only a hint. It opens each file once more, so it does nothing while the files come from memory. */
export function readAhead(root: string, paths: string[]): void {
  if (paths.length < 2 || !hasReadFromDisk()) return
  if (advise === undefined) advise = loadAdvise()
  if (advise) for (const path of paths) askFor(pathIn(root, path))
}
