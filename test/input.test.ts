import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { openSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { addProject } from './support/project.ts'
import { CLI, Spinney } from './support/spinney.ts'

const spinney = new Spinney()
beforeAll(async () => void (await addProject(spinney)))
afterAll(() => spinney.stop())

test('a plan reads the same however it was saved, and bytes that are no text change nothing', async () => {
  const write = (input: Buffer) => spinney.run(['--json', 'plan', 'write'], { input })
  const marked = Buffer.from('\ufeff# Café', 'utf16le')
  for (const bytes of [marked, Buffer.from(marked).swap16(), Buffer.from('# Café', 'latin1')])
    expect(JSON.parse((await write(bytes)).stdout).plan).toBe('# Café')
  expect((await write(Buffer.from('# Plan', 'utf16le'))).stdout).toContain('without a byte-order mark')
  expect(await spinney.json('plan', 'show')).toContain('# Café')
})

test('a secret is refused rather than guessed at', async () => {
  const { stderr } = await spinney.run(['secret', 'set', 'KEY'], { input: Buffer.from('clé-1234', 'latin1') })
  expect(stderr).toContain('not UTF-8')
})

test
  .skipIf(process.platform === 'win32')
  .each(['plan write', 'submit', 'secret set KEY', 'account add http://127.0.0.1:1 --kind gitea', 'mcp'])(
  '`%s` refuses input without end',
  async (command) => {
    const child = spawn(process.execPath, [CLI, ...command.split(' ')], {
      cwd: spinney.cwd,
      env: spinney.env,
      stdio: [openSync('/dev/zero', 'r'), 'ignore', 'pipe'],
      timeout: 20_000,
    })
    const [stderr, [code]] = await Promise.all([text(child.stderr!), once(child, 'exit')])
    expect([code, stderr]).toEqual([1, expect.stringContaining('is longer than the limit of')])
  },
)
