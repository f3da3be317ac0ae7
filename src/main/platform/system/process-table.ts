// Nothing here is read synchronously: the same thread relays keys, and a busy process can hold up a read of /proc.
import { readdir, readFile, readlink } from 'node:fs/promises'
import { basename, posix } from 'node:path'
import { isDesktopApp } from './desktop-apps.ts'
import { SharedReads } from './queues.ts'
import { outputOf } from './run-program.ts'

/** Bounds the files that are open at once. */
const READ_AT_ONCE = 64
/** In /proc/<pid>/stat, counted from the field after the parent. */
const [FLAGS_FIELD, THREADS_FIELD, STARTED_FIELD] = [4, 15, 17]
const KERNEL_THREAD_FLAG = 0x200000

export interface ProcessEntry {
  pid: number
  parent: number
  name: string
  /** Spinney's entries in its environment, as `NAME=value`. They say who started it, even after it has left that tree. */
  tags: string[]
  /** With the id, it tells a process from a later one. It is 0 on macOS, which is slow to use an id again. */
  started: number
  isDesktopApp: boolean
}

const tableReads = new SharedReads<ProcessEntry[]>()

/** A process can end at any moment, and another user's cannot be read. */
const orEmpty = (read: Promise<string>): Promise<string> => read.catch(() => '')

const tagsAmong = (variables: string[]): string[] => variables.filter((entry) => entry.startsWith('SPINNEY_'))

async function linuxProcess(pid: string): Promise<ProcessEntry | null> {
  const stat = await orEmpty(readFile(`/proc/${pid}/stat`, 'utf8'))
  const [, thread = '', rest = ''] = /\((.*)\) (.*)/s.exec(stat) ?? []
  const [state, parent, ...more] = rest.split(' ')
  // A process shows as dead once its first thread is, while the others still hold its ports and files.
  const isDead = state === 'Z' && Number(more[THREADS_FIELD]) <= 1
  const isKernelThread = (Number(more[FLAGS_FIELD]) & KERNEL_THREAD_FLAG) !== 0
  if (!state || isDead || isKernelThread) return null
  // Node renames its main thread.
  const name = thread === 'MainThread' ? basename(await orEmpty(readlink(`/proc/${pid}/exe`))) : thread
  const environment = await orEmpty(readFile(`/proc/${pid}/environ`, 'latin1'))
  const tags = tagsAmong(environment.split('\0'))
  const commandLine = tags.length > 0 ? await orEmpty(readFile(`/proc/${pid}/cmdline`, 'utf8')) : ''
  return {
    pid: Number(pid),
    parent: Number(parent),
    name,
    tags,
    started: Number(more[STARTED_FIELD]),
    isDesktopApp: isDesktopApp(commandLine.replaceAll('\0', ' ')),
  }
}

async function linuxProcesses(): Promise<ProcessEntry[]> {
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name))
  const entries: (ProcessEntry | null)[] = []
  while (pids.length > 0) entries.push(...(await Promise.all(pids.splice(0, READ_AT_ONCE).map(linuxProcess))))
  return entries.filter((entry) => entry !== null)
}

/** `ps` prints a command and its environment as one line, with nothing to tell a space in a path from a gap. */
export function parsePs(table: string): ProcessEntry[] {
  return [...table.matchAll(/^ *(\d+) +(\d+) +([^Z\s]\S*) +(.*)$/gm)].map(([, pid, parent, , line = '']) => {
    const [commandLine = ''] = line.split(/ \w+=/)
    const program =
      /^\/.*?\.app\/Contents\/MacOS\/\S+/.exec(commandLine)?.[0] ?? commandLine.split(' ')[0] ?? ''
    return {
      pid: Number(pid),
      parent: Number(parent),
      name: posix.basename(program),
      tags: tagsAmong(line.split(' ')),
      started: 0,
      isDesktopApp: isDesktopApp(commandLine),
    }
  })
}

const WINDOWS_QUERY =
  "Get-CimInstance Win32_Process | % { ($_.ProcessId, $_.ParentProcessId, [long]($_.CreationDate.Ticks / 10000), $_.Name) -join ' ' }"

/** A process keeps the id of a parent that has ended, and Windows soon gives that id to another. */
export function parseWindowsProcesses(table: string): ProcessEntry[] {
  const rows = [...table.matchAll(/^(\d+) (\d+) (\d+) (.*?)\r?$/gm)].map(
    ([, pid, parent, started, name = '']) => ({
      pid: Number(pid),
      parent: Number(parent),
      name,
      tags: [],
      started: Number(started),
      isDesktopApp: false,
    }),
  )
  const starts = new Map(rows.map(({ pid, started }) => [pid, started]))
  return rows.map((row) => ((starts.get(row.parent) ?? Infinity) > row.started ? { ...row, parent: 0 } : row))
}

/** Every live process. Windows shows no environments. */
export async function listProcesses(): Promise<ProcessEntry[]> {
  if (process.platform === 'linux') return tableReads.read('', linuxProcesses)
  if (process.platform === 'win32')
    return parseWindowsProcesses(await outputOf(['powershell.exe', '-NoProfile', '-Command', WINDOWS_QUERY]))
  return parsePs(await outputOf(['ps', '-axEww', '-o', 'pid=,ppid=,stat=,command=']))
}

/** Each process's current folder. Empty on Windows, which refuses to move a folder that is in use anyway. */
export async function currentFolders(processes: ProcessEntry[]): Promise<Map<number, string>> {
  if (process.platform === 'win32') return new Map()
  if (process.platform === 'linux') {
    const folderOf = async ({ pid }: ProcessEntry): Promise<[number, string]> => [
      pid,
      await orEmpty(readlink(`/proc/${pid}/cwd`)),
    ]
    return new Map(await Promise.all(processes.map(folderOf)))
  }
  const listing = await outputOf(['lsof', '-d', 'cwd', '-Fpn', '-w'])
  return new Map(
    [...listing.matchAll(/^p(\d+)\n(?:f.*\n)?n(.*)$/gm)].map(([, pid, path = '']) => [Number(pid), path]),
  )
}
