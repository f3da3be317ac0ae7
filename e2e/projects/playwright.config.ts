import { defineConfig } from '@playwright/test'
import common from '../../playwright.config.ts'

export default defineConfig({
  ...common,
  testDir: '.',
  testIgnore: [],
  outputDir: '../../test-results/projects',
  // The main checkouts run on their usual ports, which several of them share.
  workers: 1,
  timeout: 900_000,
  expect: { timeout: 120_000 },
})
