// Whether added lines hold a credential. It is a warning for a person, so a known shape is enough.
import { isDotenvName } from '../../checkouts/dotenv/index.ts'
import type { ChangedText } from '../../platform/git/index.ts'
import { addedLines } from './lines.ts'

const SHAPES: Record<string, RegExp> = {
  'a private key': /-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----/,
  'an AWS key': /\b(AKIA|ASIA)[A-Z\d]{16}\b/,
  'a GitHub or GitLab token': /\b(gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,})/,
  'a Slack token': /\bxox[abeprs]-[\w-]{10,}|hooks\.slack\.com\/services\/T\w+\/B\w+\/\w{20,}/,
  'a Stripe key': /\b([sr]k_(live|test)|whsec)_\w{16,}/,
  'a Google key': /\bAIza[\w-]{35}/,
  'an API key': /\b(sk-(?=[\w-]*\d)[\w-]{20,}|(npm|hf)_[A-Za-z\d]{30,}|SG\.[\w-]{20,}\.[\w-]{20,})/,
  'a signed token': /\beyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}/,
}
const ADDRESS_WITH_PASSWORD = /\w:\/\/[^\s/:@]*:([^\s/@]{8,})@(?!localhost|127\.|\[::1\]|example\.)/
const NAME = String.raw`(?:secret|token|passw(?:or)?d|(?:api|access|private|secret)[_-]?key)\w{0,12}["']?\s*(?::=|=>|[:=])\s*`
const QUOTED_VALUE = new RegExp(String.raw`${NAME}["'\x60]([^\s"'\x60]{12,})["'\x60]`, 'i')
const BARE_VALUE = new RegExp(String.raw`${NAME}([^\s"'#]{12,})$`, 'i')
const WITHOUT_QUOTES = /\.(ya?ml|ini|properties|conf|cfg|sh)$/
const PLACEHOLDER =
  /example|change.?me|placeholder|your|dummy|fake|sample|xxxx|\*\*\*|[${}<>%()]|^(https?:|\.{0,2}\/)/i
const KEY_STORE = /\.(p12|pfx|jks|keystore)$/

const looksRandom = (value: string): boolean =>
  /\d/.test(value) && /[a-z]/i.test(value) && new Set(value).size >= 8 && !PLACEHOLDER.test(value)

function kindOf(line: string, takesBareValues: boolean): string | undefined {
  const [shape] = Object.entries(SHAPES).find(([, pattern]) => pattern.test(line)) ?? []
  if (shape) return shape
  const password = ADDRESS_WITH_PASSWORD.exec(line)?.[1]
  if (password && !PLACEHOLDER.test(password) && !/^pass(word)?$/i.test(password))
    return 'a password in an address'
  const value = QUOTED_VALUE.exec(line)?.[1] ?? (takesBareValues ? BARE_VALUE.exec(line)?.[1] : undefined)
  return value && looksRandom(value) ? 'a password or key' : undefined
}

/** What the first one looks like and where it is, without its value. */
export function secretIn(file: ChangedText): string | undefined {
  const { path, after } = file
  if (after !== null && KEY_STORE.test(path)) return `a key store, ${path}`
  const takesBareValues = isDotenvName(path) || WITHOUT_QUOTES.test(path)
  for (const { text, number } of addedLines(file)) {
    const kind = kindOf(text, takesBareValues)
    if (kind) return `${kind} at ${path}:${number}`
  }
  return undefined
}
