// Each project has one queue, which `turns.ts` serves. All of it is in the store, so a new host
// carries on where the last one stopped.
import { setTimeout as delay } from 'node:timers/promises'
import { cancelled, SpinneyError } from '../../../shared/errors.ts'
import { isOver } from '../../../shared/kinds.ts'
import type { Delivery } from '../../../shared/methods/delivery.ts'
import type { Landing } from '../../../shared/methods/landing.ts'
import { parentOf } from '../../../shared/stacks.ts'
import type { ReadSettings } from '../../platform/settings/index.ts'
import { onceWritable } from '../../platform/store/index.ts'
import { Signal } from '../../platform/system/index.ts'
import type { Agents } from '../../running/agents/index.ts'
import type { Stacks } from '../../shipping/branches/index.ts'
import { removeLeftovers } from '../creation/index.ts'
import { Attempt } from './attempt.ts'
import {
  appendEntry,
  changeEntry,
  entriesOf,
  entriesWith,
  findEntry,
  openEntries,
  removeEntry,
  toLanding,
  type QueuedLanding,
} from './entries.ts'
import { failureMessage } from './failure-message.ts'
import { JointAttempt } from './joint-attempt.ts'
import { withProgress } from './outcomes.ts'
import { entriesFor, type AddOptions } from './queueing.ts'
import type { AttemptDeps } from './steps.ts'
import { keyOf, startable, toUnits, type Unit } from './turns.ts'

type Deps = AttemptDeps & { agents: Agents; stacks: Stacks; settings: ReadSettings }

/** Between tries of an entry that waits. Those that ask a forge grow longer. */
const PAUSE_MS = { first: 1500, longest: 30_000 }

const OUTDATED = new Error('The worktree has followed its parent.')

const NEWS: Partial<Record<Landing['state'], string>> = {
  landed: 'landed',
  conflict: 'did not land',
  'checks-failed': 'did not land',
  failed: 'did not land',
}

/** One that was cancelled half-way has left something to know. */
const isWithdrawn = (entries: QueuedLanding[]): boolean =>
  entries.every(({ state, hasLanded }) => state === 'cancelled' && !hasLanded)

export class LandingQueue {
  /** This worktree's landing has joined the queue, moved on or left. */
  readonly changed = new Signal<{ projectId: string; worktreeId: string }>()
  private readonly deps: Deps
  /** While the queues are being worked, how to have them looked at again. */
  private awake: AbortController | null = null
  private readonly running = new Map<
    string,
    { unit: Unit; controller: AbortController; done: Promise<void> }
  >()
  private readonly pauses = new Map<string, { ms: number; until: number }>()
  private recovered: Promise<unknown> = Promise.resolve()

  constructor(deps: Deps) {
    this.deps = deps
    deps.worktrees.forgotten.on(({ id, projectId }) => {
      this.runOf(id)?.controller.abort()
      this.announce(projectId, id)
    })
    // A child that is queued behind its parent keeps its place.
    deps.stacks.moved.on(({ worktreeId, base, from, to }) => {
      const entry = findEntry(deps.store, worktreeId)
      if (entry?.tip !== from || isOver(entry)) return
      // What a try has tested so far was on the old base.
      this.runOf(worktreeId)?.controller.abort(OUTDATED)
      this.save(worktreeId, { base, tip: to, state: 'queued', candidate: null, onForge: false })
    })
  }

  hasAny(projectId: string): boolean {
    return entriesOf(this.deps.store, projectId).length > 0
  }

  /** How a landing ended is shown until its branch moves on. */
  list(projectId: string): Landing[] {
    const { store } = this.deps
    return entriesOf(store, projectId)
      .filter(
        (entry) => !isOver(entry) || (!isWithdrawn(entriesWith(store, entry)) && this.isAsQueued(entry)),
      )
      .map((entry) => toLanding(store, entry))
  }

  /** None of its branches has moved on. */
  isAsQueued(entry: QueuedLanding): boolean {
    const { store, worktrees } = this.deps
    return entriesWith(store, entry).every(
      ({ worktreeId, tip }) => (worktrees.get(worktreeId).head ?? tip) === tip,
    )
  }

  /** Why, if it waits for something on this machine, which only the user can clear away. */
  waitsForUser(worktreeId: string): string | undefined {
    const entry = findEntry(this.deps.store, worktreeId)
    const all = entry ? entriesWith(this.deps.store, entry) : []
    const isHere = all.some(({ candidate }) => candidate) && !all.some(({ onForge }) => onForge)
    return entry?.state === 'waiting' && isHere ? entry.detail : undefined
  }

