import { lazy } from 'react'

/** A live view of a terminal. xterm loads with the first one. */
export const Terminal = lazy(async () => ({ default: (await import('./terminal-view.tsx')).TerminalView }))
