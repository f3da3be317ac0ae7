import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { cacheFolder } from './cache-folder.js'

/** The versions that the adapters were written against. docs/agents.md lists them too. */
const PINNED = {
  '@anthropic-ai/claude-code': '2.1.358',
  '@openai/codex': '0.177.3',
  'opencode-ai': '1.19.5',
  '@google/gemini-cli': '0.72.0',
}

/** Installs the vendors' programs once, and returns their `node_modules`. @returns {string} */
export function agentPackages() {
  const folder = join(cacheFolder(), `agents-${Object.values(PINNED).join('-')}`)
  const complete = join(folder, 'complete')
  if (!existsSync(complete)) {
    console.log('Installing the pinned agent programs (1.3 GB, once)…')
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ dependencies: PINNED }))
    const args = ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']
    execFileSync('npm', args, { cwd: folder, stdio: 'inherit' })
    writeFileSync(complete, '')
  }
  return join(folder, 'node_modules')
}
