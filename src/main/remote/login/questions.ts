// What ssh asks during a login: a passphrase, a password, a code, or whether to trust a host's key.
import { cancelled, SpinneyError } from '../../../shared/errors.ts'
import type { SshQuestion } from '../../../shared/methods/machines.ts'
import { untilAborted } from '../../../shared/peer.ts'
import { plainText } from '../../../shared/text.ts'
import { abortable, newId, Signal } from '../../platform/system/index.ts'

/** ssh's own prompts for what stays the same. A server's prompts begin with `(user@host)`, and may want a one-time code. */
const LASTING = /^(Enter passphrase for key '.*'|[^(\s]\S*'s password): *$/

export interface Login {
  machine: string
  /** Answers from this machine's earlier logins, so that a broken link comes back by itself. Only in memory. */
  remembered: Map<string, string>
  /** It is told when the login begins and ends waiting for the user. */
  onWaiting: (isWaiting: boolean) => void
  giveUp: (reason: SpinneyError) => void
}

function kindOf(prompt: string, hint: string | undefined): SshQuestion['kind'] {
  if (hint === 'none') return 'notice'
  return hint === 'confirm' || /\(yes\/no[^)]*\)\? *$/.test(prompt) ? 'confirm' : 'secret'
}

export class SshQuestions {
  /** Someone who can answer has come. */
  readonly attended = new Signal<void>()
  private readonly changed = new Signal<void>()
  private readonly logins = new Map<string, Login & { asked: Set<string> }>()
  private readonly open = new Map<
    string,
    { question: SshQuestion; loginId: string; answer: (text: string | null) => void }
  >()
  private listeners = 0

  /** Returns the id by which its askpass program names it. */
  admit(login: Login, ended: AbortSignal): string {
    const id = newId()
    this.logins.set(id, { ...login, asked: new Set() })
    void untilAborted(ended).then(() => {
      this.logins.delete(id)
      for (const { loginId, answer } of this.open.values()) if (loginId === id) answer(null)
    })
    return id
  }

  async listen(emit: (questions: SshQuestion[]) => void, signal: AbortSignal): Promise<void> {
    const tell = (): void => emit([...this.open.values()].map(({ question }) => question))
    const stop = this.changed.on(tell)
    this.listeners++
    tell()
    this.attended.emit()
    await untilAborted(signal)
    stop()
    if (--this.listeners === 0) for (const { answer } of this.open.values()) answer(null)
  }

  answer(id: string, text: string | null): void {
    this.open.get(id)?.answer(text)
  }

  async ask(loginId: string, said: string, hint: string | undefined, signal: AbortSignal): Promise<string> {
    const login = this.logins.get(loginId)
    if (!login) throw cancelled()
    const prompt = plainText(said).trim()
    const kind = kindOf(prompt, hint)
    // Being asked again means that the answer was wrong.
    if (login.asked.has(prompt)) login.remembered.delete(prompt)
    login.asked.add(prompt)
    const answer =
      login.remembered.get(prompt) ?? (await this.askUser(loginId, login, { kind, prompt }, signal))
    if (LASTING.test(prompt)) login.remembered.set(prompt, answer)
    return answer
  }

  private async askUser(
    loginId: string,
    { machine, onWaiting, giveUp }: Login,
    { kind, prompt }: Pick<SshQuestion, 'kind' | 'prompt'>,
    signal: AbortSignal,
  ): Promise<string> {
    if (this.listeners === 0 && kind !== 'notice') {
      const hint = 'Run the command in a terminal, or answer in Spinney’s window.'
      giveUp(new SpinneyError('ssh-asks', `To log in to ${machine}, ssh asks: ${prompt}`, hint))
      throw cancelled()
    }
    const id = newId()
    const answered = Promise.withResolvers<string | null>()
    this.open.set(id, { question: { id, machine, kind, prompt }, loginId, answer: answered.resolve })
    this.changed.emit()
    onWaiting(true)
    try {
      const answer = await abortable(answered.promise, signal)
      if (answer !== null) return answer
      giveUp(
        new SpinneyError(
          'ssh-declined',
          `The login to ${machine} was given up.`,
          'Connect again when you are ready.',
        ),
      )
      throw cancelled()
    } finally {
      onWaiting(false)
      this.open.delete(id)
      this.changed.emit()
    }
  }
}
