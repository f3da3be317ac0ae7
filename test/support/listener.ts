import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { temporaryFolder } from './sandbox.ts'
import type { Spinney } from './spinney.ts'

const SCRIPT = `
const { appendFileSync, writeFileSync } = require('node:fs')
const place = require('node:path').join(__dirname, process.env.SPINNEY_WORKTREE_ID)
appendFileSync(place, process.argv[2] ?? '')
writeFileSync(place + '.token', process.env.SPINNEY_AGENT_TOKEN)
process.stdin.setRawMode(true).on('data', (bytes) => appendFileSync(place, bytes))
console.log('\\x1b[?2004hListening')
`

/** Registers the default agent `listener`, which only records what it is told. */
export async function registerListener(spinney: Spinney) {
  const folder = temporaryFolder()
  writeFileSync(join(folder, 'listener.cjs'), SCRIPT)
  await spinney.call('agents.register', {
    name: 'listener',
    command: [process.execPath, join(folder, 'listener.cjs'), '{task}'],
  })
  await spinney.call('settings.update', { defaultAgent: 'listener' })
  const read = (name: string) =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : ''
  return {
    heard: (worktreeId: string) => read(worktreeId).replace(/\s+/g, ' '),
    token: (worktreeId: string) => read(`${worktreeId}.token`),
  }
}
