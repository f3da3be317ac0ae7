export { clockTime } from '../../shared/clock-time.ts'

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const
const words = new Intl.RelativeTimeFormat('en', { numeric: 'auto' })

/** "3 days ago", "in 59 minutes" or "now". */
export function fromNow(time: number): string {
  const difference = time - Date.now()
  const [unit, length] = UNITS.find(([, size]) => Math.abs(difference) >= size) ?? []
  return unit && length ? words.format(Math.trunc(difference / length), unit) : 'now'
}

export function daysBetween(earlier: number, later: number): number {
  return Math.round((later - earlier) / UNITS[0][1])
}
