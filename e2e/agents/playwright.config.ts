import { defineConfig } from '@playwright/test'
import common from '../../playwright.config.ts'

export default defineConfig({
  ...common,
  testDir: '.',
  testIgnore: [],
  fullyParallel: true,
  timeout: 300_000,
  expect: { timeout: 60_000 },
  outputDir: '../../test-results/agents',
})
