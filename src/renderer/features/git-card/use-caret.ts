import { useLayoutEffect, useMemo, useRef, type RefObject } from 'react'

interface Caret {
  ask: () => void
  /** To call whenever the diff has drawn lines. */
  place: () => void
  cancel: () => void
  isAwaited: () => boolean
}

/** Puts the caret in a diff's comment box, which cannot take it until the diff has drawn its line. */
export function useCaret(frame: RefObject<HTMLElement | null>): Caret {
  const awaited = useRef(false)
  const caret = useMemo<Caret>(
    () => ({
      ask() {
        awaited.current = true
      },
      cancel() {
        awaited.current = false
      },
      isAwaited: () => awaited.current,
      place() {
        const box =
          awaited.current && frame.current?.querySelector<HTMLTextAreaElement>('textarea[data-comment]')
        if (!box) return
        box.focus({ preventScroll: true })
        if (document.activeElement !== box) return
        awaited.current = false
        box.setSelectionRange(box.value.length, box.value.length)
        requestAnimationFrame(() => box.parentElement?.scrollIntoView({ block: 'nearest' }))
      },
    }),
    [frame],
  )
  useLayoutEffect(() => caret.place())
  return caret
}
