import type { Call } from '../shared/contract.ts'
import { fromFailure } from '../shared/errors.ts'
import { dataFolder } from '../sockets/data-folder.ts'
import { awaitLink, openLink, type Link } from '../sockets/link.ts'
import { warn } from './format.ts'

const START_LIMIT_MS = 60_000
/** A host that found the lock taken leaves quietly; if the holder was on its way out, start another after this long. */
const RESTART_AFTER_MS = 1000

const token = process.env.SPINNEY_AGENT_TOKEN || undefined
const asking = { token, withinChanges: process.env.SPINNEY_WITHIN_CHANGES?.split(',') }

export function runningHost(): Promise<Link | null> {
  return openLink(dataFolder(), 'host', asking)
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
