import { useEffect } from 'react'
import { isDialogOpen } from '../../ui/dialog.tsx'
import { attempt } from '../../ui/toast.ts'
import { useLatest } from '../../ui/use-latest.ts'

const TAKES_LETTERS = 'input, textarea, [contenteditable=true], [role=menu], [role=listbox], [role=combobox]'

/** L lands, wherever on the page the focus is, unless it is being typed into something. */
export function useLandKey(land: (() => unknown) | undefined): void {
  const latest = useLatest(land)
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const { key, ctrlKey, metaKey, altKey, repeat } = event
      if (key.toLowerCase() !== 'l' || ctrlKey || metaKey || altKey || repeat || isDialogOpen()) return
      // The diff is in a shadow tree, which hides the real target.
      const [target] = event.composedPath()
      if (!latest.current || (target instanceof Element && target.closest(TAKES_LETTERS))) return
      event.preventDefault()
      attempt(latest.current)
    }
    window.addEventListener('keydown', onKeyDown)
    return () => window.removeEventListener('keydown', onKeyDown)
  }, [latest])
}
