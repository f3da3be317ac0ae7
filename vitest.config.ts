import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts', 'test/**/*.test.ts'],
    // Those need the pinned agent programs and a network namespace: `npm run test:agents`.
    exclude: ['test/agents/**'],
    setupFiles: ['test/support/environment.ts'],
    // Tests drive real processes; these limits only catch a hang.
    testTimeout: 90_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 50 } },
    maxWorkers: 3,
  },
})
