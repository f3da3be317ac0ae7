import type { ReactNode } from 'react'
import { CodeEditor, type CodeEditorProps } from './code-editor.tsx'
import { SideBySide } from './side-by-side.tsx'

/** Both are loaded together, so that someone who is typing when an overlap comes up loses no key. */
export function TextView({ overlapping, ...editor }: CodeEditorProps & { overlapping?: string }): ReactNode {
  return overlapping === undefined ? (
    <CodeEditor {...editor} />
  ) : (
    <SideBySide {...editor} onDisk={overlapping} />
  )
}
