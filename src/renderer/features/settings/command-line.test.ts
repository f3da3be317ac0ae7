import { expect, test } from 'vitest'
import { splitCommandLine } from './command-line.ts'

test('quotes group words, and nothing is expanded', () => {
  expect(splitCommandLine(`"C:\\My Tools\\a.exe"  --say='it "is"' $HOME '' {task}`)).toEqual([
    'C:\\My Tools\\a.exe',
    '--say=it "is"',
    '$HOME',
    '',
    '{task}',
  ])
})

test('an open quote is refused', () => {
  expect(() => splitCommandLine('agent "oops')).toThrow('never closed')
})
