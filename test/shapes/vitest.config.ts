import { defineConfig } from 'vitest/config'
import { reftableGit, sshAndLfs } from '../../scripts/project-tools.js'
import usual from '../../vitest.config.ts'

export default defineConfig({
  test: {
    ...usual.test,
    include: ['test/shapes/*.test.ts'],
    exclude: [],
    env: { VITEST_REFTABLE_GIT: reftableGit(), VITEST_SSH_AND_LFS: sshAndLfs() },
    maxConcurrency: 2,
  },
})
