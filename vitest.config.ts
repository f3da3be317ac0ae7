import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts', 'test/**/*.test.ts'],
    // Each of those has a script of its own, such as `npm run test:slow`.
    exclude: ['test/{agents,model,shapes,slow}/**'],
    setupFiles: ['test/support/environment.ts'],
    // These limits only catch a hang. On a new machine a test may first wait its turn to install a package.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 20_000, interval: 50 } },
    maxWorkers: 3,
  },
})
