import { InvalidArgumentError } from 'commander'

const SECONDS_IN: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 }

/** In seconds. */
export function parseDuration(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)([smhd])$/.exec(text) ?? []
  if (!Number(amount)) throw new InvalidArgumentError('Give a time such as 90s, 30m, 1h or 7d.')
  return Math.ceil(Number(amount) * SECONDS_IN[unit]!)
}
