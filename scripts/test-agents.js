// Runs test/agents in a network namespace that has nothing but loopback, so that the vendors' programs reach no one.
import { spawnSync } from 'node:child_process'
import { agentPackages } from './agent-packages.js'
import { ensurePrograms } from './system-packages.js'

if (process.platform !== 'linux') {
  console.error('These tests need a Linux network namespace.')
  process.exit(1)
}
ensurePrograms({ iproute2: 'ip', 'util-linux': 'unshare' })

const asRoot = process.getuid?.() === 0 ? [] : ['--map-root-user']
const vitest = [
  process.execPath,
  'node_modules/vitest/vitest.mjs',
  'run',
  '-c',
  'test/agents/vitest.config.ts',
]
const { status } = spawnSync(
  'unshare',
  [
    ...asRoot,
    '--net',
    'sh',
    '-c',
    'ip link set lo up && exec "$@"',
    'sh',
    ...vitest,
    ...process.argv.slice(2),
  ],
  {
    stdio: 'inherit',
    env: {
      ...process.env,
      PATH: `${process.env.PATH}:/usr/sbin:/sbin`,
      VITEST_AGENT_PACKAGES: agentPackages(),
    },
  },
)
process.exit(status ?? 1)
