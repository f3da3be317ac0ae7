import * as fc from 'fast-check'

/** The same numbers from 0 to 1 in every run. */
export function seededShares(seed: number, count: number) {
  return fc.sample(fc.noBias(fc.nat(999)), { seed, numRuns: count }).map((number) => number / 1000)
}
