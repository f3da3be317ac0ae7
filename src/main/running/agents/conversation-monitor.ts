// Follows an agent that has an adapter: it gathers what the hooks, the screen and the transcript say, and acts on
// what `belief.ts` makes of that.
import { setTimeout as delay } from 'node:timers/promises'
import { hasCode } from '../../../shared/errors.ts'
import type { Terminal } from '../../../shared/methods/terminals.ts'
import { ALLOW_OR_DENY } from '../inbox/index.ts'
import type { Protocol, Screen } from './adapters/protocol.ts'
import { firstBelief, judge, type Belief, type Observation } from './belief.ts'
import { HeldPrompts } from './held-prompts.ts'
import { pressesEnter } from './keys.ts'
import { restingStatus, type Monitor, type MonitorDeps, type Status, type Summons } from './monitor.ts'
import type { AgentRow } from './rows.ts'
import { Transcript } from './transcript.ts'
import { isInTurn, type Outcome } from './turns.ts'

const LOADED_AFTER_MS = { launch: 30_000, firstHook: 3000 }
const TICK_MS = 300
const TOOLS_TAKEN_IN_MS = 400
const TOOLS_LIMIT_MS = 5000

export class ConversationMonitor implements Monitor {
  /** A message waits for its input. */
  wanted = false
  readonly toolsListed = Promise.withResolvers<void>()
  private readonly deps: MonitorDeps
  private readonly row: AgentRow
  private readonly protocol: Protocol
  private readonly terminalId: string
  private readonly transcript: Transcript
  private readonly prompts: HeldPrompts
  private belief: Belief
  private drawnAt = Date.now()
  /** No message is typed before this time. */
  private loadedAt = 0
  private doing = ''
  private timer: NodeJS.Timeout | undefined
  private disposed = false

  constructor(deps: MonitorDeps, row: AgentRow, protocol: Protocol, adopted: boolean) {
    this.deps = deps
    this.row = row
    this.protocol = protocol
    this.terminalId = row.terminalId ?? ''
    this.belief = firstBelief(Date.now(), { adopted, turns: row.turns })
    if (protocol.promptsEarly && !adopted) this.loadedAt = Date.now() + LOADED_AFTER_MS.launch
    if (adopted) this.toolsListed.resolve()
    this.transcript = new Transcript(protocol.transcript, (records) => deps.usage.record(row, records))
    this.prompts = new HeldPrompts(deps.inbox, row, () => this.observe({ type: 'prompts-changed' }))
  }

  status(): Status {
    const asked = this.prompts.firstTitle ?? this.summons()?.title
    if (asked !== undefined) return { state: 'needs-you', detail: asked }
    if (this.row.turn === 'open') return { state: 'working', detail: this.doing }
    return this.row.turn === 'expected' || !this.belief.ready
      ? { state: 'starting', detail: '' }
      : restingStatus(this.row)
  }

  summons(): Summons | null {
    const { dialog } = this.belief
    if (!dialog) return null
    const { title, text: detail, keys } = dialog
    if (!keys) return { kind: 'terminal', title, detail, choices: [] }
    const answer = async (choice: string): Promise<void> => {
      // The key goes only to the very dialog that the user was shown.
      if ((await this.look()).dialog?.text === detail)
        await this.type(choice === 'allow' ? keys.allow : keys.deny)
      this.observe({ type: 'answered' })
    }
    return { kind: 'permission', title, detail, choices: ALLOW_OR_DENY, answer }
  }

  /** Nothing but Spinney or the user will give it its next turn. */
  get idle(): boolean {
    const { screen, ready } = this.belief
    if (Date.now() < this.loadedAt || screen?.busy || screen?.dialog) return false
    return ready && !isInTurn(this.row) && this.prompts.firstTitle === undefined
  }

  get quietFor(): number {
    return Date.now() - this.drawnAt
  }

  type(data: string): Promise<void> {
    return this.deps.terminals.call('write', { id: this.terminalId, data })
  }

  announceMessage(): Promise<void> {
    return this.deps.turns.announce(this.row)
  }

  async beforeKeys(keys: string): Promise<void> {
    // With hooks the program itself waits at the start of a turn, so no key has to.
    if (this.row.hooked || !pressesEnter(keys)) return
    // Wider than `idle`: the user may send a message at a time when Spinney would not yet dare to.
    if (!isInTurn(this.row) && !this.belief.screen?.busy) await this.announceMessage()
  }

