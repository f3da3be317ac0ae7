import { setTimeout as delay } from 'node:timers/promises'
import { listProcesses, type ProcessEntry } from './process-table.ts'

/** How long a process has to end by itself before it is killed. */
const GRACE_MS = 3000
const POLL_MS = 30

function withDescendants(processes: ProcessEntry[], roots: ProcessEntry[]): Set<number> {
  const members = new Set(roots.map(({ pid }) => pid))
  members.delete(process.pid)
  // A Set's iterator also visits what is added on the way.
  for (const member of members) {
    for (const { pid, parent } of processes) if (parent === member && pid !== process.pid) members.add(pid)
  }
  return members
}

interface Reach {
  /** Otherwise a browser or a Docker Desktop that has left the tree is the user's, with all that it starts. */
  desktopApps?: boolean
}

/** The live ones among `roots`, those whose environment holds `tag`, and all their descendants. */
export function treeOf(
  processes: ProcessEntry[],
  roots: number[],
  tag?: string,
  { desktopApps }: Reach = {},
): number[] {
  const tagged = processes.filter(({ tags }) => tag && tags.includes(tag))
  const apps = desktopApps ? [] : tagged.filter(({ isDesktopApp }) => isDesktopApp)
  const spared = withDescendants(processes, apps)
  const ofRoots = withDescendants(
    processes,
    processes.filter(({ pid }) => roots.includes(pid)),
  )
  const ofTag = [...withDescendants(processes, tagged)].filter((pid) => !spared.has(pid))
  return [...new Set([...ofRoots, ...ofTag])]
}

function send(pids: number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal)
    } catch {
      // It has ended already, or is not ours.
    }
  }
}

/** Asks, waits, then kills. The tag finds a process that left the tree, as a daemon does. Returns their ids. */
export async function endTree(
  roots: number[],
  tag?: string,
  { first = 'SIGTERM', ...reach }: Reach & { first?: NodeJS.Signals } = {},
): Promise<number[]> {
  let processes = await listProcesses()
  const ended = treeOf(processes, roots, tag, reach)
  let members = ended
  send(members, process.platform === 'win32' ? 'SIGTERM' : first)
  const killAt = Date.now() + GRACE_MS
  while (members.length > 0 && Date.now() < killAt + GRACE_MS) {
    await delay(POLL_MS)
    const starts = new Map(processes.map(({ pid, started }) => [pid, started]))
    processes = await listProcesses()
    const same = processes.filter(({ pid, started }) => members.includes(pid) && starts.get(pid) === started)
    members = treeOf(
      processes,
      same.map(({ pid }) => pid),
      tag,
      reach,
    )
    if (Date.now() > killAt) send(members, 'SIGKILL')
  }
  return ended
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

/** Until the system has cleared a dead process away, a server that left its id in a lock file seems to run still. */
export async function untilClearedAway(pids: number[]): Promise<void> {
  const giveUpAt = Date.now() + GRACE_MS
  while (pids.some(exists) && Date.now() < giveUpAt) await delay(POLL_MS)
}
