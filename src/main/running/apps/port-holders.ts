import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { listenersAmong, listProcesses } from '../../platform/system/index.ts'
import { terminalTag } from '../../platform/terminals/index.ts'

type Deps = Pick<Foundations, 'terminals'> & { worktrees: Worktrees }

/** Who listens on a port, for a sentence. Null if nobody is seen to, as with another user's process. */
export async function holderOf({ terminals, worktrees }: Deps, port: number): Promise<string | null> {
  const processes = await listProcesses()
  const listener = (await listenersAmong(processes.map(({ pid }) => pid))).find((one) => one.port === port)
  const holder = processes.find(({ pid }) => pid === listener?.pid)
  if (!holder) return null
  const terminal = terminals.list().find(({ id }) => holder.tags.includes(terminalTag(id)))
  const place =
    terminal && worktrees.exists(terminal.worktreeId)
      ? `, started by ${terminal.name} in ${worktrees.get(terminal.worktreeId).title}`
      : ''
  return `${holder.name} (process ${holder.pid})${place}`
}
