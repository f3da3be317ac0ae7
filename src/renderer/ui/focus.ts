import type { MouseEvent } from 'react'

/** For `onMouseDown` of a button that opens a dialog, which then gives the focus back to where the user was typing. */
export function leaveFocus(event: MouseEvent): void {
  event.preventDefault()
}

/** Keys go nowhere until something takes the focus, so that text meant for a field runs no shortcut. */
export function dropFocus(): void {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur()
}
