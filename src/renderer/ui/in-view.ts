// What the user can see needs no toast. A subject is the id of an agent or a group, say.
import { use, useEffect } from 'react'
import { Covered } from './covered.ts'
import { addToast, manager } from './toast.ts'

const views = new Set<string[]>()
/** The latest toast about each subject. */
const toasts = new Map<string, string>()

function withdrawToast(subject: string): void {
  const id = toasts.get(subject)
  if (id) manager.close(id)
  toasts.delete(subject)
}

/** Says that the component shows how these subjects stand. */
export function useInView(...subjects: (string | false | undefined)[]): void {
  const shown = use(Covered) ? '' : subjects.filter(Boolean).join('\n')
  useEffect(() => {
    if (!shown) return
    const view = shown.split('\n')
    view.forEach(withdrawToast)
    views.add(view)
    return () => void views.delete(view)
  }, [shown])
}

/** A toast that stays away while its subject is on screen, and gives way to later news of it. */
export function toastAbout(subject: string, ...content: Parameters<typeof addToast>): void {
  withdrawToast(subject)
  if (![...views].some((view) => view.includes(subject))) toasts.set(subject, addToast(...content))
}
