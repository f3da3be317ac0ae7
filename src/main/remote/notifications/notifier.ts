// Sends the notices of every machine to the user's phone. While they are at a window, a notice waits: news until they
// have seen it there, and a question until it is answered. What still waits when they leave goes out then.
import type { Call } from '../../../shared/contract.ts'
import { isNews } from '../../../shared/kinds.ts'
import type { HostEvent, Notice } from '../../../shared/methods/host.ts'
import type { InboxItem } from '../../../shared/methods/inbox.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { ReadSettings } from '../../platform/settings/index.ts'
import type { Serving } from '../serving/index.ts'
import type { MissedNews } from '../visits/index.ts'
import type { Deliveries } from './deliveries.ts'
import { aboutItem, aboutNotice, type Message } from './message.ts'
import type { Presence } from './presence.ts'
import type { Target } from './target.ts'

/** Time for a turn's end to reach the inbox, and for what is answered at once to leave it. */
const SETTLE_MS = 1000
const MOST_WAITING = 100

type Deps = Foundations & {
  asUser: Call
  settings: ReadSettings
  worktrees: Worktrees
  missedNews: MissedNews
  serving: Serving
  presence: Presence
  deliveries: Deliveries
  targets: () => Target[]
}

interface News {
  notice: Notice
  /** Undefined for this one. */
  machine?: string
  /** The user was at a window after it came. */
  seen: boolean
}

/** A notice that is about no project has nowhere to lead to. */
const isWorthSending = (notice: Notice): boolean =>
  !notice.fleeting && Boolean(notice.projectId ?? notice.worktreeId ?? notice.itemId)

const hasItem = ({ itemId, agentId }: Notice): boolean => Boolean(itemId ?? agentId)

export class Notifier {
  private readonly deps: Deps
  private waiting: News[] = []
  /** For each other machine, the items whose notices have been taken. */
  private readonly heardOf = new Map<string, Set<string>>()
  private settling: NodeJS.Timeout | undefined
  private following: AbortController | undefined

  constructor(deps: Deps) {
    this.deps = deps
  }

  start(): void {
    const { events, presence, serving, background } = this.deps
    events.relayToClient((event) => this.take(event))
    presence.looked.on(() => {
      for (const news of this.waiting) news.seen = true
      this.followOthers()
    })
    presence.left.on(() => this.sendSoon())
    serving.changed.on(() => this.followOthers())
    background.signal.addEventListener('abort', () => this.following?.abort())
  }

  /** That keeps them connected, so a host that was started for one command does not. */
  followOthers(): void {
    const { asUser, serving, presence, targets, background } = this.deps
    if (background.signal.aborted) return
    const isWanted = (serving.url !== null || presence.hasHadWindow) && targets().length > 0
    if (isWanted === (this.following !== undefined)) return
    this.following?.abort()
    this.following = isWanted ? new AbortController() : undefined
    if (!this.following) return
    asUser(
      'machines.follow',
      { method: 'host.events', input: {} },
      {
        signal: this.following.signal,
        onItem: ({ machine, item }) => this.takeFrom(machine, item as HostEvent),
      },
    ).catch(() => {})
  }

  private takeFrom(machine: string, event: HostEvent): void {
    if (event.type === 'notice' && event.itemId) this.heardOf.get(machine)?.add(event.itemId)
    this.take(event, machine)
    // It comes first on each link. If this link breaks too, the next one asks again.
    if (event.type === 'changed' && event.topic === 'host') this.catchUpWith(machine).catch(() => {})
  }

  /** Nobody has heard of what was asked there while the link was down. */
  private async catchUpWith(machine: string): Promise<void> {
    const heard = this.heardOf.get(machine) ?? new Set()
    this.heardOf.set(machine, heard)
    const questions = (await this.inboxOf(machine)).filter((item) => !isNews(item))
    this.heardOf.set(machine, new Set(questions.map(({ id }) => id)))
    for (const { id: itemId } of questions.filter(({ id }) => !heard.has(id)))
      this.take({ type: 'notice', title: '', body: '', itemId }, machine)
  }

  private take(event: HostEvent, machine?: string): void {
    const { background, targets } = this.deps
    if (
      event.type !== 'notice' ||
      !isWorthSending(event) ||
      background.signal.aborted ||
      targets().length === 0
    )
      return
    // Of what was seen, only questions are still wanted, so news makes room first.
    const spare = this.waiting.findIndex(({ seen, notice }) => seen && !notice.itemId)
    if (this.waiting.length >= MOST_WAITING) this.waiting.splice(Math.max(0, spare), 1)
    this.waiting.push({ notice: event, machine, seen: false })
    this.sendSoon()
  }

  private sendSoon(): void {
    const { presence, background } = this.deps
    this.settling ??= setTimeout(() => {
      this.settling = undefined
      if (presence.isAtWindow || background.signal.aborted) return
      const waiting = this.waiting.splice(0)
      // An agent may have ended several turns meanwhile, and has one item for them.
      const subjectOf = ({ notice }: News): unknown => notice.itemId ?? notice.agentId ?? notice
      for (const news of new Map(waiting.map((each) => [subjectOf(each), each])).values())
        background.run('Sending a notification', this.send(news))
    }, SETTLE_MS)
  }

  private async send(news: News): Promise<void> {
    const { deliveries, targets, missedNews, lender } = this.deps
    const message = await this.messageFor(news).catch((error: unknown) => {
      if (!news.machine) throw error
      // That machine is out of reach, so this is left for when it is back.
      this.heardOf.get(news.machine)?.delete(news.notice.itemId ?? '')
    })
    if (!message) return
    // Its text has to be somewhere. Another machine sees to that itself.
    if (!hasItem(news.notice) && !news.notice.about && !news.machine && !lender) missedNews.keep(news.notice)
    const deliver = (target: Target): Promise<unknown> =>
      deliveries.deliver(
        target,
        message,
        async () =>
          targets().some(({ key }) => key === target.key) &&
          (await this.messageFor(news).catch(() => message)) !== undefined,
      )
    await Promise.all(targets().map(deliver))
  }

  /** Undefined once it is of no use. */
  private async messageFor(news: News): Promise<Message | undefined> {
    const { notice, seen } = news
    const withDetails = this.deps.settings().notificationDetails
    if (!hasItem(notice)) return seen ? undefined : aboutNotice(notice, this.titleOf(notice), withDetails)
    const item = await this.itemOf(news)
    return item && !(seen && isNews(item)) ? aboutItem(item, withDetails) : undefined
  }

  private titleOf({ worktreeId = '' }: Notice): string | undefined {
    const { worktrees } = this.deps
    return worktrees.exists(worktreeId) ? worktrees.get(worktreeId).title : undefined
  }

  private async itemOf({ notice: { itemId, agentId }, machine }: News): Promise<InboxItem | undefined> {
    const items = await this.inboxOf(machine)
    // A turn's end is told before its item is there. The agent's next question has a notice of its own.
    const isOutcome = (item: InboxItem): boolean =>
      item.agentId === agentId && (isNews(item) || item.kind === 'limit')
    return items.findLast((item) => (itemId ? item.id === itemId : isOutcome(item)))
  }

  private inboxOf(machine: string | undefined): Promise<InboxItem[]> {
    const { asUser } = this.deps
    if (!machine) return asUser('inbox.list', {})
    return asUser('machines.call', { machine, method: 'inbox.list', input: {} }) as Promise<InboxItem[]>
  }
}
