import { execFileSync } from 'node:child_process'
import { availableParallelism, freemem, totalmem } from 'node:os'

export interface Capacity {
  cores: number
  totalBytes: number
  /** What programs can take without the system having to swap. */
  freeBytes: () => number
}

/** macOS counts its file cache as used, so that almost nothing is ever "free". */
function freeOnMac(): number {
  const percent = execFileSync('/usr/sbin/sysctl', ['-n', 'kern.memorystatus_level'], { encoding: 'utf8' })
  return (Number(percent) / 100) * totalmem()
}

export function machineCapacity(): Capacity {
  return {
    cores: availableParallelism(),
    totalBytes: Math.min(totalmem(), process.constrainedMemory() || Infinity),
    freeBytes: process.platform === 'darwin' ? freeOnMac : freemem,
  }
}
