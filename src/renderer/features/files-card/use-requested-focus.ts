import { EditorView } from '@codemirror/view'
import { useEffect, type RefObject } from 'react'
import type { FilePlace } from './edits.ts'
import { useFocusRequest } from './focus-request.ts'

/** Gives an editor the focus, and shows a line of it, when that is asked for its file. */
export function useRequestedFocus(
  { worktreeId, path }: FilePlace,
  editor: RefObject<EditorView | null>,
): void {
  const request = useFocusRequest(({ file }) =>
    file?.worktreeId === worktreeId && file.path === path ? file : undefined,
  )
  useEffect(() => {
    const view = editor.current
    if (!view || !request) return
    if (request.line !== undefined) {
      const { from } = view.state.doc.line(Math.min(request.line, view.state.doc.lines))
      view.dispatch({
        selection: { anchor: from },
        effects: EditorView.scrollIntoView(from, { y: 'center' }),
      })
    }
    view.focus()
    useFocusRequest.setState({ file: undefined })
  }, [request, editor])
}
