import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'e2e',
  // Those install whole projects: `npm run test:projects`.
  testIgnore: 'projects/**',
  // Only on Linux can each worker have a display, and with it the focus and the clipboard, to itself.
  workers: process.platform === 'linux' ? 2 : 1,
  // Tests wait for conditions; these limits only catch a hang.
  timeout: 150_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
})
