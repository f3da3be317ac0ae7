// Nothing is loaded until the sketch of the last board is on screen, or it would hold that up.

/** A window that is out of sight gets no frames. */
const MOST_WAIT_MS = 100

const load = (): Promise<unknown> => import('./open.tsx')

requestAnimationFrame(() => setTimeout(load))
setTimeout(load, MOST_WAIT_MS)

export {}
