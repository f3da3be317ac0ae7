// Tells a message from other typing, by the keys alone.
import { REPORT } from '../../../shared/terminal-reports.ts'

const PASTE = /\x1b\[200~[^]*?(?:\x1b\[201~|$)/g
/** With Alt it adds a line to the message. */
const ENTER = /(?<!\x1b)[\r\n]/
const ARROW = /\x1b[[O][A-D]/g
const RUBBED_OUT = /[^\x7f]\x7f/
const SHORT_ANSWER = /^(|[a-z]|yes|no|all|always|\d{1,2})$/i
const QUESTION = /\?|\by(es)?\/no?\b|\bpress (enter|return)\b/i
/** Enough to know a short answer. */
const KEPT_CHARS = 200

const withoutPastedLineEnds = (keys: string): string =>
  keys.replace(PASTE, (paste) => paste.replace(/\s/g, ' '))

export function pressesEnter(keys: string): boolean {
  return ENTER.test(withoutPastedLineEnds(keys))
}

/** As one gives to a yes-or-no question or a menu. */
export function isShortAnswer(entered: string): boolean {
  let text = entered.replace(ARROW, '')
  while (RUBBED_OUT.test(text)) text = text.replace(RUBBED_OUT, '')
  return SHORT_ANSWER.test(text.trim())
}

export function looksLikeQuestion(line: string): boolean {
  return QUESTION.test(line)
}

/** What was typed since the last Enter. */
export class TypedLine {
  private keys = ''

  /** Returns what these keys enter; null if they hold no Enter. */
  add(keys: string): string | null {
    const lines = (this.keys + withoutPastedLineEnds(keys).replace(REPORT, '')).split(ENTER)
    this.keys = (lines.pop() ?? '').slice(-KEPT_CHARS)
    return lines.length > 0 ? lines.join(' ').trim() : null
  }
}
