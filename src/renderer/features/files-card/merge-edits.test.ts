import { expect, test } from 'vitest'
import { mergeEdits } from './merge-edits.ts'

test.each([
  ['far apart', 'a\nb\nc\n', 'A\nb\nc\n', 'a\nb\nC\n', 'A\nb\nC\n'],
  ['on neighbouring lines', 'a\nb\n', 'A\nb\n', 'a\nB\n', 'A\nB\n'],
  ['to the last line and after it', 'a\n', 'A\n', 'a\nb\n', 'A\nb\n'],
  ['that are the same', 'a\nb\n', 'A\nb\n', 'A\nb\n', 'A\nb\n'],
  ['across a change of line ends and BOM', 'a\nb\n', 'A\nb\n', '\uFEFFa\r\nb\r\n', '\uFEFFA\r\nb\r\n'],
  ['that come to mix line ends', 'a\r\nb\r\n', 'A\r\nb\r\n', 'a\r\nb\r\nc\n', 'A\r\nb\r\nc\n'],
])('edits %s merge', (_which, base, mine, theirs, text) => {
  expect(mergeEdits(base, mine, theirs)).toEqual({ text, overlaps: false })
})

test.each([
  ['to one line', 'a\nb\nc\n', 'mine\nb\nc\n', 'theirs\nb\nC\n', 'mine\nb\nC\n'],
  ['at one place', 'a\n', 'a\nmine\n', 'a\ntheirs\n', 'a\nmine\n'],
  ['amid deleted lines', 'a\nb\nc\nd', 'a\nb\nmine\nc\nd', 'a\nd', 'a\nb\nmine\nc\nd'],
])('edits %s overlap, and mine are kept', (_which, base, mine, theirs, text) => {
  expect(mergeEdits(base, mine, theirs)).toEqual({ text, overlaps: true })
})
