// Each project has one queue, worked through one entry at a time. All of it is in the store, so a new host
// carries on where the last one stopped.
import { setTimeout as delay } from 'node:timers/promises'
import { cancelled, SpinneyError } from '../../../shared/errors.ts'
import { isOver } from '../../../shared/kinds.ts'
import type { Delivery } from '../../../shared/methods/delivery.ts'
import type { Landing, LandingOptions } from '../../../shared/methods/landing.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { parentOf } from '../../../shared/stacks.ts'
import { branchOf, refuseUntrustedFork } from '../../checkouts/worktrees/index.ts'
import { changedSinceShown, isAncestor, treeOf } from '../../platform/git/index.ts'
import type { ReadSettings } from '../../platform/settings/index.ts'
import { onceWritable } from '../../platform/store/index.ts'
import { Signal } from '../../platform/system/index.ts'
import type { Agents } from '../../running/agents/index.ts'
import { refuseDiverged, type Stacks } from '../../shipping/branches/index.ts'
import { removeLeftovers } from '../creation/index.ts'
import { Attempt, type AttemptDeps } from './attempt.ts'
import {
  appendEntry,
  entriesOf,
  findEntry,
  removeEntry,
  saveEntry,
  toLanding,
  type QueuedLanding,
} from './entries.ts'
import { failureMessage } from './failure-message.ts'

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

interface AddOptions extends LandingOptions {
  /** The caller deals with a failure, so none is sent to the agent by itself. */
  attended?: boolean
  tree?: string
  /** Throws to keep a worktree at this commit out of the queue. */
  approve?: (worktree: Worktree, tip: string) => Promise<void>
}

export class LandingQueue {
  /** This worktree's landing has joined the queue, moved on or left. */
  readonly changed = new Signal<{ projectId: string; worktreeId: string }>()
  private readonly deps: Deps
  /** For each project whose queue is being worked, how to end its pause. */
  private readonly working = new Map<string, AbortController>()
  private readonly running = new Map<string, { controller: AbortController; done: Promise<void> }>()
  private readonly pauses = new Map<string, { ms: number; until: number }>()
  private recovered: Promise<unknown> = Promise.resolve()

  constructor(deps: Deps) {
    this.deps = deps
    deps.worktrees.forgotten.on(({ id, projectId }) => {
      this.running.get(id)?.controller.abort()
      this.announce(projectId, id)
    })
    // A child that is queued behind its parent keeps its place.
    deps.stacks.moved.on(({ worktreeId, base, from, to }) => {
      const entry = findEntry(deps.store, worktreeId)
      if (entry?.tip !== from || isOver(entry)) return
      // What a try has tested so far was on the old base.
      this.running.get(worktreeId)?.controller.abort(OUTDATED)
      this.save(worktreeId, { base, tip: to, state: 'queued', candidate: null, onForge: false })
    })
  }

  hasAny(projectId: string): boolean {
    return entriesOf(this.deps.store, projectId).length > 0
  }

  /** How a landing ended is shown until its branch moves on. */
  list(projectId: string): Landing[] {
    const { store, worktrees } = this.deps
    return entriesOf(store, projectId)
      .filter(
        (entry) =>
          !isOver(entry) ||
          (entry.state !== 'cancelled' && (worktrees.get(entry.worktreeId).head ?? entry.tip) === entry.tip),
      )
      .map(toLanding)
  }

  /** Why, if it waits for something on this machine, which only the user can clear away. */
  waitsForUser(worktreeId: string): string | undefined {
    const entry = findEntry(this.deps.store, worktreeId)
    return entry?.state === 'waiting' && !entry.onForge && entry.candidate ? entry.detail : undefined
  }

