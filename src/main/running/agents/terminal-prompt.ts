// A program may tell through a hook what it is about to ask, and then take the answer only as a key. The key must
// reach the very dialog that the hook described. So hooks are let go one at a time, and only while no dialog shows:
// the next one to appear is then that hook's. At any doubt the description is dropped, and the user goes to the terminal.
import type { Prompt } from './adapters/protocol.ts'

/** Something else has then decided it, such as the program's own reviewer. */
const NEVER_SHOWN_AFTER_MS = 10_000

interface Told {
  prompt: Prompt
  key: string | undefined
  /** Lets its hook go. */
  release: () => void
  /** Another dialog may have got ahead of its own. */
  doubtful: boolean
}

export class TerminalPrompt {
  private readonly waiting: Told[] = []
  private current: Told | null = null
  private dialogShows = false
  private shown = false
  private neverShown: NodeJS.Timeout | undefined

  /** What the dialog on the screen asks, if that is known. */
  get prompt(): Prompt | null {
    return this.current && this.shown && !this.current.doubtful ? this.current.prompt : null
  }

  /** The hook must wait for this. */
  tell(prompt: Prompt, key: string | undefined, hungUp: AbortSignal): Promise<void> {
    const { promise, resolve: release } = Promise.withResolvers<void>()
    const told = { prompt, key, release, doubtful: false }
    this.waiting.push(told)
    hungUp.addEventListener('abort', () => {
      // The program has stopped waiting, and shows this one's dialog when it pleases.
      if (this.waiting.includes(told)) for (const each of this.waiting) each.doubtful = true
    })
    this.letNextGo()
    return promise
  }

  onScreen(dialogShows: boolean): void {
    this.dialogShows = dialogShows
    if (!this.current) return this.letNextGo()
    if (dialogShows) {
      this.shown = true
      clearTimeout(this.neverShown)
    } else if (this.shown) this.forget()
  }

  /** A key has gone to the dialog, and another may take its place between two looks at the screen. */
  onKey(): void {
    if (this.shown) this.forget()
  }

  /** Its tool has run. */
  onAnswered(key: string): void {
    if (this.current?.key === key) this.forget()
  }

  /** The turn or the program has ended. */
  clear(): void {
    for (const { release } of this.waiting.splice(0)) release()
    this.forget()
  }

  private forget(): void {
    clearTimeout(this.neverShown)
    this.current = null
    this.shown = false
    this.letNextGo()
  }

  private letNextGo(): void {
    if (this.current || this.dialogShows) return
    this.current = this.waiting.shift() ?? null
    if (!this.current) return
    this.current.release()
    this.neverShown = setTimeout(() => {
      for (const each of this.waiting) each.doubtful = true
      this.forget()
    }, NEVER_SHOWN_AFTER_MS).unref()
  }
}
