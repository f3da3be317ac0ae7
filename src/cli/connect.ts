import type { Duplex } from 'node:stream'
import type { Call } from '../shared/contract.ts'
import { hasCode, SpinneyError } from '../shared/errors.ts'
import { dataFolder } from '../sockets/data-folder.ts'
import { greet, openLink, type Link } from '../sockets/link.ts'
import { warn } from './format.ts'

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
  const { startAndConnect } = await import('../sockets/start-host.ts')
  const link = await startAndConnect(hostRuntime(), HEADLESS_PROGRAM, dataFolder(), asking)
  // It may have had to restore its database.
  if (!token) for (const news of await (link.call as Call)('machine.takeNews', {})) warn(news)
  return link
}
