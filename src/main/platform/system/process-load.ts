import { readFile } from 'node:fs/promises'
import { outputOf } from './run-program.ts'

export interface ProcessLoad {
  bytes: number
  /** All that it has used since it started. */
  cpuSeconds: number
}

const TICKS_A_SECOND = 100

async function linuxLoad(pid: number): Promise<[number, ProcessLoad]> {
  const [stat = '', memory = ''] = await Promise.all(
    ['stat', 'smaps_rollup'].map((file) => readFile(`/proc/${pid}/${file}`, 'utf8').catch(() => '')),
  )
  const [user = 0, system = 0] = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .slice(11, 13)
    .map(Number)
  // The proportional size, so that memory which processes share is counted once.
  const bytes = Number(/^Pss:\s+(\d+)/m.exec(memory)?.[1] ?? 0) * 1024
  return [pid, { bytes, cpuSeconds: (user + system) / TICKS_A_SECOND }]
}

export async function loadOf(pids: number[]): Promise<Map<number, ProcessLoad>> {
  if (process.platform === 'linux') return new Map(await Promise.all(pids.map(linuxLoad)))
  const query = 'Get-Process | % { "$($_.Id) $($_.WorkingSet64 -shr 10) $($_.CPU)" }'
  const table = await (process.platform === 'win32'
    ? outputOf(['powershell.exe', '-NoProfile', '-Command', query])
    : outputOf(['ps', '-ax', '-o', 'pid=,rss=,time=']))
  return new Map(
    table.split('\n').map((line) => {
      const [pid, kilobytes, time = '0'] = line.trim().split(/\s+/)
      const cpuSeconds = time.split(':').reduce((sum, part) => sum * 60 + Number(part), 0)
      return [Number(pid), { bytes: Number(kilobytes) * 1024, cpuSeconds }]
    }),
  )
}
