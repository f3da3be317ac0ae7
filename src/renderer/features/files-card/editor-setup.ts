// What the editor and the two sides of an overlap have in common.
import { LanguageDescription } from '@codemirror/language'
import { languages } from '@codemirror/language-data'
import { Compartment, EditorState, type Extension } from '@codemirror/state'
import { EditorView } from '@codemirror/view'
import { attempt } from '../../ui/toast.ts'
import { editorTheme } from './editor-theme.ts'
import { splitPath } from './file-labels.tsx'
import { changeFromOutside, isFromOutside, ownEdits } from './outside-changes.ts'

const language = new Compartment()

export function editorSetup(label: string, onEdit?: (text: string) => void): Extension {
  return [
    editorTheme,
    ownEdits,
    language.of([]),
    EditorState.lineSeparator.of('\n'),
    EditorView.clipboardInputFilter.of((pasted) => pasted.replaceAll('\r\n', '\n')),
    EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
    EditorView.updateListener.of(({ transactions, state }) => {
      if (transactions.some((each) => each.docChanged && !isFromOutside(each))) onEdit?.(state.sliceDoc())
    }),
  ]
}

export function highlightAs(view: EditorView, path: string): void {
  attempt(async () => {
    const support = await LanguageDescription.matchFilename(languages, splitPath(path).name)?.load()
    view.dispatch({ effects: language.reconfigure(support ?? []) })
  })
}

export function showText(view: EditorView, text: string): void {
  if (view.state.sliceDoc() !== text) view.dispatch(changeFromOutside(view.state, text))
}
