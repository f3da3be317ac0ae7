// Text is typed only where the screen shows the agent's own, empty input, and it counts as delivered only once the
// agent has begun a turn.
import { setTimeout as delay } from 'node:timers/promises'
import { hasCode, SpinneyError } from '../../../shared/errors.ts'
import type { Terminals } from '../../platform/terminals/index.ts'
import type { ConversationMonitor } from './conversation-monitor.ts'
import type { AgentRow } from './rows.ts'
import type { Slots } from './slots.ts'

const LOOK_EVERY_MS = 100
const STEP_LIMIT_MS = 10_000
/** An Enter can be lost while a program is still busy with the paste. */
const ENTER_TRIES = 15
const ENTER_AGAIN_MS = 2000
/** A program takes an Enter that comes right after a paste as part of it. */
const AFTER_PASTE_MS = 200
/** The user may be typing until the screen has been still for this long. */
const USER_GONE_MS = 2000
/** At the start of the input these mean a shell command, a slash command or another mode. The words end the program. */
const MODE_PREFIX = /^\s*([!/#&?$]|(exit|quit|:w?q!?)$)/i

interface Delivery {
  row: AgentRow
  monitor: ConversationMonitor
  slots: Slots
  isRunning: () => boolean
  signal: AbortSignal
  beforeTyping: () => void
}

const bracketed = (text: string): string => `\x1b[200~${text}\x1b[201~`

export function notDelivered(why: string): SpinneyError {
  return new SpinneyError(
    'not-delivered',
    `The message was not delivered: ${why}.`,
    'Look at the agent’s terminal, then send it again.',
  )
}

async function until(
  { isRunning, signal }: Delivery,
  holds: () => Promise<boolean> | boolean,
  limitMs = Infinity,
): Promise<boolean> {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline;) {
    if (!isRunning()) throw notDelivered('the agent exited')
    if (await holds()) return true
    await delay(LOOK_EVERY_MS, undefined, { signal })
  }
  return false
}

async function takesInput({ monitor }: Delivery): Promise<boolean> {
  return (await monitor.look()).atPrompt && monitor.idle
}

async function awaitInput(delivery: Delivery): Promise<void> {
  const { monitor } = delivery
  let stashed = false
  await until(delivery, async () => {
    const { atPrompt, stashKey } = await monitor.look()
    if (monitor.idle && !atPrompt && stashKey && !stashed && monitor.quietFor > USER_GONE_MS) {
      stashed = true
      await monitor.type(stashKey)
    }
    return atPrompt && monitor.idle
  })
}

/** False if the agent could no longer take it. */
async function submit(delivery: Delivery, text: string): Promise<boolean> {
  const { monitor, row } = delivery
  if (!(await takesInput(delivery))) return false
  const { turns } = row
  delivery.beforeTyping()
  // The space closes any completion menu that the last word has opened.
  await monitor.type(bracketed(`${MODE_PREFIX.test(text) ? 'Message: ' : ''}${text} `))
  await until(delivery, async () => !(await monitor.look()).atPrompt, STEP_LIMIT_MS)
  await monitor.announceMessage()
  for (let tries = 0; tries < ENTER_TRIES; tries++) {
    await delay(AFTER_PASTE_MS)
    const { dialog, atPrompt, busy } = await monitor.look()
    if (!dialog && !atPrompt && !busy && row.turns === turns) await monitor.type('\r')
    if (await until(delivery, () => row.turns > turns, ENTER_AGAIN_MS)) return true
  }
  throw notDelivered('the agent did not take it up')
}

export async function deliver(delivery: Delivery, text: string): Promise<void> {
  const { monitor, slots, row, signal } = delivery
  monitor.wanted = true
  try {
    do await awaitInput(delivery)
    while (!(await slots.use(row.id, signal, () => submit(delivery, text))))
  } catch (error) {
    throw hasCode(error, 'terminal-not-found') ? notDelivered('the agent was closed') : error
  } finally {
    monitor.wanted = false
  }
}

/** For a program that Spinney cannot read. Nothing in it acts as Enter, so it waits there for the user. */
export async function paste(terminals: Terminals, id: string, text: string): Promise<void> {
  const { bracketedPaste } = await terminals.call('glance', { id })
  await terminals.type(id, bracketedPaste ? bracketed(text) : text.replace(/[\n\t]/g, ' '))
}
