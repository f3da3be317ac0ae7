// The parts of the Windows code that are pure functions.

import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { refuseRemovingFromInside } from '../src/cli/held-folder.ts'
import { countBitmap, ICON_SIDE } from '../src/main/desktop/count-icon.ts'
import { fitsCommandLine } from '../src/main/running/agents/long-task.ts'
import { windowsArguments } from '../src/shared/windows-words.ts'

/** By the rules of Microsoft's C runtime. */
function split(line: string) {
  const words = line.match(/(?:\\\\|\\"|"(?:\\\\|\\"|[^"])*"|[^ \t"])+/g) ?? []
  const unquote = (_all: string, slashes: string) =>
    '\\'.repeat(slashes.length / 2) + (slashes.length % 2 ? '"' : '')
  return words.map((word) => word.replace(/(\\*)"/g, unquote))
}

test('any arguments arrive as they were', async () => {
  expect(windowsArguments(['"Save" does nothing after "Undo"', 'C:\\a b\\', ''])).toBe(
    String.raw`"\"Save\" does nothing after \"Undo\"" "C:\a b\\" ""`,
  )
  const words = fc.array(fc.string({ unit: fc.constantFrom(...'a \t\n"\\é') }))
  for (const args of await fc.sample(words, { seed: 1, numRuns: 500 }))
    expect(split(windowsArguments(args))).toEqual(args)
})

test('a task goes into a file if the command line could not hold it', () => {
  expect(fitsCommandLine('"'.repeat(9000), 'claude', 'win32')).toBe(false)
  expect(fitsCommandLine('a\nb', 'claude', 'win32')).toBe(true)
  expect(fitsCommandLine('a\nb', 'C:\\node\\npx.cmd', 'win32')).toBe(false)
  expect(fitsCommandLine('a'.repeat(90_000), 'npx', 'linux')).toBe(true)
})

test('a worktree is not removed from inside itself', () => {
  const from =
    (cwd: string, platform = 'win32') =>
    () =>
      refuseRemovingFromInside(['C:\\t\\csv'], cwd, platform)
  expect(from('c:\\T\\csv\\src')).toThrow('inside the worktree')
  for (const cwd of ['C:\\t', 'C:\\t\\csv-2', 'D:\\t\\csv']) expect(from(cwd)).not.toThrow()
  expect(from('C:\\t\\csv', 'darwin')).not.toThrow()
})

test('the taskbar’s picture differs for each count up to nine', () => {
  const pictures = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11].map((count) => countBitmap(count).toString('hex'))
  expect(new Set(pictures).size).toBe(10)
  expect(countBitmap(1)).toHaveLength(ICON_SIDE ** 2 * 4)
})
