// Tells the host when the user is at this window, so that their phone stays quiet meanwhile.
import { PRESENCE_MS } from '../../shared/serving.ts'
import { Signal } from '../../shared/signal.ts'
import { here } from './client.ts'
import { PAGE_ID } from './page-id.ts'

const TELL_EVERY_MS = PRESENCE_MS / 6
const SIGNS = ['keydown', 'pointerdown', 'pointermove', 'wheel', 'focus']

/** Whoever has done something this recently is taken to be still looking. */
const STILL_LOOKING_MS = 5000

let toldAt = 0
let usedAt = Date.now()
const used = new Signal<void>()

function tell(present: boolean): void {
  toldAt = present ? Date.now() : 0
  // What the host is not told lapses by itself.
  here.call('notifications.attend', { client: PAGE_ID, present }).catch(() => {})
}

const isInView = (): boolean => document.hasFocus() && !document.hidden

/** The next sign of the user means that they have seen what has just come, which the host should learn at once. */
export function awaitUsersLook(): void {
  toldAt = 0
}

/** Runs `look` once the user is at this window, which having the focus does not prove. Returns how to call that off. */
export function whenLooking(look: () => void): () => void {
  const stop = used.on(() => {
    stop()
    look()
  })
  if (isInView() && Date.now() - usedAt < STILL_LOOKING_MS) used.emit()
  return stop
}

export function reportPresence(): void {
  function onSign({ type, target }: Event): void {
    // A card may take the focus while nobody is there.
    if (type === 'focus' && target !== window) return
    usedAt = Date.now()
    if (!isInView()) return
    used.emit()
    if (usedAt - toldAt > TELL_EVERY_MS) tell(true)
  }
  const onLeaving = (): void => void (isInView() || tell(false))
  for (const sign of SIGNS) window.addEventListener(sign, onSign, { capture: true, passive: true })
  window.addEventListener('blur', onLeaving)
  window.addEventListener('pagehide', () => tell(false))
  document.addEventListener('visibilitychange', onLeaving)
  if (isInView()) tell(true)
}
