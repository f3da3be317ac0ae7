import { useEffect } from 'react'
import { shortcutFor } from '../../../shared/shortcuts.ts'
import { desktop } from '../../host/client.ts'
import { currentBindings, MODIFIER, runUnlessCovered } from './registry.ts'

export function useShortcuts(): void {
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const shortcut = shortcutFor(event, MODIFIER, currentBindings())
      if (!shortcut || document.activeElement?.matches('[data-takes-keys]')) return
      event.preventDefault()
      event.stopPropagation()
      if (!event.repeat) runUnlessCovered(shortcut.command)
    }
    // In the capture phase, or a terminal would take the key.
    window.addEventListener('keydown', onKeyDown, true)
    const stopListening = desktop.inBrowser ? undefined : desktop.onCommand(runUnlessCovered)
    return () => {
      window.removeEventListener('keydown', onKeyDown, true)
      stopListening?.()
    }
  }, [])
}
