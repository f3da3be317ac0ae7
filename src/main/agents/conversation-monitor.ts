// Hooks say when a turn begins and ends, but not always: Claude Code is silent on Esc, Codex on an API error, and
// all of them while no host runs. So the screen is read too, and overrules the hooks once it has disagreed for a while.
import { setTimeout as delay } from 'node:timers/promises'
import { hasCode } from '../../shared/errors.ts'
import type { Terminal } from '../../shared/methods/terminals.ts'
import { ALLOW_OR_DENY } from '../inbox/inbox.ts'
import type { Dialog, Protocol, Screen } from './adapters/adapter.ts'
import { HeldPrompts } from './held-prompts.ts'
import { restingStatus, type Call, type Monitor, type MonitorDeps, type Status } from './monitor.ts'
import type { AgentRow } from './rows.ts'
import { Transcript } from './transcript.ts'
import { isInTurn, type Outcome } from './turns.ts'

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
  private screen: Screen = { busy: false, atPrompt: false, dialog: null }
  private seen = { kind: '', since: Date.now() }
  private drawnAt = Date.now()
  private blank = true
  private ready: boolean
  /** Hooks may have been missed since the turn began. */
  private unsure: boolean
  /** No message is typed before this time. */
  private loadedAt = 0
  private doing = ''
  private dialog: Dialog | null = null
  private timer: NodeJS.Timeout | undefined
  private disposed = false

  constructor(deps: MonitorDeps, row: AgentRow, protocol: Protocol, adopted: boolean) {
    this.deps = deps
    this.row = row
    this.protocol = protocol
    this.terminalId = row.terminalId ?? ''
    this.ready = adopted && row.turns > 0
    this.unsure = adopted
    if (protocol.promptsEarly && !adopted) this.loadedAt = Date.now() + LOADED_AFTER_MS.launch
    if (adopted) this.toolsListed.resolve()
    this.transcript = new Transcript(protocol.transcript, (records) => deps.usage.record(row, records))
    this.prompts = new HeldPrompts(deps.inbox, row, () => this.restartClock())
  }

  status(): Status {
    const asked = this.prompts.firstTitle ?? this.call()?.title
    if (asked !== undefined) return { state: 'needs-you', detail: asked }
    if (this.row.turn === 'open') return { state: 'working', detail: this.doing }
    return this.row.turn === 'expected' || !this.ready
      ? { state: 'starting', detail: '' }
      : restingStatus(this.row)
  }

  call(): Call | null {
    const { dialog } = this
    if (!dialog) return null
    const { title, text: detail, keys } = dialog
    if (!keys) return { kind: 'terminal', title, detail, choices: [] }
    const answer = async (choice: string): Promise<void> => {
      // The key goes only to the very dialog that the user was shown.
      if ((await this.look()).dialog?.text === detail)
        await this.type(choice === 'allow' ? keys.allow : keys.deny)
      this.restartClock(BELIEVED_AFTER_MS.dialogWithHook)
    }
    return { kind: 'permission', title, detail, choices: ALLOW_OR_DENY, answer }
  }

  /** Nothing but Spinney or the user will give it its next turn. */
  get idle(): boolean {
    const { busy, dialog } = this.screen
    if (Date.now() < this.loadedAt) return false
    return this.ready && !isInTurn(this.row) && !busy && !dialog && this.prompts.firstTitle === undefined
  }

  get quietFor(): number {
    return Date.now() - this.drawnAt
  }

  type(data: string): Promise<void> {
    return this.deps.terminals.call('write', { id: this.terminalId, data })
  }

  /** Reads the screen as it is now. */
  async look(): Promise<Screen> {
    const glance = await this.deps.terminals.call('glance', { id: this.terminalId })
    const screen = this.protocol.readScreen(glance)
    // A hook may stay open after the terminal has answered.
    if (this.screen.dialog && !screen.dialog && (screen.busy || screen.atPrompt)) this.prompts.release()
    this.screen = screen
    this.blank = glance.lines.every((line) => !line.trim())
    this.ready ||= screen.atPrompt
    const kind = screen.dialog ? `dialog ${screen.dialog.text}` : screen.busy ? 'busy' : 'idle'
    if (kind !== this.seen.kind) this.seen = { kind, since: Date.now() }
    this.judge()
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
        this.ready = true
        this.unsure = false
        this.restartClock()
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
    this.ready = true
    this.deps.turns.end(this.row, failure ? 'failed' : outcome, failure ?? message)
    this.restartClock()
  }

  /** What the screen showed before this moment no longer counts. */
  private restartClock(delay = 0): void {
    this.seen.since = Date.now() + delay
    this.judge()
  }

  private judge(): void {
    if (this.disposed) return
    const { row, screen, deps } = this
    const lasted = (limit: keyof typeof BELIEVED_AFTER_MS): boolean =>
      Date.now() - this.seen.since >= BELIEVED_AFTER_MS[limit]
    const held = this.prompts.firstTitle !== undefined
    const screenOnly = this.unsure || !row.hooked
    const idle = this.seen.kind === 'idle' && !held
    const awaited = idle && !screen.atPrompt && (!this.ready || (this.wanted && !isInTurn(row)))

    const hookMayFollow = this.protocol.holdsPrompts && !screenOnly && isInTurn(row)
    this.dialog = !held && lasted(hookMayFollow ? 'dialogWithHook' : 'dialog') ? screen.dialog : null
    if (awaited && !this.blank && this.quietFor >= BELIEVED_AFTER_MS.stuck)
      this.dialog = {
        title: this.ready ? 'A message waits until its input is empty' : 'Waits in its terminal',
        text: '',
      }

    const unreported = screen.busy && !screen.dialog && row.turn !== 'open'
    if (unreported && (screenOnly || (this.ready && lasted('busy')))) this.inBackground(deps.turns.begin(row))
    const silentEnd =
      row.turn === 'open' ? lasted('idle') : row.turn === 'expected' && this.ready && lasted('taskLost')
    if (idle && silentEnd) this.inBackground(this.end(screenOnly ? 'finished' : 'interrupted', ''))

    clearTimeout(this.timer)
    const undecided = (awaited || (screen.dialog && !held)) && !this.dialog
    if (undecided || unreported || (idle && isInTurn(row)))
      this.timer = setTimeout(() => this.judge(), TICK_MS)
    deps.rows.changed.emit(row)
  }

  private inBackground(work: Promise<unknown>): void {
    work.catch((error: unknown) => {
      if (!this.disposed && !hasCode(error, 'terminal-not-found')) this.deps.log('Following an agent', error)
    })
  }
}