  /** Queues worktrees in this order, each at its tip now. One that is in the queue at that tip keeps its place. */
  async add(worktreeIds: string[], options: AddOptions): Promise<Landing[]> {
    const { store, worktrees } = this.deps
    const landings = await entriesFor(this.deps, worktreeIds, options)
    const tipsOf = (entries: QueuedLanding[]): string =>
      entries.map(({ worktreeId, tip }) => `${worktreeId} ${tip}`).join()
    const isNew = (entries: QueuedLanding[]): boolean => {
      const present = findEntry(store, entries[0]?.worktreeId ?? '')
      return !present || isOver(present) || tipsOf(entriesWith(store, present)) !== tipsOf(entries)
    }
    for (const { worktreeId } of landings.filter(isNew).flat()) await this.stop(worktreeId)
    const entries = landings.flat()
    const queuedParentOf = ({ worktreeId, projectId }: QueuedLanding): string | undefined => {
      const parent = parentOf(worktrees.get(worktreeId), worktrees.known(projectId))
      const open = [...entries, ...entriesOf(store, projectId).filter((entry) => !isOver(entry))]
      return open.find((entry) => entry.worktreeId === parent?.id)?.worktreeId
    }
    store.transaction(() => {
      for (const entry of landings.filter(isNew).flat())
        appendEntry(store, { ...entry, after: queuedParentOf(entry) })
    })
    for (const { projectId, worktreeId } of entries) this.announce(projectId, worktreeId)
    this.work()
    return landings.map((each) => {
      const asked = worktreeIds.find((id) => each.some(({ worktreeId }) => worktreeId === id))
      return toLanding(store, this.entry(asked ?? ''))
    })
  }

  /** Resolves once it has ended, however that was. Aborting the signal ends only the wait. */
  wait(
    worktreeId: string,
    signal: AbortSignal,
    onChange: (landing: Landing) => void = () => {},
  ): Promise<Landing> {
    return new Promise((resolve, reject) => {
      let last = this.entry(worktreeId)
      const look = (): void => {
        last = findEntry(this.deps.store, worktreeId) ?? {
          ...last,
          state: 'cancelled',
          detail: 'Its worktree was deleted.',
        }
        if (!signal.aborted && !isOver(last)) return onChange(toLanding(this.deps.store, last))
        stopListening()
        signal.removeEventListener('abort', look)
        if (isOver(last)) resolve(toLanding(this.deps.store, last))
        else reject(cancelled())
      }
      const stopListening = this.changed.on((change) => change.worktreeId === worktreeId && look())
      signal.addEventListener('abort', look)
      look()
    })
  }

  async cancel(worktreeId: string): Promise<void> {
    const entry = this.entry(worktreeId)
    if (isOver(entry)) {
      for (const each of entriesWith(this.deps.store, entry)) {
        removeEntry(this.deps.store, each.worktreeId)
        this.announce(each.projectId, each.worktreeId)
      }
      return
    }
    await this.stop(worktreeId)
    // It may have landed in that very moment.
    const now = this.entry(worktreeId)
    const detail = withProgress(entriesWith(this.deps.store, now), 'Cancelled.')
    if (!isOver(now)) this.save(worktreeId, { state: 'cancelled', detail })
    this.awake?.abort()
  }

  async sendBack(worktreeId: string, signal: AbortSignal): Promise<Delivery> {
    const entry = this.entry(worktreeId)
    const delivery = await this.deps.agents.send(
      { worktreeId, text: await failureMessage(this.deps, entriesWith(this.deps.store, entry)) },
      signal,
    )
    if (findEntry(this.deps.store, worktreeId)?.state === entry.state)
      this.save(worktreeId, { sentBack: true })
    return delivery
  }

  markSeen(worktreeId: string): void {
    this.save(worktreeId, { seen: true })
  }

  recover(): void {
    const { store, checks, background } = this.deps
    this.recovered = Promise.allSettled([checks.recover(), removeLeftovers(this.deps)])
    background.run('Removing scratch checkouts', this.recovered)
    const open = openEntries(store)
    for (const { worktreeId, state } of open)
      if (state === 'testing') this.save(worktreeId, { state: 'queued', detail: '', terminalId: null })
    if (open.length > 0) this.work()
  }

  private entry(worktreeId: string): QueuedLanding {
    const entry = findEntry(this.deps.store, worktreeId)
    if (entry) return entry
    throw new SpinneyError(
      'not-queued',
      'That worktree is not in the landing queue.',
      'Queue it with `spinney land <wt>`.',
    )
  }

  private announce(projectId: string, worktreeId: string): void {
    this.deps.events.changed('landing', { projectId })
    this.changed.emit({ projectId, worktreeId })
  }

  private save(worktreeId: string, changes: Partial<QueuedLanding>): void {
    const { store, background } = this.deps
    const entry = background.signal.aborted ? undefined : findEntry(store, worktreeId)
    for (const each of entry ? changeEntry(store, entry, changes) : [])
      this.announce(each.projectId, each.worktreeId)
  }

  private runOf(worktreeId: string): { controller: AbortController; done: Promise<void> } | undefined {
    return [...this.running.values()].find(({ unit }) =>
      unit.some((entry) => entry.worktreeId === worktreeId),
    )
  }

