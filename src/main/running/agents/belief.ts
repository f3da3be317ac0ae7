// What Spinney believes of an agent that has an adapter, as a pure function of what it has seen and when.
// Hooks say when a turn begins and ends, but not always: Claude Code is silent on Esc, Codex on an API error, and
// all of them while no host runs. So the screen is read too, and overrules the hooks once it has disagreed for a while.
import type { Agent } from '../../../shared/methods/agents.ts'
import type { Dialog, Screen } from './adapters/protocol.ts'

/** How long the screen must stay as it is before it is believed. */
const BELIEVED_AFTER_MS = {
  dialog: 300,
  /** Its hook, which can say more, is probably on the way. */
  dialogWithHook: 2000,
  idle: 2500,
  /** A spinner also shows while a program starts, and just after a turn. */
  busy: 6000,
  /** At a screen that no adapter knows, such as a sign-in. */
  stuck: 10_000,
  /** At its prompt, with a task that no hook has reported. */
  taskLost: 30_000,
}

export interface Belief {
  /** Null until it is first read. */
  screen: Screen | null
  blank: boolean
  /** Since when the screen has shown this, as far as that counts. */
  since: number
  /** It has got as far as its prompt, or a turn. */
  ready: boolean
  /** Hooks may have been missed since the turn began. */
  unsure: boolean
  /** What it waits for in its terminal. */
  dialog: Dialog | null
}

export type Observation =
  | { type: 'screen'; screen: Screen; blank: boolean }
  /** A hook has reported a turn's start, or a tool's use. */
  | { type: 'at-work' }
  | { type: 'turn-ended' }
  /** A hook's prompt has come or gone. */
  | { type: 'prompts-changed' }
  /** Spinney has pressed a dialog's key, which the screen will take a moment to show. */
  | { type: 'answered' }
  | { type: 'tick' }

/** What is known without the screen. */
export interface Facts {
  now: number
  /** How long it has drawn nothing. */
  quietMs: number
  turn: Agent['turn']
  /** It was started with hooks. */
  hooked: boolean
  /** Its permission prompts come by a hook. */
  holdsPrompts: boolean
  /** Such a prompt is in the inbox now. */
  holdsOne: boolean
  messageWaits: boolean
}

export interface Judgement {
  belief: Belief
  /** What the screen has shown and no hook has reported. `lost`: it never took up its task. */
  turn: 'begun' | 'finished' | 'interrupted' | 'lost' | null
  /** Time alone may change this judgement. */
  undecided: boolean
}

/** `adopted`: it outlived the last host. */
export function firstBelief(now: number, { adopted, turns }: { adopted: boolean; turns: number }): Belief {
  const ready = adopted && turns > 0
  return { screen: null, blank: true, since: now, ready, unsure: adopted, dialog: null }
}

const isIdle = (screen: Screen | null): boolean => screen !== null && !screen.busy && !screen.dialog

function showsTheSame(before: Screen | null, now: Screen): boolean {
  if (!before) return false
  if (before.dialog || now.dialog) return before.dialog?.text === now.dialog?.text
  return before.busy === now.busy
}

function observe(belief: Belief, seen: Observation, now: number): Belief {
  switch (seen.type) {
    case 'screen': {
      const { screen, blank } = seen
      const since = showsTheSame(belief.screen, screen) ? belief.since : now
      return { ...belief, screen, blank, since, ready: belief.ready || screen.atPrompt }
    }
    case 'at-work':
      return { ...belief, ready: true, unsure: false, since: now }
    case 'turn-ended':
      return { ...belief, ready: true, since: now }
    case 'prompts-changed':
      return { ...belief, since: now }
    case 'answered':
      return { ...belief, since: now + BELIEVED_AFTER_MS.dialogWithHook }
    case 'tick':
      return belief
  }
}

export function judge(before: Belief, seen: Observation, facts: Facts): Judgement {
  const belief = observe(before, seen, facts.now)
  const { screen, ready } = belief
  const lasted = (limit: keyof typeof BELIEVED_AFTER_MS): boolean =>
    facts.now - belief.since >= BELIEVED_AFTER_MS[limit]
  const inTurn = facts.turn === 'open' || facts.turn === 'expected'
  const screenOnly = belief.unsure || !facts.hooked
  const idle = isIdle(screen) && !facts.holdsOne

  const hookMayFollow = facts.holdsPrompts && !screenOnly && inTurn
  const shownDialog = facts.holdsOne ? null : (screen?.dialog ?? null)
  const promptIsNeeded = !ready || (facts.messageWaits && !inTurn)
  const lacksPrompt = idle && !screen?.atPrompt && promptIsNeeded
  const isStuck = lacksPrompt && !belief.blank && facts.quietMs >= BELIEVED_AFTER_MS.stuck
  let dialog = lasted(hookMayFollow ? 'dialogWithHook' : 'dialog') ? shownDialog : null
  if (isStuck)
    dialog = { title: ready ? 'A message waits until its input is empty' : 'Waits in its terminal', text: '' }

  const worksUnreported = screen !== null && screen.busy && !screen.dialog && facts.turn !== 'open'
  const hasBegun = worksUnreported && (screenOnly || (ready && lasted('busy')))
  const fellSilent = facts.turn === 'open' && lasted('idle')
  const lostItsTask = facts.turn === 'expected' && ready && lasted('taskLost')
  let turn: Judgement['turn'] = hasBegun ? 'begun' : null
  // With hooks that work, an end that none reported was the user's Esc.
  if (idle && (fellSilent || lostItsTask))
    turn = screenOnly ? 'finished' : fellSilent ? 'interrupted' : 'lost'

  const mayBecomeDialog = (lacksPrompt || shownDialog !== null) && dialog === null
  return {
    belief: { ...belief, dialog },
    turn,
    undecided: mayBecomeDialog || worksUnreported || (idle && inTurn),
  }
}
