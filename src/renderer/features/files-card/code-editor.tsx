import { indentWithTab } from '@codemirror/commands'
import { LanguageDescription } from '@codemirror/language'
import { languages } from '@codemirror/language-data'
import { Compartment, EditorState, Transaction } from '@codemirror/state'
import { EditorView, keymap } from '@codemirror/view'
import { basicSetup } from 'codemirror'
import { useEffect, useRef, type ReactNode } from 'react'
import { attempt } from '../../ui/toast.ts'
import { useLatest } from '../../ui/use-latest.ts'
import { editorTheme } from './editor-theme.ts'
import { splitPath } from './file-labels.tsx'
import { useFocusRequest } from './focus-request.ts'

interface CodeEditorProps {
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
  const wantsFocus = useFocusRequest(({ file }) => file?.worktreeId === worktreeId && file.path === path)
  // Saving keeps the file's own line ends. In a file that mixes them, each CR stays as a character.
  const lineEnd = text.includes('\r\n') && !/(?<!\r)\n/.test(text) ? '\r\n' : '\n'

  useEffect(() => {
    const language = new Compartment()
    const save = (): boolean => {
      latest.current.onSave()
      return true
    }
    const view = new EditorView({
      parent: parent.current!,
      doc: latest.current.text,
      extensions: [
        keymap.of([{ key: 'Mod-s', run: save }, indentWithTab]),
        basicSetup,
        editorTheme,
        language.of([]),
        EditorState.lineSeparator.of(lineEnd),
        EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/\r?\n/g, lineEnd)),
        EditorView.contentAttributes.of({ 'aria-label': `Contents of ${path}`, tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((each) => each.annotation(Transaction.remote)))
            latest.current.onChange(state.sliceDoc())
        }),
      ],
    })
    editor.current = view
    attempt(async () => {
      const support = await LanguageDescription.matchFilename(languages, splitPath(path).name)?.load()
      if (support && editor.current === view) view.dispatch({ effects: language.reconfigure(support) })
    })
    return () => {
      editor.current = null
      view.destroy()
    }
  }, [path, lineEnd, latest])

  useEffect(() => {
    const view = editor.current
    if (!view || view.state.sliceDoc() === text) return
    const insert = view.state.toText(text)
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert },
      selection: { anchor: Math.min(view.state.selection.main.head, insert.length) },
      annotations: Transaction.remote.of(true),
    })
  }, [text])

  useEffect(() => {
    if (!wantsFocus) return
    editor.current?.focus()
    useFocusRequest.setState({ file: undefined })
  }, [wantsFocus])

  return <div ref={parent} className="min-h-0 flex-1 select-text" />
}
