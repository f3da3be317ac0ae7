import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { cacheFolder } from './cache-folder.js'

/** The versions that the adapters were written against. docs/agents.md lists them too. */
const PINNED = {
  '@anthropic-ai/claude-code': '2.1.358',
  '@openai/codex': '0.177.3',
  // The package `opencode-ai` would bring a second build.
  [`opencode-linux-${process.arch}`]: '1.19.5',
  '@google/gemini-cli': '0.72.0',
  '@github/copilot': '1.0.102',
  '@earendil-works/pi-coding-agent': '1.11.0',
  '@qwen-code/qwen-code': '0.24.4',
  // Releases that reject how those above are started.
  'older-claude-code': 'npm:@anthropic-ai/claude-code@2.1.62',
  'older-codex': `npm:@openai/codex@0.136.0-linux-${process.arch}`,
  'opencode-2': `npm:@opencode/cli-linux-${process.arch}@2.2.5`,
}

/** Installs the vendors' programs once, and returns their `node_modules`. @returns {string} */
export function agentPackages() {
  const digest = createHash('sha256').update(JSON.stringify(PINNED)).digest('hex').slice(0, 12)
  const folder = join(cacheFolder(), `agents-${digest}`)
  const complete = join(folder, 'complete')
  if (!existsSync(complete)) {
    console.log('Installing the pinned agent programs (2 GB, once)…')
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ dependencies: PINNED }))
    const args = ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']
    execFileSync('npm', args, { cwd: folder, stdio: 'inherit' })
    writeFileSync(complete, '')
  }
  return join(folder, 'node_modules')
}
