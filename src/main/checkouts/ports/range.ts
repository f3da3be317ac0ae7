import { SpinneyError } from '../../../shared/errors.ts'

export const WINDOW_SIZE = 100
/** Linux hands out the ports from 32768 on by itself. */
const USUAL_RANGE = '10100-32699'
const [LOWEST_PORT, HIGHEST_PORT] = [1024, 65_535]

/** The first port of each window that fits in `range`, the value of `SPINNEY_PORT_RANGE`. */
export function windowsIn(range: string | undefined): number[] {
  const ends = /^\s*(\d+)\s*[-–]\s*(\d+)\s*$/.exec(range || USUAL_RANGE)
  const [first, last] = [Number(ends?.[1]), Number(ends?.[2])]
  const count = Math.floor((last - first + 1) / WINDOW_SIZE)
  const isUsable = first >= LOWEST_PORT && last <= HIGHEST_PORT && count > 0
  if (!isUsable)
    throw new SpinneyError(
      'invalid-input',
      `SPINNEY_PORT_RANGE is "${range}", which is not a range of ${WINDOW_SIZE} or more ports from ${LOWEST_PORT} to ${HIGHEST_PORT}.`,
      `Write it like ${USUAL_RANGE}, or unset it. Then restart Spinney (\`spinney host stop\`).`,
    )
  return Array.from({ length: count }, (_window, index) => first + index * WINDOW_SIZE)
}
