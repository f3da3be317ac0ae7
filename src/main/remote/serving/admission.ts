// Which requests are let in at all. A page on another port of this machine is as foreign as any other.
import type { IncomingMessage } from 'node:http'

export interface Refusal {
  status: number
  message: string
}

const FOREIGN: Refusal = { status: 403, message: 'Only Spinney’s own page may ask this.' }

/** `needsOrigin`: a browser always names the origin of such a request, so one without is no page of ours. */
export function refusalOf(
  { headers }: IncomingMessage,
  origins: URL[],
  { needsOrigin }: { needsOrigin: boolean },
): Refusal | undefined {
  // A name that an attacker has pointed at this machine arrives here.
  if (!origins.some(({ host }) => host === headers.host?.toLowerCase()))
    return {
      status: 403,
      message: 'Spinney is not served under this name. To reach it here, make this its public address.',
    }
  const hasOwnOrigin = origins.some(({ origin }) => origin === headers.origin)
  if (!hasOwnOrigin && (needsOrigin || headers.origin !== undefined)) return FOREIGN
  // A script or an image is fetched with no origin. Another site may only link to the page.
  const isFromElsewhere = ['same-site', 'cross-site'].includes(String(headers['sec-fetch-site']))
  if (isFromElsewhere && headers['sec-fetch-mode'] !== 'navigate') return FOREIGN
  if (Number(headers['content-length']) > 0 || headers['transfer-encoding'])
    return { status: 413, message: 'A request has no body here.' }
  return undefined
}

/** Styles may be inline, because the terminal, the diff and the editor write their own. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self' data:",
  "connect-src 'self'",
  "manifest-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
]

/** For every answer. */
export const GUARDING_HEADERS = new Map([
  ['content-security-policy', POLICY.join('; ')],
  ['x-frame-options', 'DENY'],
  ['x-content-type-options', 'nosniff'],
  ['referrer-policy', 'same-origin'],
  ['cross-origin-opener-policy', 'same-origin'],
  ['cross-origin-resource-policy', 'same-origin'],
  ['origin-agent-cluster', '?1'],
])
