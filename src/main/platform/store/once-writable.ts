import { setTimeout as delay } from 'node:timers/promises'
import { toFailure } from '../../../shared/errors.ts'

const RETRY_MS = 250

/**
 * For news that comes only once, such as a turn's end: it is recorded when another program lets go of the database,
 * or when the disk has room again.
 */
export async function onceWritable<Result>(
  record: () => Result | Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  for (;;) {
    try {
      return await record()
    } catch (error) {
      if (!['database-locked', 'disk-full'].includes(toFailure(error).code)) throw error
    }
    await delay(RETRY_MS, undefined, { signal })
  }
}
