import { indentWithTab } from '@codemirror/commands'
import { EditorState, StateEffect } from '@codemirror/state'
import { EditorView, keymap } from '@codemirror/view'
import { basicSetup } from 'codemirror'
import { useLayoutEffect, useRef, type ReactNode } from 'react'
import { useLatest } from '../../ui/use-latest.ts'
import { memoryOf } from './editor-memory.ts'
import { editorSetup, highlightAs, showText } from './editor-setup.ts'
import { useRequestedFocus } from './use-requested-focus.ts'

export interface CodeEditorProps {
  worktreeId: string
  path: string
  text: string
  onChange: (text: string) => void
  onSave: () => void
}

export function CodeEditor(props: CodeEditorProps): ReactNode {
  const { worktreeId, path, text } = props
  const parent = useRef<HTMLDivElement>(null)
  const editor = useRef<EditorView>(null)
  const latest = useLatest(props)

  useLayoutEffect(() => {
    const memory = memoryOf({ worktreeId, path })
    const save = (): boolean => {
      latest.current.onSave()
      return true
    }
    const extensions = [
      keymap.of([{ key: 'Mod-s', run: save }, indentWithTab]),
      basicSetup,
      editorSetup(`Contents of ${path}`, (edited) => latest.current.onChange(edited)),
      // Noted as it happens, since a card that is being hidden has lost its scroll position already.
      EditorView.domEventHandlers({
        scroll(_event, { scrollDOM }) {
          if (scrollDOM.clientHeight > 0) memory.scroll = view.scrollSnapshot()
        },
      }),
      EditorView.updateListener.of(({ changes }) => {
        memory.scroll = memory.scroll?.map(changes)
      }),
    ]
    const view = new EditorView({
      parent: parent.current!,
      state:
        memory.state?.update({ effects: StateEffect.reconfigure.of(extensions) }).state ??
        EditorState.create({ doc: latest.current.text, extensions }),
      scrollTo: memory.scroll,
    })
    editor.current = memory.view = view
    highlightAs(view, path)
    return () => {
      memory.state = view.state
      memory.view = undefined
      view.destroy()
    }
  }, [worktreeId, path, latest])

  // Before any key can be pressed, or that edit would be to a text that is out of date.
  useLayoutEffect(() => showText(editor.current!, text), [worktreeId, path, text])

  useRequestedFocus(props, editor)

  return <div ref={parent} className="min-h-0 flex-1 select-text" />
}
