// Brings a change that the user did not make into an editor, so that no undo takes any of it back. Changed lines are
// replaced whole: a finer diff would leave words of the user's in an agent's line, for an undo to pull out.
import {
  ChangeSet,
  EditorSelection,
  StateField,
  Transaction,
  type EditorState,
  type Text,
  type TransactionSpec,
} from '@codemirror/state'
import { hunksBetween, type Hunk } from './line-hunks.ts'

interface Change {
  from: number
  to: number
  insert: string
}

/** What would take back all that the user has typed. */
export const ownEdits = StateField.define<ChangeSet>({
  create: ({ doc }) => ChangeSet.empty(doc.length),
  update(undoAll, transaction) {
    const { changes, startState, docChanged } = transaction
    if (!docChanged) return undoAll
    return isFromOutside(transaction) ? undoAll.map(changes) : changes.invert(startState.doc).compose(undoAll)
  },
})

export function isFromOutside(transaction: Transaction): boolean {
  return transaction.annotation(Transaction.remote) === true
}

/** A change for each line, so that the scroll position has a line to hold on to even if all of them change. */
function changesOf(doc: Text, { start, end, lines }: Hunk): Change[] {
  const startOf = (index: number): number => (index < doc.lines ? doc.line(index + 1).from : doc.length)
  const paired = Math.min(end - start, lines.length)
  const changes = lines.slice(0, paired).map((line, index) => ({
    from: startOf(start + index),
    to: startOf(start + index + 1),
    insert: `${line}\n`,
  }))
  const rest = { from: startOf(start + paired), to: startOf(end), insert: '' }
  for (const line of lines.slice(paired)) rest.insert += `${line}\n`
  if (end < doc.lines) return [...changes, rest]

  // The last line has no line break after it.
  if (start === end) return [{ ...rest, insert: `\n${rest.insert.slice(0, -1)}` }]
  const last = changes.pop()
  if (!last) return [{ ...rest, from: rest.from - 1 }]
  return [...changes, { from: last.from, to: rest.to, insert: (last.insert + rest.insert).slice(0, -1) }]
}

/** Whether undoing would remove the line break before `position`, and leave the start of the line above. */
function undoJoinsLinesAt(state: EditorState, position: number): boolean {
  let joins = false
  state.field(ownEdits).iterChangedRanges((from, to) => {
    joins ||= from < position && position <= to && state.doc.lineAt(from).from !== from
  })
  return joins
}

/** New lines that follow such a line break bring their own, so that they stay lines. */
function withOwnLineBreak(state: EditorState, hunk: Hunk): Change[] {
  const changes = changesOf(state.doc, hunk)
  const [first, ...others] = changes
  const startsLine = hunk.lines.length > 0 && hunk.start < state.doc.lines
  if (!first || !startsLine || !undoJoinsLinesAt(state, first.from)) return changes
  return [{ ...first, from: first.from - 1, insert: `\n${first.insert}` }, ...others]
}

function lineAfter(hunks: Hunk[], index: number): number {
  let shift = 0
  for (const { start, end, lines } of hunks) {
    if (index < start) break
    if (index < end) return shift + Math.min(index, start + Math.max(lines.length - 1, 0))
    shift += lines.length - (end - start)
  }
  return shift + index
}

/** Makes the editor's text `text`. Each caret keeps its line and its column. */
export function changeFromOutside(state: EditorState, text: string): TransactionSpec {
  const { doc, selection } = state
  const hunks = hunksBetween(doc.toJSON(), text.split('\n'))
  const changes = state.changes(hunks.flatMap((hunk) => withOwnLineBreak(state, hunk)))
  const changed = changes.apply(doc)
  function move(position: number): number {
    const before = doc.lineAt(position)
    const after = changed.line(Math.min(lineAfter(hunks, before.number - 1) + 1, changed.lines))
    return Math.min(after.from + position - before.from, after.to)
  }
  const ranges = selection.ranges.map(({ anchor, head }) => EditorSelection.range(move(anchor), move(head)))
  return {
    changes,
    selection: EditorSelection.create(ranges, selection.mainIndex),
    annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
  }
}
