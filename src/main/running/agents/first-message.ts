// Some programs take no first message when they are to stay open, so it is typed in for them.
import { setTimeout as delay } from 'node:timers/promises'
import type { Terminals } from '../../platform/terminals/index.ts'
import type { FirstMessage } from './adapters/adapter.ts'

const LOOK_EVERY_MS = 200
const OVERDUE_AFTER_MS = 10_000
/** A program takes an Enter that comes right after a paste as part of it. */
const AFTER_PASTE_MS = 300

/** Ends once the message is sent or the program has exited. `onOverdue` is called if its input is slow to show. */
export async function typeFirstMessage(
  terminals: Terminals,
  id: string,
  { text, prompt }: FirstMessage,
  { signal, onOverdue }: { signal: AbortSignal; onOverdue: () => void },
): Promise<void> {
  const overdue = setTimeout(onOverdue, OVERDUE_AFTER_MS)
  try {
    while (terminals.find(id)?.exitCode === null) {
      const { beforeCursor, bracketedPaste } = await terminals.call('glance', { id })
      if (bracketedPaste && prompt.test(beforeCursor)) {
        // At the start of the input, any of these would make it a command.
        const message = text.replace(/^\s*(?=[!/$@{])/, 'Task: ')
        await terminals.type(id, `\x1b[200~${message} \x1b[201~`)
        await delay(AFTER_PASTE_MS, undefined, { signal })
        return await terminals.type(id, '\r')
      }
      await delay(LOOK_EVERY_MS, undefined, { signal })
    }
  } finally {
    clearTimeout(overdue)
  }
}
