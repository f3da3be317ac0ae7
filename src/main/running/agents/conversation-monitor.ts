// Follows an agent that has an adapter: it gathers what the hooks, the screen and the transcript say, and acts on
// what `belief.ts` makes of that.
import { setTimeout as delay } from 'node:timers/promises'
import { hasCode, SpinneyError } from '../../../shared/errors.ts'
import type { Terminal } from '../../../shared/methods/terminals.ts'
import { isOnlyReports } from '../../../shared/terminal-reports.ts'
import { realPath } from '../../platform/system/index.ts'
import { usualBriefingAnswer } from './adapters/hooks.ts'
import { withNote } from './adapters/permissions.ts'
import type { Prompt, Protocol, Screen } from './adapters/protocol.ts'
import { firstBelief, judge, type Belief, type Observation } from './belief.ts'
import { describeDeath, describeFailedStart, describeLostTask, wasKilled, type Exit } from './exits.ts'
import { HeldPrompts } from './held-prompts.ts'
import { pressesEnter } from './keys.ts'
import { restingStatus, type Monitor, type MonitorDeps, type Status, type Summons } from './monitor.ts'
import type { AgentRow } from './rows.ts'
import { TerminalPrompt } from './terminal-prompt.ts'
import { Transcript } from './transcript.ts'
import { isInTurn, type Outcome } from './turns.ts'
import { causeOf } from './usage-limit.ts'

const LOADED_AFTER_MS = { launch: 30_000, firstHook: 3000 }
/** A clean exit this soon after a key is the user's own doing. */
const QUIT_WITHIN_MS = 10_000
const ENDED_UNSEEN = 'Its turn ended while Spinney was not listening. Its terminal shows how.'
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
  private readonly dialog = new TerminalPrompt()
  private belief: Belief
  private drawnAt = Date.now()
  /** No message is typed before this time. */
  private loadedAt = 0
  private typedAt = 0
  private doing = ''
  /** The last end of a turn came without the agent's words, which the transcript may get only later. */
  private endedWordless = false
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
    const { prompt } = this.dialog
    if (!prompt || !dialog.keys)
      return { kind: 'terminal', title: dialog.title, detail: dialog.text, choices: [] }
    return { ...prompt, answer: (choice) => this.answerDialog(prompt, choice) }
  }

  /** Nothing but Spinney or the user will give it its next turn. */
  get idle(): boolean {
    const { screen, ready } = this.belief
    if (Date.now() < this.loadedAt || screen?.busy || screen?.dialog) return false
    return ready && !isInTurn(this.row) && this.prompts.firstTitle === undefined
  }

  get waitsForReset(): boolean {
    return this.belief.screen?.waitsForReset ?? false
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
    if (isOnlyReports(keys)) return
    this.typedAt = Date.now()
    if (this.dialog.prompt) this.onDialogKey()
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
      this.prompts.onDialogGone(this.typedAt)
    this.dialog.onScreen(screen.dialog !== null)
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
    const { event, cwd, sessionId = row.sessionId, transcript: named } = this.protocol.readHook(payload)
    const transcript = named ?? (await this.transcriptOf(sessionId))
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
        return (this.protocol.briefingAnswer ?? usualBriefingAnswer)(await briefing())
      case 'prompt':
        return this.prompts.hold(event, hungUp, (prompt) => this.placed(prompt, cwd))
      case 'asking':
        await this.look()
        await this.dialog.tell(this.placed(event.prompt, cwd), event.key, hungUp)
        break
      case 'answered':
        this.dialog.onAnswered(event.key)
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

  async onExit(exit: Exit): Promise<void> {
    await this.transcript.catchUp(this.row.transcript)
    const userQuit = exit.code === 0 && Date.now() - this.typedAt < QUIT_WITHIN_MS
    if (exit.onPurpose || userQuit) this.deps.turns.end(this.row, 'interrupted')
    else this.deps.turns.end(this.row, 'failed', await this.whyItDied(exit), { died: true })
  }

  dispose(): void {
    this.disposed = true
    clearTimeout(this.timer)
    this.prompts.release()
    this.dialog.clear()
  }

  private async whyItDied(exit: Exit): Promise<string> {
    if (this.row.turn !== 'expected' || wasKilled(exit)) return describeDeath(exit)
    const shown = await this.deps.terminals.call('text', { id: this.terminalId, lines: 20 }).catch(() => '')
    return describeFailedStart(exit, shown)
  }

  private async transcriptOf(sessionId: string | null): Promise<string | null> {
    const pathOf = this.protocol.transcript?.pathOf
    if (!pathOf || !sessionId || sessionId === this.row.sessionId) return this.row.transcript
    return pathOf(sessionId, await this.deps.loginEnvironment())
  }

  /** The same command means something else in another folder. */
  private placed(prompt: Prompt, cwd: string | undefined): Prompt {
    const own = this.deps.worktrees.get(this.row.worktreeId).path
    const elsewhere = prompt.kind === 'permission' && cwd && realPath(cwd) !== realPath(own)
    return elsewhere ? withNote(prompt, `It runs in ${cwd}.`) : prompt
  }

  private async answerDialog(shown: Prompt, choice: string): Promise<void> {
    const keys = (await this.look()).dialog?.keys
    if (!keys || this.dialog.prompt !== shown)
      throw new SpinneyError('item-not-found', 'Its terminal no longer asks this.', 'Nothing was answered.')
    this.onDialogKey()
    await this.type(choice === 'allow' ? keys.allow : keys.deny)
  }

  private onDialogKey(): void {
    this.dialog.onKey()
    this.observe({ type: 'answered' })
  }

  private async readAfterwards(): Promise<void> {
    const { row, deps, transcript } = this
    await transcript.catchUp(row.transcript)
    const { failure, resetsAt, lastMessage } = transcript
    if (this.endedWordless && lastMessage && !this.disposed) deps.turns.correctMessage(row, lastMessage)
    if (!failure) return
    const cause = await causeOf(failure, resetsAt)
    if (this.disposed || failure !== transcript.failure) return
    deps.turns.failAfterAll(row, failure, cause)
    if (row.limit && resetsAt) deps.rows.update(row, { limit: { ...row.limit, resetsAt } })
  }

  private async end(outcome: Outcome, message: string): Promise<void> {
    const { turns } = this.row
    this.prompts.release()
    this.dialog.clear()
    await this.transcript.catchUp(this.row.transcript)
    const failure = outcome === 'failed' ? message : this.transcript.failure
    const cause = failure === null ? {} : await causeOf(failure, this.transcript.resetsAt)
    if (this.disposed || turns !== this.row.turns) return
    this.endedWordless = !message
    const last = this.transcript.lastMessage || (this.belief.unsure ? ENDED_UNSEEN : '')
    const said = message || (outcome === 'finished' ? last : '')
    // Before the end is announced, which must not show it as still starting.
    this.belief = { ...this.belief, ready: true }
    this.deps.turns.end(this.row, failure === null ? outcome : 'failed', failure ?? said, cause)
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
    if (turn === 'lost') this.inBackground(this.end('failed', describeLostTask(row.task ?? '')))
    else if (turn) this.inBackground(turn === 'begun' ? deps.turns.begin(row) : this.end(turn, ''))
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
