// A host on another machine has no keychain and no browser. It asks the user's own machine, while that is connected.
import { fromFailure, SpinneyError } from '../../../shared/errors.ts'
import type { Failure } from '../../../shared/failure.ts'
import type { Loan } from '../../../shared/methods/link.ts'
import { untilAborted } from '../../../shared/peer.ts'
import { abortable, newId, Signal } from '../system/index.ts'

type Send = (request: { id: string; loan: Loan }) => void

export function lenderAway(what: string): SpinneyError {
  return new SpinneyError(
    'lender-away',
    `${what} is on the user’s own computer, which is not connected to this machine now.`,
    'Open Spinney there, then try again.',
  )
}

export class Lender {
  /** It has connected, or its keys or tokens have changed. */
  readonly offered = new Signal<void>()
  /** The user has removed this machine, and nothing that was lent may be used again. */
  readonly recalled = new Signal<void>()
  private readonly lines: { send: Send; ended: AbortSignal }[] = []
  private readonly waiting = new Map<string, PromiseWithResolvers<unknown>>()

  get isConnected(): boolean {
    return this.lines.length > 0
  }

  async serve(send: Send, ended: AbortSignal): Promise<void> {
    const line = { send, ended }
    this.lines.push(line)
    await untilAborted(ended)
    this.lines.splice(this.lines.indexOf(line), 1)
  }

  reply(id: string, value: unknown, failure: Failure | undefined): void {
    if (failure) this.waiting.get(id)?.reject(fromFailure(failure))
    else this.waiting.get(id)?.resolve(value)
  }

  /** `what` names it in the error for when nobody is there. A loan may be asked for twice without harm. */
  async borrow<Value>(loan: Loan, what: string): Promise<Value> {
    // The newest, since an older line may be a dead one that has not been noticed yet.
    const line = this.lines.findLast(({ ended }) => !ended.aborted)
    if (!line) throw lenderAway(what)
    const id = newId()
    const answer = Promise.withResolvers<unknown>()
    this.waiting.set(id, answer)
    try {
      line.send({ id, loan })
      return (await abortable(answer.promise, line.ended)) as Value
    } catch (error) {
      if (line.ended.aborted) return await this.borrow(loan, what)
      throw error
    } finally {
      this.waiting.delete(id)
    }
  }
}
