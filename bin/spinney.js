#!/usr/bin/env node
import { existsSync } from 'node:fs'

const cli = new URL('../out/main/cli.js', import.meta.url)
if (!existsSync(cli)) {
  console.error('Spinney is not built yet. Run `npm run build` in its folder.')
  process.exit(1)
}
await import(cli.href)
