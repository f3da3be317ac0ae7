import type { Cause } from './turns.ts'

const MINUTE_MS = 60_000
const LIMIT = new RegExp(
  [
    /usage limit|rate.?limit|(hit|reached) your [\w -]*limit|\b429\b/,
    /out of (usage |extra usage|credits)|credit balance is too low/,
    /insufficient.quota|quota exceeded|(exceeded|exhausted) your [\w ]*(quota|capacity)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
)
/** A date elsewhere in the message, such as a model's, is no reset time. */
const ABOUT_THE_RESET = /(?:resets?|try again|retry)\b(.*)/i

async function resetIn(message: string, now: number): Promise<number | null> {
  const words = ABOUT_THE_RESET.exec(message)?.[1]
  if (!words) return null
  // Loaded on first use, since it would slow every start.
  const { parse } = await import('chrono-node/en')
  // A time of day leaves its seconds out, so it may lie in this very minute, and lasts to the end of its own.
  const [found] = parse(words, new Date(now - MINUTE_MS), { forwardDate: true })
  return found ? found.date().getTime() + MINUTE_MS : null
}

/** Whether an API's error is a usage limit. `exactReset` is the vendor's own record, which beats the words. */
export async function causeOf(
  message: string,
  exactReset: number | null,
  now: number = Date.now(),
): Promise<Cause> {
  if (!LIMIT.test(message)) return {}
  return { limit: { resetsAt: exactReset ?? (await resetIn(message, now)), resumes: false } }
}
