// Whether a browser gets the phone's screens or the whole window. It is settled when the page loads.
const CHOICE = 'layout'
/** The window needs more room than an upright tablet has, or a phone on its side. */
const SMALL = '(max-width: 899px), (pointer: coarse) and (max-height: 499px)'

export function usesPhoneLayout(): boolean {
  const chosen = sessionStorage.getItem(CHOICE)
  return chosen ? chosen === 'phone' : matchMedia(SMALL).matches
}

/** On a small screen the window is drawn at its least size, and the user zooms. */
export function fitPageToLayout(): void {
  if (usesPhoneLayout()) document.documentElement.dataset.phone = ''
  else if (matchMedia(SMALL).matches)
    document
      .querySelector('meta[name=viewport]')
      ?.setAttribute('content', `width=1024, initial-scale=${screen.width / 1024}`)
}

export const isPhoneLayout = (): boolean => 'phone' in document.documentElement.dataset

/** The user has switched to the window on a screen that would get the phone's layout. */
export const hasLeftPhoneLayout = (): boolean => sessionStorage.getItem(CHOICE) === 'window'

/** For this tab, until it is closed. */
export function switchLayout(layout: 'phone' | 'window'): void {
  sessionStorage.setItem(CHOICE, layout)
  location.reload()
}
