import { execFile } from 'node:child_process'
import { readFileSync, readlinkSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { basename } from 'node:path'

export interface ProcessEntry {
  pid: number
  parent: number
  name: string
  /** Whether its environment holds `NAME=value`. */
  hasVariable: (entry: string) => boolean
}

/** A program's output, whatever its exit code; empty if it is not installed. */
export function outputOf(program: string, args: string[]): Promise<string> {
  return new Promise((resolve) => {
    execFile(program, args, { maxBuffer: 256_000_000, windowsHide: true }, (_error, stdout) =>
      resolve(stdout),
    )
  })
}

/** A process can end at any moment, and another user's cannot be read. */
function orEmpty(read: () => string): string {
  try {
    return read()
  } catch {
    return ''
  }
}

async function linuxProcesses(): Promise<ProcessEntry[]> {
  return (await readdir('/proc')).flatMap((pid) => {
    const stat = /^\d+$/.test(pid) ? orEmpty(() => readFileSync(`/proc/${pid}/stat`, 'utf8')) : ''
    const [, thread = '', state, parent] = /\((.*)\) (\S) (\d+)/s.exec(stat) ?? []
    if (!state || state === 'Z') return []
    // Node renames its main thread.
    const name = thread === 'MainThread' ? basename(orEmpty(() => readlinkSync(`/proc/${pid}/exe`))) : thread
    const hasVariable = (entry: string): boolean =>
      orEmpty(() => readFileSync(`/proc/${pid}/environ`, 'latin1'))
        .split('\0')
        .includes(entry)
    return [{ pid: Number(pid), parent: Number(parent), name, hasVariable }]
  })
}

function parseTable(table: string): ProcessEntry[] {
  return table.split(/\r?\n/).flatMap((line) => {
    const [pid, parent, state = 'Z', program = '', ...words] = line.trim().split(/\s+/)
    if (state.startsWith('Z')) return []
    const hasVariable = (entry: string): boolean => words.includes(entry)
    return [{ pid: Number(pid), parent: Number(parent), name: basename(program), hasVariable }]
  })
}

/** Every live process. Windows shows no environments. */
export async function listProcesses(): Promise<ProcessEntry[]> {
  if (process.platform === 'linux') return linuxProcesses()
  if (process.platform !== 'win32')
    return parseTable(await outputOf('ps', ['-axEww', '-o', 'pid=,ppid=,stat=,command=']))
  const query = 'Get-CimInstance Win32_Process | % { "$($_.ProcessId) $($_.ParentProcessId) R $($_.Name)" }'
  return parseTable(await outputOf('powershell.exe', ['-NoProfile', '-Command', query]))
}

/** Each process's current folder. Empty on Windows, which refuses to move a folder that is in use anyway. */
export async function currentFolders(processes: ProcessEntry[]): Promise<Map<number, string>> {
  if (process.platform === 'win32') return new Map()
  if (process.platform === 'linux') {
    return new Map(processes.map(({ pid }) => [pid, orEmpty(() => readlinkSync(`/proc/${pid}/cwd`))]))
  }
  const listing = await outputOf('lsof', ['-d', 'cwd', '-Fpn', '-w'])
  return new Map(
    [...listing.matchAll(/^p(\d+)\n(?:f.*\n)?n(.*)$/gm)].map(([, pid, path = '']) => [Number(pid), path]),
  )
}
