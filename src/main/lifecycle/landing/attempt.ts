// One try at landing one entry. The base only ever moves to a commit whose very tree passed the checks, and only
// from the commit that it was tested on. A try may be cut off anywhere and begun again: it first looks whether
// the last one got through.
import { hasCode, SpinneyError, toFailure } from '../../../shared/errors.ts'
import { isOver } from '../../../shared/kinds.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { parentOf } from '../../../shared/stacks.ts'
import { digestOf, type Setup } from '../../checkouts/setup/index.ts'
import { isAncestor, treeOf } from '../../platform/git/index.ts'
import { refuseDiverged, type Footings, type Merges } from '../../shipping/branches/index.ts'
import type { Forges, PullRequests } from '../../shipping/forge/index.ts'
import type { Proofs } from '../../shipping/merge-proof/index.ts'
import type { TestingDeps } from '../checks/index.ts'
import { refuseBusy } from './busy-base.ts'
import { findEntry, type QueuedLanding } from './entries.ts'
import { hindranceOf, landed, type AttemptOutcome } from './outcomes.ts'
import { testCommit, type TestFailure } from './testing.ts'

export type AttemptDeps = TestingDeps & {
  merges: Merges
  footings: Footings
  proofs: Proofs
  forges: Forges
  pullRequests: PullRequests
}

/** Hindrances that go by themselves. */
const PASSING = [
  'base-busy',
  'database-locked',
  'offline',
  'lender-away',
  'rate-limited',
  'forge-failed',
  'remote-unreachable',
]

export class Attempt {
  private readonly deps: AttemptDeps
  private readonly signal: AbortSignal
  private readonly onChange: (changes: Partial<QueuedLanding>) => void
  private entry: QueuedLanding

  constructor(
    deps: AttemptDeps,
    entry: QueuedLanding,
    signal: AbortSignal,
    onChange: (changes: Partial<QueuedLanding>) => void,
  ) {
    this.deps = deps
    this.entry = entry
    this.signal = signal
    this.onChange = onChange
  }

  async run(): Promise<AttemptOutcome> {
    try {
      return await this.land()
    } catch (error) {
      if (this.signal.aborted) return { state: 'cancelled', detail: 'Cancelled.' }
      const { code, message, hint } = toFailure(error)
      if (code === 'internal') this.deps.log('Landing', error)
      if (code === 'base-moved')
        return { state: 'queued', detail: `${this.entry.base} moved, so it is tested again.` }
      if (PASSING.includes(code)) return { state: 'waiting', detail: message }
      if (code === 'merge-conflict') return { state: 'conflict', detail: message }
      return { state: 'failed', detail: `${message} ${hint}` }
    }
  }

  private save(changes: Partial<QueuedLanding>): void {
    this.entry = { ...this.entry, ...changes }
    this.onChange(changes)
  }

  /** When a worktree follows its parent, the queue stops this try and begins another. */
  private refuseOutdated(): void {
    this.signal.throwIfAborted()
    const { base } = this.deps.worktrees.get(this.entry.worktreeId)
    if (base !== this.entry.base)
      throw new SpinneyError(
        'base-changed',
        `It was queued for ${this.entry.base}, and its base is now ${base}.`,
        'Queue it again.',
      )
  }

  private async refreshBase(): Promise<string[]> {
    const warnings = await this.deps.merges.refreshBase(this.entry.worktreeId)
    this.refuseOutdated()
    return warnings
  }

  /** It was queued to land after its parent, and not to be merged into it. */
  private heldUpByParent(worktree: Worktree): AttemptOutcome | null {
    const { store, worktrees } = this.deps
    const parent = parentOf(worktree, worktrees.known(worktree.projectId))
    if (!parent || parent.id !== this.entry.after) return null
    const ahead = findEntry(store, parent.id)
    if (ahead && !isOver(ahead)) return { state: 'waiting', detail: `${worktree.base} lands first.` }
    return {
      state: 'failed',
      detail: `${worktree.base}, which it builds on, ${ahead?.state === 'landed' ? 'has work that has not landed' : 'did not land'}. Land that, then queue it again.`,
    }
  }

