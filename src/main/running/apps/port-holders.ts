import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import {
  currentFolders,
  isInside,
  listenersAmong,
  listProcesses,
  type ProcessEntry,
} from '../../platform/system/index.ts'
import { terminalTag } from '../../platform/terminals/index.ts'

type Deps = Pick<Foundations, 'terminals'> & { worktrees: Worktrees }

/** The programs through which containers and virtual machines publish a port. */
const FORWARDER = /docker|vpnkit|rootless|slirp|pasta|conmon|gvproxy|lima|orbstack|wslrelay|kubectl|^ssh/i

/** Undefined if nobody is seen to listen, as with another user's process. */
async function listenerOn(port: number): Promise<ProcessEntry | undefined> {
  const processes = await listProcesses()
  const listener = (await listenersAmong(processes.map(({ pid }) => pid))).find((one) => one.port === port)
  return processes.find(({ pid }) => pid === listener?.pid)
}

/** Whether a program that the app did not start holds its port for some other purpose than serving `checkout`. */
export async function isHeldByStranger(port: number, checkout: string): Promise<boolean> {
  const holder = await listenerOn(port)
  if (!holder || FORWARDER.test(holder.name)) return false
  // A supervisor such as pm2 starts the app's server outside its tree.
  const folder = (await currentFolders([holder])).get(holder.pid)
  return !folder || !isInside(checkout, folder)
}

/** Who listens on a port, for a sentence. */
export async function holderOf({ terminals, worktrees }: Deps, port: number): Promise<string | null> {
  const holder = await listenerOn(port)
  if (!holder) return null
  const terminal = terminals.list().find(({ id }) => holder.tags.includes(terminalTag(id)))
  const place =
    terminal && worktrees.exists(terminal.worktreeId)
      ? `, started by ${terminal.name} in ${worktrees.get(terminal.worktreeId).title}`
      : ''
  return `${holder.name} (process ${holder.pid})${place}`
}
