// A click counts only for what the user was looking at when they aimed it.
import { useEffect, useLayoutEffect, useRef, type MouseEvent, type RefObject } from 'react'

/** About the time that it takes to notice a change and hold a click back. */
export const SETTLE_MS = 500

let firstClick: { button: WeakRef<Element>; label: string | null } | undefined

/** The second half of a double click, on a button that is not the one which got the first half. */
export function isStrayClick({ detail, currentTarget: button }: MouseEvent): boolean {
  if (detail > 1) return firstClick?.button.deref() !== button || firstClick.label !== button.textContent
  firstClick = { button: new WeakRef(button), label: button.textContent }
  return false
}

/** The `ref` of buttons in a list's item. They take no click for a moment after they have appeared or been moved. */
export function useSettling(): RefObject<HTMLDivElement | null> {
  const buttons = useRef<HTMLDivElement>(null)
  const top = useRef<number>(undefined)
  const settling = useRef<ReturnType<typeof setTimeout>>(undefined)

  function noticeMove(): void {
    const element = buttons.current
    const now = element?.getBoundingClientRect().top
    if (!element || now === top.current) return
    top.current = now
    element.style.pointerEvents = 'none'
    clearTimeout(settling.current)
    settling.current = setTimeout(() => element.style.removeProperty('pointer-events'), SETTLE_MS)
  }

  useLayoutEffect(noticeMove)
  useEffect(() => {
    // A neighbour may grow without this item being drawn again.
    const sizes = new ResizeObserver(noticeMove)
    const list = buttons.current?.closest('ul')
    if (list) sizes.observe(list)
    const scrolledByUser = (): void => {
      top.current = buttons.current?.getBoundingClientRect().top
    }
    window.addEventListener('scroll', scrolledByUser, true)
    return () => {
      sizes.disconnect()
      window.removeEventListener('scroll', scrolledByUser, true)
    }
  }, [])
  return buttons
}
