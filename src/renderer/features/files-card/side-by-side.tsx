import { MergeView } from '@codemirror/merge'
import { EditorState } from '@codemirror/state'
import { EditorView, lineNumbers } from '@codemirror/view'
import { minimalSetup } from 'codemirror'
import { useLayoutEffect, useRef, type ReactNode } from 'react'
import { useLatest } from '../../ui/use-latest.ts'
import { chunkButtons } from './chunk-buttons.ts'
import { memoryOf } from './editor-memory.ts'
import { editorSetup, highlightAs, showText } from './editor-setup.ts'
import { changeFromOutside } from './outside-changes.ts'
import { useRequestedFocus } from './use-requested-focus.ts'

interface SideBySideProps {
  worktreeId: string
  path: string
  onDisk: string
  text: string
  onChange: (text: string) => void
}

/** The file on disk beside the draft. The differences are all that saving the draft would change. */
export function SideBySide(props: SideBySideProps): ReactNode {
  const { worktreeId, path, onDisk, text } = props
  const parent = useRef<HTMLDivElement>(null)
  const diskSide = useRef<EditorView>(null)
  const mySide = useRef<EditorView>(null)
  const latest = useLatest(props)

  useLayoutEffect(() => {
    const common = [minimalSetup, lineNumbers(), EditorView.lineWrapping]
    const view: MergeView = new MergeView({
      parent: parent.current!,
      a: {
        doc: latest.current.onDisk,
        extensions: [common, editorSetup('On disk'), EditorState.readOnly.of(true)],
      },
      b: {
        doc: latest.current.text,
        extensions: [common, editorSetup('Yours', (edited) => latest.current.onChange(edited))],
      },
      gutter: false,
      collapseUnchanged: {},
      revertControls: 'a-to-b',
      renderRevertControl: () => chunkButtons(view),
    })
    diskSide.current = view.a
    mySide.current = view.b
    // The caret comes along from the editor.
    const { state } = memoryOf({ worktreeId, path })
    if (state) {
      const { selection } = changeFromOutside(state, latest.current.text)
      view.b.dispatch({ selection, scrollIntoView: true })
    }
    for (const side of [view.a, view.b]) highlightAs(side, path)
    return () => view.destroy()
  }, [worktreeId, path, latest])

  useLayoutEffect(() => {
    showText(diskSide.current!, onDisk)
    showText(mySide.current!, text)
  }, [path, onDisk, text])
  useRequestedFocus(props, mySide)

  return (
    <>
      <div aria-hidden className="flex shrink-0 gap-10 border-b border-line py-1 font-medium">
        <span className="flex-1 pl-3 text-xs text-working">On disk</span>
        <span className="flex-1 pl-3 text-xs text-accent">Yours</span>
      </div>
      <div ref={parent} className="min-h-0 flex-1 select-text *:h-full [&_.cm-merge-revert]:w-10!" />
    </>
  )
}
