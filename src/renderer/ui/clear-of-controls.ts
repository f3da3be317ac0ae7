// No corner of the window is free on every page, so toasts go to wherever there is no control.
import { useLayoutEffect, type RefObject } from 'react'

/** An article is an inbox item, say, whose command must stay in view beside its Allow. A footer says what its buttons are for. */
const CONTROLS =
  'article, header, nav, [data-footer], button, a[href], input, textarea, select, [contenteditable=true], [role=option], [role=menuitem], [role=checkbox], [role=switch], [role=tab], [role=treeitem]'
const MARGIN_PX = 16
const STEP_PX = 24
/** What lies beneath changes while a toast shows. */
const LOOK_EVERY_MS = 200

type Box = Pick<DOMRect, 'left' | 'top' | 'width' | 'height'>

function overlap(a: Box, b: Box): number {
  const width = Math.min(a.left + a.width, b.left + b.width) - Math.max(a.left, b.left)
  const height = Math.min(a.top + a.height, b.top + b.height) - Math.max(a.top, b.top)
  return Math.max(0, width) * Math.max(0, height)
}

/** Not those that are scrolled away, or lie under a page or a dialog. */
function controlsInReach(floating: HTMLElement): Box[] {
  return [...document.querySelectorAll(CONTROLS)].flatMap((control) => {
    if (!control.checkVisibility({ visibilityProperty: true })) return []
    const box = control.getBoundingClientRect()
    if (box.width * box.height === 0) return []
    const onTop = document
      .elementsFromPoint(box.left + box.width / 2, box.top + box.height / 2)
      .find((element) => !floating.contains(element))
    // A settling button takes no pointer events for a moment, so what is hit is its surroundings.
    return onTop && !floating.contains(control) && (control.contains(onTop) || onTop.contains(control))
      ? box
      : []
  })
}

/** The lowest and rightmost place that covers nothing, or else the one that covers least. */
function moveClear(floating: HTMLElement): void {
  const controls = controlsInReach(floating)
  const covered = (place: Box): number =>
    controls.reduce((sum, control) => sum + overlap(place, control) / (control.width * control.height), 0)
  const now = floating.getBoundingClientRect()
  const { width, height } = now
  let least = now.top < 0 || now.left < 0 ? Infinity : covered(now)
  for (let bottom = MARGIN_PX; least > 0 && bottom + height < innerHeight; bottom += STEP_PX) {
    for (let right = MARGIN_PX; least > 0 && right + width < innerWidth; right += STEP_PX) {
      const here = covered({
        left: innerWidth - right - width,
        top: innerHeight - bottom - height,
        width,
        height,
      })
      // A gain that is only rounding would make it wander.
      if (here > 0 && here > least - 0.01) continue
      least = here
      Object.assign(floating.style, { right: `${right}px`, bottom: `${bottom}px` })
    }
  }
}

/** Keeps a fixed element off the controls while it holds something. It moves only when it must, and never from under a pointer that was moved to it. */
export function useClearOfControls(floating: RefObject<HTMLElement | null>, holdsSomething: boolean): void {
  useLayoutEffect(() => {
    const element = floating.current
    if (!element || !holdsSomething) return
    // It may also appear under a pointer that is merely resting there.
    let aimedAt = false
    const notePointer = (): void => {
      aimedAt = true
    }
    const look = (): void => {
      aimedAt &&= element.matches(':hover')
      if (!aimedAt) moveClear(element)
    }
    element.addEventListener('pointermove', notePointer)
    moveClear(element)
    const sizes = new ResizeObserver(look)
    sizes.observe(element)
    const timer = setInterval(() => document.hidden || look(), LOOK_EVERY_MS)
    return () => {
      element.removeEventListener('pointermove', notePointer)
      sizes.disconnect()
      clearInterval(timer)
      Object.assign(element.style, { right: '', bottom: '' })
    }
  }, [floating, holdsSomething])
}
