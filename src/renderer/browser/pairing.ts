// The credential lies in the page's storage, which a page on another port cannot read. A cookie would be sent there.
import { PAIRING_HEADER, PAIRING_MARK, PATHS } from '../../shared/serving.ts'

const STORED_AS = 'credential'
const TIME_LIMIT_MS = 10_000

export const credential = (): string | null => localStorage.getItem(STORED_AS)

function ask(path: string, method: string, headers: Record<string, string> = {}): Promise<Response> {
  const authorization = `Bearer ${credential() ?? ''}`
  return fetch(path, {
    method,
    headers: { ...headers, authorization },
    signal: AbortSignal.timeout(TIME_LIMIT_MS),
  })
}

/** Resolves with why not, if it could not. */
export async function pairWith(link: string): Promise<string | undefined> {
  const code = new RegExp(`${PAIRING_MARK}([\\w-]+)`).exec(link)?.[1]
  if (!code) return 'That is no pairing link. One ends in “#pair=” and a code.'
  try {
    const answer = await ask(PATHS.pair, 'POST', { [PAIRING_HEADER]: code })
    if (answer.status > 500) throw new Error('A proxy has answered in its place')
    const text = await answer.text()
    if (!answer.ok) return text
    localStorage.setItem(STORED_AS, text)
    return undefined
  } catch {
    return 'Spinney did not answer. Open the link again.'
  }
}

export async function pairIfInvited(): Promise<string | undefined> {
  const link = location.hash
  if (!link.startsWith(PAIRING_MARK)) return undefined
  history.replaceState(null, '', '/')
  return pairWith(link)
}

/** A page is not told why a socket did not open, so it asks. False also if the host does not answer. */
export async function isRefused(): Promise<boolean> {
  return ask(PATHS.device, 'GET').then(
    ({ status }) => status === 401,
    () => false,
  )
}
