import type { Duplex } from 'node:stream'
import type { Call } from '../shared/contract.ts'
import { fromFailure, hasCode, SpinneyError } from '../shared/errors.ts'
import { dataFolder } from '../sockets/data-folder.ts'
import { awaitLink, greet, openLink, type Link } from '../sockets/link.ts'
import { warn } from './format.ts'

const START_LIMIT_MS = 60_000
/** A host that found the lock taken leaves quietly; if the holder was on its way out, start another after this long. */
const RESTART_AFTER_MS = 1000
/** How sandboxes refuse the socket, or the folder that it is in. */
const BLOCKED = ['EPERM', 'EACCES', 'EROFS', 'EAFNOSUPPORT', 'bad-data-folder']

const token = process.env.SPINNEY_AGENT_TOKEN || undefined
const asking = {
  token,
  withinChanges: process.env.SPINNEY_WITHIN_CHANGES?.split(','),
  heavyPlace: process.env.SPINNEY_HEAVY,
}

/** For a command in an agent's sandbox. */
async function hostByMail(folder: string): Promise<Link> {
  const { connectByMail } = await import('../sockets/mailbox.ts')
  let stream: Duplex | undefined
  try {
    stream = connectByMail(folder)
    return await greet(stream, 'host', asking)
  } catch (error) {
    stream?.destroy()
    if (error instanceof SpinneyError && !hasCode(error, 'host-lost')) throw error
    const unanswered = hasCode(error, 'host-lost', 'ENOENT')
    throw new SpinneyError(
      'sandboxed',
      `This sandbox blocks Spinney’s socket, and ${unanswered ? 'no host answers in' : 'writing to'} ${folder}.`,
      unanswered
        ? 'Ask the user to open Spinney, or run the command outside the sandbox.'
        : 'Use the tools of the MCP server "spinney", or run the command outside the sandbox.',
    )
  }
}

export async function runningHost(): Promise<Link | null> {
  const mailbox = process.env.SPINNEY_MAILBOX
  try {
    return await openLink(dataFolder(), 'host', asking)
  } catch (error) {
    if (!token || !mailbox || !hasCode(error, ...BLOCKED)) throw error
    return hostByMail(mailbox)
  }
}

export async function startHeadlessHost(): Promise<Link> {
  const { HEADLESS_PROGRAM, hostRuntime } = await import('./installation.ts')
  const { spawnDetached } = await import('../sockets/spawn-detached.ts')
  const { takeStartFailure } = await import('../sockets/start-failure.ts')
  const home = dataFolder()
  const runtime = hostRuntime()
  const deadline = Date.now() + START_LIMIT_MS
  let child = spawnDetached(runtime, HEADLESS_PROGRAM, home)
  let startedAt = Date.now()
  const giveUp = (): boolean => {
    if (child.exitCode === 0 && Date.now() - startedAt > RESTART_AFTER_MS) {
      child = spawnDetached(runtime, HEADLESS_PROGRAM, home)
      startedAt = Date.now()
    }
    return Boolean(child.exitCode) || Date.now() > deadline
  }
  const link = await awaitLink(home, 'host', giveUp, asking)
  if (!link) throw fromFailure(takeStartFailure(home))
  // It may have had to restore its database.
  if (!token) for (const news of await (link.call as Call)('machine.takeNews', {})) warn(news)
  return link
}
