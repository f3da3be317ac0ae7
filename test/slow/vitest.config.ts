import { defineConfig } from 'vitest/config'
import { installerSettings, powerShell, sshAndLfs } from '../../scripts/project-tools.js'
import usual from '../../vitest.config.ts'
import { CAN_MAKE_MACHINES } from '../support/remote-machine.ts'

// Found here, since a test has a throwaway home.
const env = CAN_MAKE_MACHINES
  ? { VITEST_SSH_AND_LFS: sshAndLfs(), VITEST_NPM_SETTINGS: JSON.stringify(installerSettings()) }
  : {}

export default defineConfig({
  test: {
    ...usual.test,
    include: ['test/slow/*.test.ts'],
    exclude: [],
    env: { ...env, VITEST_POWERSHELL: powerShell() },
  },
})
