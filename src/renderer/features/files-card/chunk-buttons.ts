import type { MergeView } from '@codemirror/merge'

function button(sign: string, label: string, onClick: () => void): HTMLElement {
  const element = document.createElement('button')
  element.type = 'button'
  element.textContent = sign
  element.title = element.ariaLabel = label
  element.className = 'static! h-5 rounded-sm text-working hover:bg-line/70!'
  element.onclick = onClick
  return element
}

/** The buttons beside one difference. The library places them, and notes on them which difference it is. */
export function chunkButtons(view: MergeView): HTMLElement {
  const buttons = document.createElement('div')
  buttons.className = 'absolute inset-x-0 mt-1 flex'
  // The library acts on a press of the mouse. It is sent one on a click, which the keyboard makes too.
  buttons.onmousedown = (event) => event.isTrusted && event.stopPropagation()
  function takeTheirs(): void {
    buttons.dispatchEvent(new MouseEvent('mousedown', { bubbles: true }))
    view.b.focus()
  }
  function keepBoth(): void {
    const chunk = view.chunks[Number(buttons.dataset.chunk)]
    if (!chunk || chunk.fromA === chunk.toA) return
    const theirs = view.a.state.sliceDoc(chunk.fromA, chunk.endA)
    const { length } = view.b.state.doc
    const changes =
      chunk.fromB > length
        ? { from: length, insert: `\n${theirs}` }
        : { from: chunk.fromB, insert: `${theirs}\n` }
    view.b.dispatch({ changes })
    view.b.focus()
  }
  buttons.append(
    button('→', 'Take these lines in place of yours', takeTheirs),
    button('+', 'Add these lines above yours', keepBoth),
  )
  return buttons
}
