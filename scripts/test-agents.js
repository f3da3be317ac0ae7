// Runs test/agents and e2e/agents in a network namespace that has nothing but loopback, so that the vendors' programs
// reach no one. Arguments go to Vitest, or after --window to Playwright.
import { spawnSync } from 'node:child_process'
import { agentPackages } from './agent-packages.js'
import { ensureElectron } from './electron-runtime.js'
import { ensureKeychain, ensurePrograms } from './system-packages.js'

if (process.platform !== 'linux') {
  console.error('These tests need a Linux network namespace.')
  process.exit(1)
}
ensurePrograms({ iproute2: 'ip', 'util-linux': 'unshare', xvfb: 'Xvfb' })

// Whatever needs the network is fetched first.
ensureKeychain()
const { dist, binary } = ensureElectron()
const env = {
  ...process.env,
  PATH: `${process.env.PATH}:/usr/sbin:/sbin`,
  VITEST_AGENT_PACKAGES: agentPackages(),
}

/** @param {string[]} args @param {NodeJS.ProcessEnv} env @returns {number} */
function runOffline(args, env) {
  const asRoot = process.getuid?.() === 0 ? [] : ['--map-root-user']
  const withLoopback = ['--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh']
  const command = [...asRoot, ...withLoopback, process.execPath, ...args]
  return spawnSync('unshare', command, { stdio: 'inherit', env }).status ?? 1
}

/** @param {string[]} args @returns {number} */
function testCommandLine(args) {
  return runOffline(
    ['node_modules/vitest/vitest.mjs', 'run', '-c', 'test/agents/vitest.config.ts', ...args],
    env,
  )
}

/** @param {string[]} args @returns {number} */
function testWindow(args) {
  const electron = { ELECTRON_OVERRIDE_DIST_PATH: dist, ELECTRON_EXEC_PATH: binary }
  return runOffline(['node_modules/@playwright/test/cli.js', 'test', '-c', 'e2e/agents', ...args], {
    ...env,
    ...electron,
  })
}

const words = process.argv.slice(2)
if (words[0] === '--window') process.exit(testWindow(words.slice(1)))
process.exit(words.length > 0 ? testCommandLine(words) : testCommandLine([]) || testWindow([]))