  /** Queues worktrees in this order, each at its tip now. One that is in the queue at that tip keeps its place. */
  async add(
    worktreeIds: string[],
    { attended = false, approve, tree, squash, ...committing }: AddOptions,
  ): Promise<Landing[]> {
    const { git, store, worktrees, merges, checks, proofs } = this.deps
    const entries: QueuedLanding[] = []
    for (const id of new Set(worktreeIds)) {
      const worktree = await merges.current(id)
      refuseUntrustedFork(worktree)
      const [base, setup] = await Promise.all([
        worktrees.baseOf(worktree),
        checks.setupOf(worktree.projectId),
      ])
      refuseDiverged(base)
      const tip = await merges.committedTip(worktree, committing)
      if (
        (await isAncestor(git, worktree.path, tip, base.tip)) &&
        !(await proofs.isMerged(worktree, tip, base))
      )
        throw new SpinneyError(
          'nothing-to-merge',
          `${worktree.branch} has no commit of its own.`,
          'Commit something there first.',
        )
      if (tree && (await treeOf(git, worktree.path, tip)) !== tree) throw changedSinceShown()
      await approve?.(worktree, tip)
      const blank = {
        detail: '',
        output: '',
        terminalId: null,
        commit: null,
        sentBack: false,
        candidate: null,
        passed: null,
        onForge: false,
      }
      const where = {
        worktreeId: id,
        projectId: worktree.projectId,
        branch: branchOf(worktree),
        base: base.name,
        tip,
      }
      entries.push({
        ...blank,
        ...where,
        state: 'queued',
        checked: setup.checks.length > 0,
        squash,
        message: committing.message,
        attended,
      })
    }
    const isQueued = ({ worktreeId, tip }: QueuedLanding): boolean => {
      const present = findEntry(store, worktreeId)
      return present?.tip === tip && !isOver(present)
    }
    for (const entry of entries) if (!isQueued(entry)) await this.stop(entry.worktreeId)
    const queuedParentOf = ({ worktreeId, projectId }: QueuedLanding): string | undefined => {
      const parent = parentOf(worktrees.get(worktreeId), worktrees.known(projectId))
      const open = [...entries, ...entriesOf(store, projectId).filter((entry) => !isOver(entry))]
      return open.find((entry) => entry.worktreeId === parent?.id)?.worktreeId
    }
    store.transaction(() => {
      for (const entry of entries)
        if (!isQueued(entry)) appendEntry(store, { ...entry, after: queuedParentOf(entry) })
    })
    for (const { projectId, worktreeId } of entries) {
      this.announce(projectId, worktreeId)
      this.work(projectId)
    }
    return entries.map(({ worktreeId }) => toLanding(this.entry(worktreeId)))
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
        if (!signal.aborted && !isOver(last)) return onChange(toLanding(last))
        stopListening()
        signal.removeEventListener('abort', look)
        if (isOver(last)) resolve(toLanding(last))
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
      removeEntry(this.deps.store, worktreeId)
      return this.announce(entry.projectId, worktreeId)
    }
    await this.stop(worktreeId)
    // It may have landed in that very moment.
    if (!isOver(this.entry(worktreeId))) this.save(worktreeId, { state: 'cancelled', detail: 'Cancelled.' })
    this.working.get(entry.projectId)?.abort()
  }

  async sendBack(worktreeId: string, signal: AbortSignal): Promise<Delivery> {
    const entry = this.entry(worktreeId)
    const delivery = await this.deps.agents.send(
      { worktreeId, text: await failureMessage(this.deps, entry) },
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
    const { projects, store, checks, background } = this.deps
    this.recovered = Promise.allSettled([checks.recover(), removeLeftovers(this.deps)])
    background.run('Removing scratch checkouts', this.recovered)
    for (const { id } of projects.list()) {
      const open = entriesOf(store, id).filter((entry) => !isOver(entry))
      for (const { worktreeId, state } of open)
        if (state === 'testing') this.save(worktreeId, { state: 'queued', detail: '', terminalId: null })
      if (open.length > 0) this.work(id)
    }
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
    if (!entry || JSON.stringify({ ...entry, ...changes }) === JSON.stringify(entry)) return
    saveEntry(store, { ...entry, ...changes })
    this.announce(entry.projectId, worktreeId)
  }

  private async stop(worktreeId: string): Promise<void> {
    const run = this.running.get(worktreeId)
    run?.controller.abort()
    await run?.done
    this.pauses.delete(worktreeId)
  }

  private work(projectId: string): void {
    const awake = this.working.get(projectId)
    if (awake) return awake.abort()
    this.working.set(projectId, new AbortController())
    this.deps.background.run('The landing queue', this.drain(projectId))
  }

  /** An entry that waits lets those behind it pass. */
  private async drain(projectId: string): Promise<void> {
    const { store, background } = this.deps
    try {
      await this.recovered
      while (!background.signal.aborted) {
        const open = entriesOf(store, projectId).filter((entry) => !isOver(entry))
        if (open.length === 0) return
        const dueIn = ({ worktreeId }: QueuedLanding): number =>
          (this.pauses.get(worktreeId)?.until ?? 0) - Date.now()
        const next = open.find((entry) => dueIn(entry) <= 0)
        if (next) {
          const controller = new AbortController()
          const done = this.attempt(next, AbortSignal.any([controller.signal, background.signal]))
          this.running.set(next.worktreeId, { controller, done })
          await done.finally(() => this.running.delete(next.worktreeId))
        } else {
          const pause = new AbortController()
          this.working.set(projectId, pause)
          await delay(Math.min(...open.map(dueIn)), null, {
            signal: AbortSignal.any([pause.signal, background.signal]),
          }).catch(() => {})
        }
      }
    } finally {
      this.working.delete(projectId)
    }
  }

  private async attempt(entry: QueuedLanding, signal: AbortSignal): Promise<void> {
    const { events, settings, background, store } = this.deps
    const { worktreeId, projectId, branch } = entry
    // It may have been queued again meanwhile, at another commit.
    const isCurrent = (): boolean =>
      !background.signal.aborted &&
      signal.reason !== OUTDATED &&
      findEntry(store, worktreeId)?.tip === entry.tip
    const outcome = await new Attempt(
      this.deps,
      entry,
      signal,
      (changes) => isCurrent() && this.save(worktreeId, changes),
    ).run()
    // First, so that whoever waits for the landing finds its children moved.
    if (outcome.state === 'landed') await this.deps.stacks.follow(projectId)
    if (!isCurrent()) return
    if (outcome.state === 'waiting') {
      const last = findEntry(store, worktreeId)?.onForge ? (this.pauses.get(worktreeId)?.ms ?? 0) : 0
      const ms = Math.min(PAUSE_MS.longest, Math.max(PAUSE_MS.first, last * 2))
      this.pauses.set(worktreeId, { ms, until: Date.now() + ms })
    } else this.pauses.delete(worktreeId)
    await onceWritable(
      () => isCurrent() && this.save(worktreeId, { ...outcome, terminalId: null }),
      background.signal,
    )

    const news =
      NEWS[outcome.state] ?? (outcome.state === 'waiting' && entry.state !== 'waiting' && 'waits to land')
    if (news)
      events.notice(`${branch} ${news}`, outcome.detail, {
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
