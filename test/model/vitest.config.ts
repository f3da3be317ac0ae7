import { defineConfig } from 'vitest/config'
import usual from '../../vitest.config.ts'

export default defineConfig({
  test: {
    ...usual.test,
    include: ['test/model/*.test.ts'],
    exclude: [],
    testTimeout: 1_800_000,
    maxWorkers: 2,
    passWithNoTests: true,
  },
})