  private async stop(worktreeId: string): Promise<void> {
    const run = this.runOf(worktreeId)
    run?.controller.abort()
    await run?.done
    const entry = findEntry(this.deps.store, worktreeId)
    if (entry) this.pauses.delete(keyOf(entry))
  }

  private work(): void {
    if (this.awake) return this.awake.abort()
    this.awake = new AbortController()
    this.deps.background.run('The landing queue', this.drain())
  }

  /** A landing that waits lets those behind it pass. */
  private async drain(): Promise<void> {
    const { store, background } = this.deps
    const dueIn = ([entry]: Unit): number => (this.pauses.get(keyOf(entry))?.until ?? 0) - Date.now()
    try {
      await this.recovered
      while (!background.signal.aborted) {
        const waiting = toUnits(openEntries(store)).filter(([entry]) => !this.running.has(keyOf(entry)))
        if (waiting.length === 0 && this.running.size === 0) return
        const running = [...this.running.values()].map(({ unit }) => unit)
        const pauses = waiting.map(dueIn)
        const due = waiting.filter((_unit, index) => (pauses[index] ?? 0) <= 0)
        this.awake = new AbortController()
        const signal = AbortSignal.any([this.awake.signal, background.signal])
        for (const unit of startable(due, running)) this.start(unit as Unit)
        const ms = Math.min(PAUSE_MS.longest, ...pauses.filter((pause) => pause > 0))
        await delay(ms, null, { signal }).catch(() => {})
      }
    } finally {
      this.awake = null
    }
  }

  private start(unit: Unit): void {
    const { background, log } = this.deps
    const key = keyOf(unit[0])
    const controller = new AbortController()
    const done = this.attempt(unit, AbortSignal.any([controller.signal, background.signal]))
      .catch((error: unknown) => {
        log('The landing queue', error)
        this.pauses.set(key, { ms: PAUSE_MS.longest, until: Date.now() + PAUSE_MS.longest })
      })
      .finally(() => {
        this.running.delete(key)
        // Later, so that whoever has stopped this try can change its entry first.
        setImmediate(() => this.awake?.abort())
      })
    this.running.set(key, { unit, controller, done })
    background.run('A landing', done)
  }

  private async attempt(unit: Unit, signal: AbortSignal): Promise<void> {
    const { events, settings, background, store } = this.deps
    const key = keyOf(unit[0])
    // One may have been deleted meanwhile, or queued again at another commit.
    const current = (): QueuedLanding[] => {
      if (background.signal.aborted || signal.reason === OUTDATED) return []
      return unit.filter(({ worktreeId, tip }) => {
        const now = findEntry(store, worktreeId)
        return now?.tip === tip && keyOf(now) === key
      })
    }
    const onChange = (worktreeId: string, changes: Partial<QueuedLanding>): void => {
      if (current().some((entry) => entry.worktreeId === worktreeId)) this.save(worktreeId, changes)
    }
    const outcome = await (unit[0].joint
      ? new JointAttempt(this.deps, unit, signal, onChange).run()
      : new Attempt(this.deps, unit[0], signal, (changes) => onChange(key, changes)).run())
    // First, so that whoever waits for the landing finds its children moved.
    for (const { worktreeId, projectId } of unit)
      if (outcome.state === 'landed' || findEntry(store, worktreeId)?.hasLanded)
        await this.deps.stacks.follow(projectId)
    const [entry] = current()
    if (!entry) return
    const { worktreeId, projectId, branch } = entry
    if (outcome.state === 'waiting') {
      const asksForge = unit.some((each) => findEntry(store, each.worktreeId)?.onForge)
      const last = asksForge ? (this.pauses.get(key)?.ms ?? 0) : 0
      const ms = Math.min(PAUSE_MS.longest, Math.max(PAUSE_MS.first, last * 2))
      this.pauses.set(key, { ms, until: Date.now() + ms })
    } else this.pauses.delete(key)
    await onceWritable(() => onChange(worktreeId, { ...outcome, terminalId: null }), background.signal)

    const news =
      NEWS[outcome.state] ?? (outcome.state === 'waiting' && entry.state !== 'waiting' && 'waits to land')
    const isHalfLanded =
      outcome.state !== 'landed' && unit.some((each) => findEntry(store, each.worktreeId)?.hasLanded)
    if (news)
      events.notice(`${branch} ${isHalfLanded ? 'has landed in part' : news}`, outcome.detail, {
        projectId,
        worktreeId,
        about: 'landing',
        failed: news === NEWS.failed,
      })
    if (
      (outcome.state === 'conflict' || outcome.state === 'checks-failed') &&
      !entry.attended &&
      settings().sendFailuresBack
    )
      background.run(`Sending ${branch} back to its agent`, this.sendBack(worktreeId, background.signal))
  }
}
