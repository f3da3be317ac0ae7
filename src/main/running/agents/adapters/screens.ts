import type { Glance } from '../../../../shared/terminal-host.ts'
import type { Dialog } from './protocol.ts'

export const ESCAPE = '\x1b'
const FRAME = /^[\s│┃╭╮╰╯─╌]+|[\s│┃╭╮╰╯─╌]+$/g
const FIRST_OPTION = /^([❯›●] )?1\. |^❯ |^Allow once/
const LINES_WITHOUT_A_START = 14

/** The last lines that hold anything: hints and dialogs are drawn there, and the conversation above. */
export function footOf({ lines }: Glance, count: number): string {
  return lines
    .filter((line) => line.trim())
    .slice(-count)
    .join('\n')
}

/** The dialog that begins at the last line like `start`, without its frame and its options. */
export function readDialog(glance: Glance, start: RegExp): Dialog {
  const first = glance.lines.findLastIndex((line) => start.test(line))
  const shown = first < 0 ? footOf(glance, LINES_WITHOUT_A_START).split('\n') : glance.lines.slice(first)
  const lines = shown.map((line) => line.replace(FRAME, '')).filter(Boolean)
  const options = lines.findLastIndex((line) => FIRST_OPTION.test(line))
  const body = options > 0 ? lines.slice(0, options) : lines
  const question = body.map((line) => /^\w[^?]*\?/.exec(line)?.[0]).find(Boolean)
  return { title: question ?? 'Asks in its terminal', text: body.join('\n') }
}
