import { useEffect } from 'react'
import { openPage, usePage } from '../features/navigation/index.ts'
import { isDialogOpen } from '../ui/dialog.tsx'

/** These have their own use for the key. */
const TAKES_ESCAPE =
  'textarea, [contenteditable], [role=dialog], [role=menu], [role=listbox], [aria-haspopup][aria-expanded=true]'

/** Escape closes the page. In a field it only leaves the field, so that no typing is lost by one key. */
export function useEscapeFromPages(): void {
  useEffect(() => {
    const onKeyDown = ({ key, target, repeat, isComposing, defaultPrevented }: KeyboardEvent): void => {
      if (key !== 'Escape' || repeat || isComposing || defaultPrevented) return
      if (usePage.getState().page === null || isDialogOpen()) return
      if (target instanceof Element && target.closest(TAKES_ESCAPE)) return
      if (target instanceof HTMLInputElement) target.blur()
      else openPage(null)
    }
    window.addEventListener('keydown', onKeyDown)
    return () => window.removeEventListener('keydown', onKeyDown)
  }, [])
}
