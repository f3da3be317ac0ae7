// An editor is unmounted whenever its card is out of sight. Its undo history, caret and scroll position are kept here.
import type { EditorState, StateEffect } from '@codemirror/state'
import type { EditorView } from '@codemirror/view'
import type { FilePlace } from './edits.ts'

const REMEMBERED_FILES = 30

export interface EditorMemory {
  state?: EditorState
  scroll?: StateEffect<unknown>
  /** While it is mounted. */
  view?: EditorView
}

/** The one that was used last comes last. */
const memories = new Map<string, EditorMemory>()
const keyOf = ({ worktreeId, path }: FilePlace): string => `${worktreeId}:${path}`

export function memoryOf(place: FilePlace): EditorMemory {
  const memory = memories.get(keyOf(place)) ?? {}
  memories.delete(keyOf(place))
  memories.set(keyOf(place), memory)
  for (const key of [...memories.keys()].slice(0, -REMEMBERED_FILES)) memories.delete(key)
  return memory
}

export function moveMemory(from: FilePlace, to: FilePlace): void {
  memories.set(keyOf(to), memoryOf(from))
  memories.delete(keyOf(from))
}
