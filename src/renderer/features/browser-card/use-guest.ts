import { useEffect, useState } from 'react'

/** The part of Electron's <webview> that the card uses. */
export interface Guest extends HTMLElement {
  src: string
  getURL: () => string
  canGoBack: () => boolean
  canGoForward: () => boolean
  goBack: () => void
  goForward: () => void
  reload: () => void
  openDevTools: () => void
}

export interface GuestState {
  /** Its methods throw until then. */
  ready: boolean
  url: string
  canGoBack: boolean
  canGoForward: boolean
  /** Why the page is not there. */
  trouble: string | null
}

/** Chromium's code for a load that another one replaced. */
const ABORTED = -3

export function useGuestState(guest: Guest | null): GuestState {
  const [state, setState] = useState<GuestState>({
    ready: false,
    url: '',
    canGoBack: false,
    canGoForward: false,
    trouble: null,
  })
  useEffect(() => {
    if (!guest) return
    const listening = new AbortController()
    const on = (name: string, change: (event: Event) => Partial<GuestState>): void =>
      guest.addEventListener(
        name,
        (event) => {
          const next = change(event)
          setState((before) => ({ ...before, ...next }))
        },
        listening,
      )
    const position = (): Partial<GuestState> => ({
      ready: true,
      url: guest.getURL(),
      canGoBack: guest.canGoBack(),
      canGoForward: guest.canGoForward(),
    })
    on('did-navigate', () => ({ ...position(), trouble: null }))
    on('did-navigate-in-page', position)
    on('render-process-gone', () => ({ trouble: 'The page crashed.' }))
    on('did-fail-load', (event) => {
      const { isMainFrame, errorCode, errorDescription, validatedURL } = event as Event & {
        isMainFrame: boolean
        errorCode: number
        errorDescription: string
        validatedURL: string
      }
      return isMainFrame && errorCode !== ABORTED
        ? { ...position(), url: validatedURL, trouble: errorDescription }
        : {}
    })
    return () => listening.abort()
  }, [guest])
  return state
}
