import { useLayoutEffect, useRef, type RefObject } from 'react'

const positions = new Map<string, number>()

/** The `ref` of a list that is where the user left it when they come back. */
export function useKeptScroll(name: string): RefObject<HTMLElement | null> {
  const list = useRef<HTMLElement>(null)
  useLayoutEffect(() => {
    const element = list.current!
    const wanted = positions.get(name) ?? 0
    // Its rows may still be on their way.
    const growth = new ResizeObserver(() => {
      element.scrollTop = wanted
      if (element.scrollTop >= wanted - 1) growth.disconnect()
    })
    if (wanted > 0) growth.observe(element.firstElementChild!)
    element.addEventListener('pointerdown', () => growth.disconnect(), { once: true })
    return () => {
      growth.disconnect()
      positions.set(name, element.scrollTop)
    }
  }, [name])
  return list
}
