// Usage: npm run bench [-- name…]. It prints the table of docs/performance.md.
import { availableParallelism, loadavg } from 'node:os'
import { benchBundle } from './bundle.ts'
import { benchFootprint } from './footprint.ts'
import { benchLeaks, benchList, benchThroughput } from './host.ts'
import { benchMasking } from './masking.ts'
import { benchProof } from './proof.ts'
import { benchRemote } from './remote.ts'
import { benchCheck, benchReview } from './review.ts'
import { benchServing } from './serving.ts'
import { benchWindow } from './window.ts'

const BENCHMARKS: Record<string, () => Promise<void>> = {
  footprint: benchFootprint,
  window: benchWindow,
  bundle: benchBundle,
  check: benchCheck,
  review: benchReview,
  remote: benchRemote,
  serving: benchServing,
  throughput: benchThroughput,
  list: benchList,
  leaks: benchLeaks,
  proof: benchProof,
  masking: benchMasking,
}

if (process.platform !== 'linux') throw new Error('The benchmarks read /proc, so they need Linux.')
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS)
const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name))
if (unknown)
  throw new Error(`There is no benchmark ${unknown}. Choose from: ${Object.keys(BENCHMARKS).join(', ')}.`)
console.log(
  `${availableParallelism()} cores, load ${loadavg()[0]} at the start.\n\n| Measure | Result | Target |\n|---|---|---|`,
)
for (const name of names) await BENCHMARKS[name]!()
