import { history, undo } from '@codemirror/commands'
import { EditorState } from '@codemirror/state'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { changeFromOutside, ownEdits } from './outside-changes.ts'

/** `before` with `typed` at its `|`, then changed from outside. */
function editor(before: string, typed: string, outside: string) {
  const from = before.indexOf('|')
  const start = EditorState.create({ doc: before.replace('|', ''), extensions: [history(), ownEdits] })
  const { state } = start.update({
    changes: { from, insert: typed },
    selection: { anchor: from + typed.length },
  })
  return state.update(changeFromOutside(state, outside)).state
}

function undone(state: EditorState) {
  let result = state
  undo({ state, dispatch: (transaction) => (result = transaction.state) })
  return result.sliceDoc()
}

test.each([
  ['appended', 'a\n|', 'mine\n', 'a\nmine\ntheirs\n', 'a\ntheirs\n'],
  ['appended after a line that began with Enter', 'a|\n', '\nmine', 'a\nmine\ntheirs\n', 'a\ntheirs\n'],
  ['appended with no final line break', 'a|', '\nmine', 'a\nmine\ntheirs', 'a\ntheirs'],
  ['put above a line that began with Enter', 'a|\n', '\nmine', 'a\ntheirs\nmine\n', 'a\ntheirs\n\n'],
  ['put amid my lines', '|a\n', 'm1\nm2\n', 'm1\ntheirs\nm2\na\n', 'theirs\na\n'],
  ['made of my line', 'a|\nb', '\nlet x = 1', 'a\nlet y = 1\nb', 'a\nlet y = 1\nb'],
])('undo leaves a line that was %s', (_how, before, typed, outside, expected) => {
  expect(undone(editor(before, typed, outside))).toBe(expected)
})

test('the caret keeps its line and column, even on a line that changes', () => {
  const state = editor('a\nlong| line\nb', 'er', 'top\na\nlonger words\nb')
  expect(state.sliceDoc(0, state.selection.main.head)).toBe('top\na\nlonger')
})

test('any text becomes any other', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n'), maxLength: 12 })
  await fc.assert(
    fc.property(text, text, text, text, (head, tail, typed, outside) => {
      expect(editor(`${head}|${tail}`, typed, outside).sliceDoc()).toBe(outside)
    }),
    { seed: 1, numRuns: 5000 },
  )
})
