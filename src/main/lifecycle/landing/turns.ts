// Whose turn it is. Each project works through one landing at a time, and a joint one needs all its projects at once.
// Landings are served in the one order in which they were queued, and none holds a project while it waits for
// another. So two can never wait for each other.
import type { QueuedLanding } from './entries.ts'

/** The entries of one landing. */
export type Unit = [QueuedLanding, ...QueuedLanding[]]

export const keyOf = ({ joint, worktreeId }: QueuedLanding): string => joint?.id ?? worktreeId

export function toUnits(entries: QueuedLanding[]): Unit[] {
  return [...Map.groupBy(entries, keyOf).values()] as Unit[]
}

/** Those of `due` that may start. One that may not keeps its place in every queue, so nothing behind it passes. */
export function startable<Entry extends { projectId: string }>(
  due: Entry[][],
  running: Entry[][],
): Entry[][] {
  const taken = new Set(running.flat().map(({ projectId }) => projectId))
  return due.filter((unit) => {
    const isFree = unit.every(({ projectId }) => !taken.has(projectId))
    for (const { projectId } of unit) taken.add(projectId)
    return isFree
  })
}
