import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

const QUIET_MS = 5000
const FREEING_MS = 1000
let timer: NodeJS.Timeout | undefined

/** glibc keeps freed pages for itself until it is asked. */
async function trim(): Promise<void> {
  const { default: koffi } = await import('koffi')
  koffi.load('libc.so.6').func('int malloc_trim(size_t)')(0)
}

function collect(): void {
  setFlagsFromString('--expose-gc')
  const gc = runInNewContext('gc') as NodeJS.GCFunction
  setFlagsFromString('--no-expose-gc')
  // This flavour also shrinks the heap.
  gc({ type: 'major', execution: 'sync', flavor: 'last-resort' })
  // Later, since buffers are freed in the background. Another C library has no such call.
  if (process.platform === 'linux') setTimeout(() => void trim().catch(() => {}), FREEING_MS).unref()
}

/** V8 collects only while it allocates, so a process that has gone idle would keep what it has just let go of. */
export function reclaimMemorySoon(): void {
  clearTimeout(timer)
  timer = setTimeout(collect, QUIET_MS).unref()
}
