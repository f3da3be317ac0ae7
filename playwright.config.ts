import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'e2e',
  // Those are for `npm run test:projects`, `test:slow` and `test:agents`.
  testIgnore: ['**/e2e/projects/**', '**/e2e/slow/**', '**/e2e/agents/**'],
  // Only on Linux can each worker have a display, and with it the focus and the clipboard, to itself.
  workers: process.platform === 'linux' ? 2 : 1,
  // Tests wait for conditions; these limits only catch a hang.
  timeout: 150_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
})
