import { createContext } from 'react'

/** True inside a card whose board lies under another. It keeps what it has drawn, and does nothing. */
export const Covered = createContext(false)
