import { create } from 'zustand'
import type { Machine } from '../../shared/methods/machines.ts'

/** A browser's connection to the host. The app's is always up. */
export interface OwnLink {
  /** `stopped`: the host has said that it no longer serves. */
  state: 'connected' | 'offline' | 'stopped'
  /** When it was last heard, while it is down. */
  heardAt: number | null
  /** The host now has other files than this page's, or one of those did not arrive, which a browser does not ask for twice. */
  needsReload?: 'updated' | 'incomplete'
  deviceId: string | null
  hostPlatform?: string
  tryNow?: () => void
}

export const useMachineStore = create<{ all: Machine[]; own: OwnLink }>(() => ({
  all: [],
  own: { state: 'connected', heardAt: null, deviceId: null },
}))

export const useOwnLink = (): OwnLink => useMachineStore(({ own }) => own)
