import { setTimeout as delay } from 'node:timers/promises'
import { hasCode } from '../../../shared/errors.ts'

const RETRY_MS = 250

/** For news that comes only once, such as a turn's end: it is recorded when another program lets go of the database. */
export async function onceUnlocked<Result>(
  record: () => Result | Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  for (;;) {
    try {
      return await record()
    } catch (error) {
      if (!hasCode(error, 'database-locked')) throw error
    }
    await delay(RETRY_MS, undefined, { signal })
  }
}
