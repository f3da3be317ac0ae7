import type { KeyboardEvent } from 'react'
import { characterOf } from '../../shared/shortcuts.ts'
import { attempt } from './toast.ts'

/** A handler for plain keys, which leaves alone what is typed into a field. False entries pass the key on. */
export function onKeys(
  actions: Record<string, (() => unknown) | false | undefined>,
): (event: KeyboardEvent) => void {
  return (event) => {
    const latin = /^\P{ASCII}$/u.test(event.key) && !event.shiftKey && characterOf(event)?.toLowerCase()
    const action = actions[latin || event.key]
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return
    if (event.target instanceof HTMLTextAreaElement) return
    event.preventDefault()
    event.stopPropagation()
    attempt(action)
  }
}
