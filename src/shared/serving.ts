// What the host and a paired browser agree on. No cookie is used, since cookies ignore ports: the credential lies in
// the page's own storage, and the page sends it by itself.

export const PATHS = { pair: '/pair', device: '/device', link: '/link' } as const
export const PAIRING_HEADER = 'spinney-pairing-code'
/** A pairing link ends in this and its code. A browser sends no fragment, so no proxy or log sees it. */
export const PAIRING_MARK = '#pair='
export const PAIRING_MINUTES = 5

/** A page can set no header on a WebSocket but its protocols, so the second of them carries the credential. */
export const LINK_PROTOCOL = 'spinney'
export const CREDENTIAL_PREFIX = 'credential.'

/** Why the host has closed a socket. */
export const CLOSE_CODES = { revoked: 4001, stopped: 4002 } as const

export const WEBHOOK_FORMATS = ['ntfy', 'slack', 'json'] as const

/** What a push message holds. */
export interface PushedMessage {
  title: string
  body: string
  /** A route of the app. */
  link: string
  /** Of the inbox item, if it is about one. */
  itemId: string | null
}

/** A client counts as attended for this long after the user's last key, click or move. */
export const PRESENCE_MS = 60_000
