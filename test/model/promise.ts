// Every byte that was written is in a checkout, a branch or the trash, unless the user asked for exactly its loss;
// and the landing queue moves a base only to a tree that passed.
import * as fc from 'fast-check'
import { afterAll, test } from 'vitest'
import { counts, Machine, tally } from './machine.ts'
import { sequence, sequenceTogether } from './steps.ts'
import { World } from './world.ts'

/** Half of them go to each format. */
const SEQUENCES = Number(process.env.VITEST_SEQUENCES ?? 24)
const FIRST_SEED = Number(process.env.VITEST_SEED ?? 0)
/** This many share a data folder. */
const BATCH = 20

/** Each sequence has a seed of its own, even for files and odd for reftable, so one can be run again by itself. A third have two repositories. */
export function testThePromise(format: 'files' | 'reftable', git: string) {
  const seeds = Array.from({ length: SEQUENCES }, (_, index) => FIRST_SEED + index).filter(
    (seed) => seed % 2 === Number(format === 'reftable'),
  )
  const flags = format === 'reftable' ? ['--ref-format=reftable'] : []
  let machine: Machine | undefined
  async function retire() {
    const used = machine
    machine = undefined
    await used?.stop()
  }
  afterAll(async () => {
    await retire()
    console.log(format, Object.fromEntries(Object.entries(counts).sort()))
  })

  test.for(seeds)(`nothing is lost with ${format}, seed %i`, async (seed) => {
    const property = fc.asyncProperty(seed % 6 >= 4 ? sequenceTogether : sequence, async (chosen) => {
      if (tally('sequences') % BATCH === 0) await retire()
      machine ??= new Machine(git)
      await machine.spinney.call('settings.update', { warmSpare: false })
      await new World(machine, git, flags, chosen).run(chosen).catch(async (error) => {
        await retire()
        throw error
      })
    })
    await fc.assert(property, { seed, numRuns: 1, endOnFailure: !process.env.VITEST_SHRINK })
  })
}
