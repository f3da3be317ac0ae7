// The host and the terminal host have a protocol each. A terminal host outlives upgrades with its agents, so a
// change to the host's protocol must never touch it.
import { SpinneyError } from '../shared/errors.ts'

export type Service = 'host' | 'terminals'

interface Versions {
  oldest: number
  newest: number
}

/**
 * Version 2 of each asks for a credential and names its capabilities. The host's version 3 has the
 * evidence and the heavy queue, 4 has other machines, 5 serving and 6 tasks in several repositories, all of which
 * the window asks for. Raise `newest` for a change that an older peer must know of,
 * and `oldest` only when one can no longer be served.
 */
export const PROTOCOLS: Record<Service, Versions> = {
  host: { oldest: 1, newest: 6 },
  terminals: { oldest: 1, newest: 2 },
}

/** The first call on every connection. */
export interface Hello {
  /** The oldest version that the caller speaks. A peer of version 1 reads only this. */
  version: number
  newest?: number
  /** The user's. */
  credential?: string
  /** An agent's, which it sends instead. */
  token?: string
  /** The changes to a checkout from whose Git hooks it calls. */
  withinChanges?: string[]
  /** The place in the heavy queue that the caller was started in. */
  heavyPlace?: string
}

export interface Welcome {
  /** The newest that both speak. */
  version: number
  /** The calls that it answers. Version 1 does not say. */
  capabilities?: string[]
}

export function agreeOnVersion(service: Service, { version: oldest, newest = oldest }: Hello): number {
  const own = PROTOCOLS[service]
  const shared = Math.min(newest, own.newest)
  if (shared >= Math.max(oldest, own.oldest)) return shared
  throw new SpinneyError(
    'version-mismatch',
    'Another version of Spinney is running on this data folder.',
    'Quit it, or run `spinney host stop` with that version.',
  )
}
