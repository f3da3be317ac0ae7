// Runs the model test. `--sequences N` and `--seed N` choose how many and which; other arguments go to Vitest.
import { spawnSync } from 'node:child_process'
import { parseArgs } from 'node:util'
import { reftableGit } from './project-tools.js'

const { values, positionals } = parseArgs({
  options: { sequences: { type: 'string' }, seed: { type: 'string' }, shrink: { type: 'boolean' } },
  allowPositionals: true,
})
const env = {
  ...process.env,
  VITEST_REFTABLE_GIT: reftableGit(),
  VITEST_SEQUENCES: values.sequences,
  VITEST_SEED: values.seed,
  VITEST_SHRINK: values.shrink ? '1' : undefined,
}
const args = ['run', '--config', 'test/model/vitest.config.ts', ...positionals]
process.exit(spawnSync('vitest', args, { env, stdio: 'inherit' }).status ?? 1)
