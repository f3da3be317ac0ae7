import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { temporaryFolder } from '../../test/support/sandbox.ts'
import { createLog } from './log.ts'

test('the log rotates, and keeps two files of about a megabyte at most', () => {
  const home = temporaryFolder()
  const log = createLog(home)
  for (let entry = 0; entry < 900; entry++) log('A fault', 'x'.repeat(10_000))
  expect(readdirSync(home)).toEqual(['host.log', 'host.log.1'])
  for (const name of readdirSync(home)) expect(statSync(join(home, name)).size).toBeLessThan(1_010_000)
})