  private async land(): Promise<AttemptOutcome> {
    const { git, projects, worktrees, merges, proofs } = this.deps
    const { worktreeId, tip, candidate, branch, state, onForge } = this.entry
    // A rebase may have detached the checkout; what counts is the branch that was queued.
    const worktree = { ...(await worktrees.fresh(worktreeId)), branch }
    const { commonDir } = projects.get(worktree.projectId)
    let base = await worktrees.baseOf(worktree)
    if (candidate && (await isAncestor(git, commonDir, candidate.commit, base.tip)))
      return landed(this.entry, candidate.commit)
    const heldUp = this.heldUpByParent(worktree)
    if (heldUp) return heldUp
    if (state === 'waiting' && !onForge && candidate?.onto === base.tip) {
      await merges.refuseMoved(worktree, tip)
      await refuseBusy(this.deps, worktree.projectId, base, candidate.commit)
    }

    if (await this.goesThroughForge(worktree)) return this.landOnForge(worktree)
    await this.refreshBase()
    base = await worktrees.baseOf(worktree)
    refuseDiverged(base)
    if ((await proofs.of(worktree.projectId, tip, base)).verdict === 'held')
      return { state: 'landed', commit: base.tip, detail: `${base.name} has all of it already.` }
    const tested = await this.test(worktree, base.tip)
    if (typeof tested !== 'string') return tested
    if (parentOf(worktree, worktrees.known(worktree.projectId))) await this.refreshBase()
    await merges.moveBase(worktree, async (now) => {
      if (now.tip !== base.tip || now.diverged)
        throw new SpinneyError('base-moved', 'The base moved.', 'It is tested again.')
      await merges.refuseMoved(worktree, tip)
      await refuseBusy(this.deps, worktree.projectId, now, tested)
      this.refuseOutdated()
      return tested
    })
    return landed(this.entry, tested)
  }

  /** Returns the merge of the branch onto `onto` once it has passed, or else the failure. */
  private async test(worktree: Worktree, onto: string): Promise<string | AttemptOutcome> {
    const { worktrees, footings, merges, checks } = this.deps
    const { tip, candidate, squash, message, base } = this.entry
    await merges.refuseMoved(worktree, tip)
    if ((await footings.leftBehind(worktree, tip, await worktrees.baseOf(worktree))).length > 0)
      return {
        state: 'conflict',
        detail: `${worktree.branch} still has commits of the branch that it was built on. Update it from ${base}, then queue it again.`,
      }
    const commit =
      candidate?.onto === onto
        ? candidate.commit
        : await merges.combine(worktree, tip, onto, { squash, message })
    const setup = await checks.setupOf(worktree.projectId)
    const subject = await this.subjectOf(worktree, commit, setup)
    this.save({ candidate: { onto, commit }, checked: setup.checks.length > 0 })
    if (setup.checks.length === 0 || this.entry.passed === subject) return commit

    const failure = await this.runChecks(worktree, commit, setup, `its merge onto ${base}`)
    if (failure) {
      const cause = failure.ranOutOfTime ? '' : await this.whoseFault(worktree, onto, setup)
      return { state: 'checks-failed', detail: `${failure.summary} ${cause}`.trim(), output: failure.output }
    }
    this.save({ passed: subject, terminalId: null })
    return commit
  }

  private runChecks(
    source: Worktree,
    commit: string,
    setup: Setup,
    what: string,
  ): Promise<TestFailure | null> {
    return testCommit(this.deps, {
      source,
      commit,
      setup,
      signal: this.signal,
      onTerminal: (terminalId) => terminalId !== this.entry.terminalId && this.save({ terminalId }),
      urgent: !this.entry.attended,
      onWait: (why) => this.save({ state: 'queued', detail: `${why}.` }),
      onPreparing: () => this.save({ state: 'testing', detail: `Preparing ${what}.` }),
      onChecks: () => this.save({ detail: `Running the checks on ${what}.` }),
    })
  }

