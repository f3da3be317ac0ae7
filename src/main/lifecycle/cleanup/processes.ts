import type { Finding } from '../../../shared/methods/cleanup.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { listSome } from '../../../shared/text.ts'
import { currentFolders, isInside, listProcesses, treeOf } from '../../platform/system/index.ts'
import { terminalTag, type Terminals } from '../../platform/terminals/index.ts'

/** Processes at work in a worktree, other than the apps, agents and idle shells that its deletion closes. */
export async function processesIn(
  terminals: Terminals,
  worktree: Worktree,
  callerPid: number | undefined,
  /** The other members of its task that are deleted with it. */
  alsoClosed: string[] = [],
): Promise<Finding[]> {
  const processes = await listProcesses()
  const folders = await currentFolders(processes)
  const parents = new Map(processes.map(({ pid, parent }) => [pid, parent]))
  const asking = new Set<number>()
  for (let pid = callerPid; pid && !asking.has(pid); pid = parents.get(pid)) asking.add(pid)

  // The host's children are its own short Git commands.
  const ours = new Set([
    process.pid,
    ...treeOf(
      processes,
      processes.filter(({ parent }) => parent === process.pid).map(({ pid }) => pid),
    ),
  ])
  const inShells: string[] = []
  for (const { id, worktreeId, kind, pid, exitCode } of [worktree.id, ...alsoClosed].flatMap((each) =>
    terminals.list(each),
  )) {
    for (const member of treeOf(
      processes,
      exitCode === null ? [pid] : [],
      kind === 'shell' ? undefined : terminalTag(id),
    ))
      ours.add(member)
    if (kind === 'shell' && worktreeId === worktree.id)
      inShells.push(
        ...processes
          .filter((entry) => entry.parent === pid && !asking.has(entry.pid))
          .map(({ name }) => name),
      )
  }
  const strangers = processes
    .filter(
      ({ pid }) =>
        folders.get(pid) &&
        isInside(worktree.path, folders.get(pid) ?? '') &&
        !ours.has(pid) &&
        !asking.has(pid),
    )
    .map(({ name, pid }) => `${name} (${pid})`)

  const findings: Finding[] = []
  if (inShells.length > 0)
    findings.push({
      kind: 'process',
      text: `Running in its terminals, and would be ended: ${listSome(inShells)}`,
      savable: true,
    })
  if (strangers.length > 0)
    findings.push({ kind: 'process', text: `In use by ${listSome(strangers)}`, savable: false })
  return findings
}