  /** Reads the screen as it is now. */
  async look(): Promise<Screen> {
    const glance = await this.deps.terminals.call('glance', { id: this.terminalId })
    const screen = this.protocol.readScreen(glance)
    // A hook may stay open after the terminal has answered.
    if (this.belief.screen?.dialog && !screen.dialog && (screen.busy || screen.atPrompt))
      this.prompts.release()
    this.observe({ type: 'screen', screen, blank: glance.lines.every((line) => !line.trim()) })
    return screen
  }

  onActivity({ printing }: Terminal): void {
    if (printing) this.drawnAt = Date.now()
    else this.inBackground(this.readAfterwards())
    this.inBackground(this.look())
  }

  /** Resolves with the hook's reply. */
  async onHook(payload: unknown, briefing: () => Promise<string>, hungUp: AbortSignal): Promise<object> {
    const { deps, row } = this
    const { event, sessionId = row.sessionId, transcript = row.transcript } = this.protocol.readHook(payload)
    // A conversation in which nothing was said cannot be resumed.
    if (event?.type !== 'session' || event.resumed) deps.rows.update(row, { sessionId, transcript })
    switch (event?.type) {
      case 'session':
        this.loadedAt = Math.min(this.loadedAt, Date.now() + LOADED_AFTER_MS.firstHook)
        if (this.protocol.startsWithoutTools)
          await Promise.race([
            this.toolsListed.promise.then(() => delay(TOOLS_TAKEN_IN_MS)),
            delay(TOOLS_LIMIT_MS),
          ])
        return { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: await briefing() } }
      case 'prompt':
        return this.prompts.hold(event, hungUp)
      case 'answered':
        this.prompts.release(event.key)
        break
      case 'usage':
        deps.usage.record(row, [event.record])
        break
      case 'turn':
      case 'tool':
        this.doing = event.type === 'tool' ? event.doing : ''
        this.observe({ type: 'at-work' })
        await this.transcript.catchUp(row.transcript)
        this.transcript.failure = null
        await deps.turns.begin(row)
        break
      case 'ended':
        await this.end(event.outcome, event.message)
    }
    return {}
  }

  async onExit(): Promise<void> {
    await this.transcript.catchUp(this.row.transcript)
    this.deps.turns.end(this.row, 'interrupted')
  }

  dispose(): void {
    this.disposed = true
    clearTimeout(this.timer)
    this.prompts.release()
  }

  private async readAfterwards(): Promise<void> {
    await this.transcript.catchUp(this.row.transcript)
    if (this.transcript.failure && !this.disposed)
      this.deps.turns.failAfterAll(this.row, this.transcript.failure)
  }

  private async end(outcome: Outcome, message: string): Promise<void> {
    const { turns } = this.row
    this.prompts.release()
    await this.transcript.catchUp(this.row.transcript)
    if (this.disposed || turns !== this.row.turns) return
    const failure = outcome === 'failed' ? null : this.transcript.failure
    // Before the end is announced, which must not show it as still starting.
    this.belief = { ...this.belief, ready: true }
    this.deps.turns.end(this.row, failure ? 'failed' : outcome, failure ?? message)
    this.observe({ type: 'turn-ended' })
  }

  private observe(seen: Observation): void {
    if (this.disposed) return
    const { row, deps } = this
    const { belief, turn, undecided } = judge(this.belief, seen, {
      now: Date.now(),
      quietMs: this.quietFor,
      turn: row.turn,
      hooked: row.hooked,
      holdsPrompts: this.protocol.holdsPrompts,
      holdsOne: this.prompts.firstTitle !== undefined,
      messageWaits: this.wanted,
    })
    this.belief = belief
    if (turn) this.inBackground(turn === 'begun' ? deps.turns.begin(row) : this.end(turn, ''))
    clearTimeout(this.timer)
    if (undecided) this.timer = setTimeout(() => this.observe({ type: 'tick' }), TICK_MS)
    deps.rows.changed.emit(row)
  }

  private inBackground(work: Promise<unknown>): void {
    work.catch((error: unknown) => {
      if (!this.disposed && !hasCode(error, 'terminal-not-found', 'database-locked'))
        this.deps.log('Following an agent', error)
    })
  }
}
