import { execFileSync } from 'node:child_process'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { asWord, inQuotes } from './shell-words.ts'

test('any text reaches a POSIX program as one unchanged word', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a-/.=:@~ \n\t\'"`$\\*?#;&|(){}<>!‘é') })
  const texts = await fc.sample(text, { seed: 1, numRuns: 500 })
  const script = `printf '%s\\0' ${texts.map((one) => asWord(one, 'posix')).join(' ')}`
  expect(execFileSync('sh', ['-c', script], { encoding: 'utf8' }).split('\0').slice(0, -1)).toEqual(texts)
})

test('for PowerShell, every kind of single quote is doubled', () => {
  expect(inQuotes("it's ‘a’ ‚b‛", 'powershell')).toBe("'it''s ‘‘a’’ ‚‚b‛‛'")
  expect(['C:\\a\\b.txt', '$a', ''].map((text) => asWord(text, 'powershell'))).toEqual([
    'C:\\a\\b.txt',
    "'$a'",
    "''",
  ])
})
