import { SpinneyError } from '../../../shared/errors.ts'

/** The HTTP(S) address that the user meant. A bare path is taken from `current`. */
export function toAddress(typed: string, current: string | undefined): string {
  const text = typed.trim()
  const local = /^(localhost|[\w.-]+\.localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?([/?#]|$)/i.test(text)
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i.test(text)
  const url = URL.parse(
    text.startsWith('/') || hasScheme ? text : `${local ? 'http' : 'https'}://${text}`,
    current,
  )
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url.href
  throw new SpinneyError(
    'invalid-input',
    `“${text}” is not a web address.`,
    'The Browser card opens http and https addresses only.',
  )
}
