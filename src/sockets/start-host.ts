import { fromFailure } from '../shared/errors.ts'
import { awaitLink, type Asking, type Link } from './link.ts'
import { spawnDetached } from './spawn-detached.ts'
import { takeStartFailure } from './start-failure.ts'

const START_LIMIT_MS = 60_000
/** A host that found the lock taken leaves quietly; if the holder was on its way out, start another after this long. */
const RESTART_AFTER_MS = 1000

/** Starts a host with no window, and connects to whichever host then listens. */
export async function startAndConnect(
  runtime: string,
  program: string,
  home: string,
  asking?: Asking,
): Promise<Link> {
  const deadline = Date.now() + START_LIMIT_MS
  let child = spawnDetached(runtime, program, home)
  let startedAt = Date.now()
  const giveUp = (): boolean => {
    if (child.exitCode === 0 && Date.now() - startedAt > RESTART_AFTER_MS) {
      child = spawnDetached(runtime, program, home)
      startedAt = Date.now()
    }
    return Boolean(child.exitCode) || Date.now() > deadline
  }
  const link = await awaitLink(home, 'host', giveUp, asking)
  if (!link) throw fromFailure(takeStartFailure(home))
  return link
}