  private async subjectOf({ projectId }: Worktree, commit: string, setup: Setup): Promise<string> {
    const { git, projects } = this.deps
    return `${await treeOf(git, projects.get(projectId).commonDir, commit)} ${digestOf(setup)}`
  }

  /** Tests the base by itself, unless that tree is known to pass. */
  private async whoseFault(worktree: Worktree, onto: string, setup: Setup): Promise<string> {
    const { base } = this.entry
    const passes = (await this.runChecks(worktree, onto, setup, `${base} alone, to compare`)) === null
    return passes
      ? `${base} alone passes, so it fails only with this branch merged in.`
      : `${base} alone fails too.`
  }

  /** A protected base leaves no other way, and an open pull request must not be left behind. */
  private async goesThroughForge(worktree: Worktree): Promise<boolean> {
    const { forges, pullRequests } = this.deps
    if (this.entry.onForge) return true
    const forge = (await forges.of(worktree.projectId))?.forge
    if (!forge && pullRequests.known(worktree)?.state !== 'open') return false
    const ask = async (): Promise<boolean | undefined> =>
      (await pullRequests.current(worktree))?.state === 'open' || forge?.isProtected(worktree.base)
    const onForge = await ask().catch((error: unknown) => {
      // With no pull request, being offline does not keep work from landing on this machine.
      if (pullRequests.known(worktree)?.state === 'open' && !hasCode(error, 'forge-not-found')) throw error
      return false
    })
    if (onForge) this.save({ onForge })
    return onForge ?? false
  }

  private async remoteTip(worktree: Worktree): Promise<string> {
    const [warning] = await this.refreshBase()
    const { remote } = await this.deps.worktrees.baseOf(worktree)
    this.refuseOutdated()
    if (remote && !warning) return remote.commit
    throw new SpinneyError(
      'remote-unreachable',
      `${worktree.base} cannot be fetched from the forge.`,
      'Check the connection.',
    )
  }

  private async landOnForge(worktree: Worktree): Promise<AttemptOutcome> {
    const { pullRequests, merges } = this.deps
    const { worktreeId, tip, squash, message } = this.entry
    const wasOpen = pullRequests.known(worktree)?.state === 'open'
    const found = await pullRequests.current(worktree)
    if (found?.head === tip && found.state === 'merged') return landed(this.entry, found.mergeCommit)
    if (found?.head === tip && found.mergeQueue === 'queued')
      return { state: 'waiting', detail: `#${found.number} is in the forge’s merge queue.` }
    if (found?.state === 'closed' && (wasOpen || this.entry.state === 'waiting'))
      return { state: 'failed', detail: `#${found.number} was closed.` }
    if (this.entry.handedOver)
      return { state: 'failed', detail: 'The forge took it out of its merge queue. See why there.' }

    const onto = await this.remoteTip(worktree)
    const tested = await this.test(worktree, onto)
    if (typeof tested !== 'string') return tested
    await merges.refuseMoved(worktree, tip)
    // The commit that was queued may have been moved or amended since the last push.
    if (found?.state === 'open' && found.head !== tip)
      await merges.push(worktree, this.signal, async () => {})
    const pull =
      found?.state === 'open' && found.head === tip
        ? await pullRequests.requireOpen(worktree)
        : await pullRequests.open({ worktreeId, draft: false }, this.signal)
    const hindrance = hindranceOf(this.entry, await pullRequests.settled(worktree, pull, this.signal))
    if (hindrance) return hindrance
    if ((await this.remoteTip(worktree)) !== onto)
      throw new SpinneyError('base-moved', 'The base moved.', 'It is tested again.')
    try {
      const merged = await pullRequests.merge(worktree, pull, {
        head: tip,
        method: squash ? 'squash' : undefined,
        message,
      })
      if (merged.state === 'merged') return landed(this.entry, merged.mergeCommit)
      return { state: 'waiting', detail: `#${pull.number} is in the forge’s merge queue.`, handedOver: true }
    } catch (error) {
      if (!hasCode(error, 'not-mergeable')) throw error
      return { state: 'waiting', detail: toFailure(error).message }
    }
  }
}
