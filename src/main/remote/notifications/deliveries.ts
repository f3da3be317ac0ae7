// Takes a message to a target, tries again if that fails, and keeps a record of how it went.
import { once } from 'node:events'
import type { IncomingMessage } from 'node:http'
import { setTimeout as delay } from 'node:timers/promises'
import type { Delivery } from '../../../shared/methods/notifications.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { explainNetworkFailure, http, newId } from '../../platform/system/index.ts'
import type { Message } from './message.ts'
import type { Target } from './target.ts'

const RETRY_SECONDS = [2, 10, 60, 300, 900]
const TIME_LIMIT_MS = 15_000
const RECORDS_KEPT = 30

interface Miss {
  reason: string
  isFinal?: boolean
  /** What the service has asked for. */
  waitSeconds?: number
}

type Deps = Pick<Foundations, 'store' | 'events' | 'network' | 'background'>

export class Deliveries {
  private readonly deps: Deps
  private readonly underWay = new Set<string>()

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** One that an earlier host was still trying has failed. */
  list(): Delivery[] {
    return this.deps.store
      .all<Delivery>('SELECT * FROM deliveries ORDER BY at DESC, rowid DESC')
      .map((row) => ({
        ...row,
        state: row.state === 'retrying' && !this.underWay.has(row.id) ? 'failed' : row.state,
      }))
  }

  /** Without `isStillWanted` it is tried once. */
  async deliver(target: Target, message: Message, isStillWanted?: () => Promise<boolean>): Promise<Delivery> {
    const { signal } = this.deps.background
    const id = newId()
    this.underWay.add(id)
    try {
      for (let tries = 1; ; tries++) {
        const miss = await this.tryOnce(target, message)
        signal.throwIfAborted()
        const note = (state: Delivery['state']): Delivery =>
          this.record({
            id,
            target: target.name,
            title: message.title,
            state,
            reason: miss?.reason ?? null,
            tries,
            at: Date.now(),
          })
        if (!miss) return note('sent')
        const pause = RETRY_SECONDS[tries - 1]
        if (!isStillWanted || miss.isFinal || pause === undefined) return note('failed')
        note('retrying')
        const asked = Math.min(miss.waitSeconds || 0, Math.max(...RETRY_SECONDS))
        await delay(Math.max(pause, asked) * 1000, null, { signal })
        if (!(await isStillWanted())) return note('dropped')
      }
    } finally {
      this.underWay.delete(id)
    }
  }

  private async tryOnce(target: Target, message: Message): Promise<Miss | undefined> {
    const limit = AbortSignal.timeout(TIME_LIMIT_MS)
    const signal = AbortSignal.any([limit, this.deps.background.signal])
    try {
      const { url, headers, body } = await target.postFor(message)
      const request = await this.deps.network.request(url, { method: 'POST', headers, signal })
      request.on('error', () => {}).end(body)
      const [reply] = (await once(request, 'response', { signal })) as [IncomingMessage]
      reply.on('error', () => {}).resume()
      const { statusCode: status = 0 } = reply
      if (status >= 200 && status < 300) return undefined
      const ended = target.endsWith?.(status)
      if (ended) return { reason: ended, isFinal: true }
      const reason = `It answered ${[status, http.STATUS_CODES[status]].filter(Boolean).join(' ')}.`
      return { reason, waitSeconds: Number(reply.headers['retry-after']) }
    } catch (error) {
      if (limit.aborted) return { reason: `It did not answer in ${TIME_LIMIT_MS / 1000} seconds.` }
      const { reason, hint } = explainNetworkFailure(error)
      return { reason: `${reason}. ${hint}` }
    }
  }

  private record(delivery: Delivery): Delivery {
    const { store, events } = this.deps
    const { id, target, title, state, reason, tries, at } = delivery
    store.run(
      'REPLACE INTO deliveries VALUES (?, ?, ?, ?, ?, ?, ?)',
      id,
      target,
      title,
      state,
      reason,
      tries,
      at,
    )
    store.run(
      'DELETE FROM deliveries WHERE id NOT IN (SELECT id FROM deliveries ORDER BY at DESC LIMIT ?)',
      RECORDS_KEPT,
    )
    events.changed('notifications')
    return delivery
  }
}
