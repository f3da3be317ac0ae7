import { setTimeout as delay } from 'node:timers/promises'
import type { Load } from '../../../shared/methods/machine.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import {
  listProcesses,
  loadOf,
  treeOf,
  type ProcessEntry,
  type ProcessLoad,
} from '../../platform/system/index.ts'
import { terminalTag } from '../../platform/terminals/index.ts'

type Deps = Pick<Foundations, 'terminals'> & { worktrees: Worktrees }

const SAMPLE_EVERY_MS = 2000
const PROGRAMS_NAMED = 3

/** Each process's worktree; null for Spinney's own. */
function ownersOf(
  { terminals, worktrees }: Deps,
  windows: number[],
  processes: ProcessEntry[],
): Map<number, string | null> {
  const all = terminals.list().filter(({ worktreeId }) => worktrees.exists(worktreeId))
  const running = all.filter(({ exitCode }) => exitCode === null).map(({ pid }) => pid)
  const terminalHost = processes.filter(({ pid }) => running.includes(pid)).map(({ parent }) => parent)
  const children = processes.filter(({ parent }) => parent === process.pid).map(({ pid }) => pid)
  const owners = new Map<number, string | null>(
    [process.pid, ...terminalHost, ...treeOf(processes, [...children, ...windows])].map((pid) => [pid, null]),
  )
  for (const { id, pid, worktreeId } of all)
    for (const member of treeOf(processes, running.includes(pid) ? [pid] : [], terminalTag(id)))
      owners.set(member, worktreeId)
  return owners
}

export async function watchActivity(
  deps: Deps,
  windows: number[],
  signal: AbortSignal,
  emit: (loads: Load[]) => void,
): Promise<void> {
  let before: { at: number; loads: Map<number, ProcessLoad> } | undefined
  while (!signal.aborted) {
    const processes = await listProcesses()
    const owners = ownersOf(deps, windows, processes)
    const loads = await loadOf([...owners.keys()])
    const at = performance.now()
    const members = processes.flatMap(({ pid, name }) => {
      const load = owners.has(pid) && loads.get(pid)
      return load
        ? [
            {
              pid,
              name,
              ...load,
              used: Math.max(0, load.cpuSeconds - (before?.loads.get(pid)?.cpuSeconds ?? 0)),
            },
          ]
        : []
    })
    const groups = Map.groupBy(
      members.sort((a, b) => b.bytes - a.bytes),
      ({ pid }) => owners.get(pid) ?? null,
    )
    emit(
      [...groups]
        .filter(([worktreeId]) => worktreeId === null || deps.worktrees.exists(worktreeId))
        .map(([worktreeId, group]) => ({
          worktreeId,
          title: worktreeId ? deps.worktrees.get(worktreeId).title : 'Spinney itself',
          programs: [...new Set(group.map(({ name }) => name))].slice(0, PROGRAMS_NAMED),
          processes: group.length,
          bytes: group.reduce((sum, { bytes }) => sum + bytes, 0),
          cpu: before ? (group.reduce((sum, { used }) => sum + used, 0) * 100_000) / (at - before.at) : null,
        })),
    )
    before = { at, loads }
    await delay(SAMPLE_EVERY_MS, undefined, { signal }).catch(() => {})
  }
}
