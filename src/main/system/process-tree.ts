import { setTimeout as delay } from 'node:timers/promises'
import { listProcesses, type ProcessEntry } from './process-table.ts'

/** How long a process has to end by itself before it is killed. */
const GRACE_MS = 3000
const POLL_MS = 30

/** The live ones among `roots`, those whose environment holds `tag`, and all their descendants. */
export function treeOf(processes: ProcessEntry[], roots: number[], tag?: string): number[] {
  const members = new Set(
    processes
      .filter((entry) => roots.includes(entry.pid) || (tag && entry.tags.includes(tag)))
      .map(({ pid }) => pid),
  )
  members.delete(process.pid)
  // A Set's iterator also visits what is added on the way.
  for (const member of members) {
    for (const { pid, parent } of processes) if (parent === member && pid !== process.pid) members.add(pid)
  }
  return [...members]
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

/** Asks, waits, then kills. The tag finds a process that left the tree, as a daemon does. */
export async function endTree(
  roots: number[],
  tag?: string,
  first: NodeJS.Signals = 'SIGTERM',
): Promise<void> {
  let members = treeOf(await listProcesses(), roots, tag)
  send(members, process.platform === 'win32' ? 'SIGTERM' : first)
  const killAt = Date.now() + GRACE_MS
  while (members.length > 0 && Date.now() < killAt + GRACE_MS) {
    await delay(POLL_MS)
    members = treeOf(await listProcesses(), members, tag)
    if (Date.now() > killAt) send(members, 'SIGKILL')
  }
}
