import { hasCode, messageOf, toFailure } from '../../../shared/errors.ts'
import { isReadOnly, memberName, naming } from '../../../shared/members.ts'
import type { PullRequest } from '../../../shared/methods/forge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { parentOf } from '../../../shared/stacks.ts'
import { listSome } from '../../../shared/text.ts'
import { digestOf as digestOfSetup, type Setup } from '../../checkouts/setup/index.ts'
import { digestOf, isAncestor } from '../../platform/git/index.ts'
import { refuseDiverged } from '../../shipping/branches/index.ts'
import { linkPulls } from '../../shipping/forge/index.ts'
import { treesOf } from '../checks/index.ts'
import type { ScratchPart } from '../creation/index.ts'
import { refuseStuck } from './busy-base.ts'
import type { QueuedLanding } from './entries.ts'
import {
  hindranceOf,
  landed,
  landedTogether,
  outcomeOf,
  withProgress,
  type AttemptOutcome,
} from './outcomes.ts'
import { setupsForLanding } from './queueing.ts'
import {
  baseMoved,
  goesThroughForge,
  heldUpByParent,
  mergeOnto,
  mergePull,
  newsFromForge,
  pullFor,
  queuedWorktree,
  refuseOtherBase,
  remoteTip,
  type AttemptDeps,
} from './steps.ts'
import { testCommit } from './testing.ts'
// One try at landing the members of a task as one. Git cannot move branches of two repositories at once, so:
// - all are merged and tested side by side, those with nothing to land at their base's tip;
// - each one's merge is written down, and every base is found able to move, before the first one does;
// - before each move, every base must still be where the test had it. Otherwise the rest is tested again;
// - a try may be cut off anywhere. The next finds out from Git and the forge which members are through;
// - once one is through, the others land at the commits that were queued, whatever their branches have gained.

interface Part {
  entry: QueuedLanding
  worktree: Worktree
  name: string
  /** Where its base must be. */
  expected: string
  pull?: PullRequest
}

type OnChange = (worktreeId: string, changes: Partial<QueuedLanding>) => void

const isPending = ({ entry }: Part): boolean => !entry.joint?.skipped && !entry.hasLanded

export class JointAttempt {
  private readonly deps: AttemptDeps
  private readonly entries: QueuedLanding[]
  private readonly signal: AbortSignal
  private readonly onChange: OnChange

  constructor(deps: AttemptDeps, entries: QueuedLanding[], signal: AbortSignal, onChange: OnChange) {
    this.deps = deps
    this.entries = structuredClone(entries)
    this.signal = signal
    this.onChange = onChange
  }

  async run(): Promise<AttemptOutcome> {
    const outcome = await this.land().catch((error: unknown): AttemptOutcome => {
      if (this.signal.aborted) return { state: 'cancelled', detail: 'Cancelled.' }
      if (toFailure(error).code === 'internal') this.deps.log('Landing', error)
      // Giving up now would leave it half landed.
      if (this.hasBegun && toFailure(error).code === 'disk-full')
        return { state: 'waiting', detail: toFailure(error).message }
      if (!hasCode(error, 'base-moved')) return outcomeOf(error)
      return { state: 'queued', detail: `${messageOf(error)} What has yet to land is tested again.` }
    })
    if (outcome.state === 'landed') return outcome
    // A member that is absent may be why another's checks fail.
    const notes = outcome.state === 'checks-failed' ? (this.first.joint?.notes ?? []) : []
    return { ...outcome, detail: withProgress(this.entries, [outcome.detail, ...notes].join(' ')) }
  }

  private get first(): QueuedLanding {
    return this.entries[0] as QueuedLanding
  }

  private get hasBegun(): boolean {
    return this.entries.some(({ hasLanded }) => hasLanded)
  }

  private save(entry: QueuedLanding, changes: Partial<QueuedLanding>): void {
    Object.assign(entry, changes)
    this.onChange(entry.worktreeId, changes)
  }

  private show(state: QueuedLanding['state'], detail: string): void {
    this.save(this.first, { state, detail: withProgress(this.entries, detail) })
  }

  /** Runs a step for each part in turn, until one has an outcome other than that it has landed. */
  private async forEach(
    parts: Part[],
    step: (part: Part) => Promise<AttemptOutcome | null | void>,
  ): Promise<AttemptOutcome | null> {
    for (const part of parts) {
      const outcome = await naming(part.name, () => step(part))
      if (!outcome) continue
      const { state, detail, commit = null, handedOver } = outcome
      if (handedOver) this.save(part.entry, { handedOver })
      if (state !== 'landed') return { state, detail: `${part.name}: ${detail}` }
      this.save(part.entry, { hasLanded: true, commit })
      if (commit) part.expected = commit
    }
    return null
  }

  private async land(): Promise<AttemptOutcome> {
    const parts: Part[] = []
    for (const entry of this.entries)
      parts.push({
        entry,
        worktree: await queuedWorktree(this.deps, entry),
        name: entry.joint?.name ?? '',
        expected: '',
      })
    const pending = (): Part[] => parts.filter(isPending)
    const steps = [
      () => this.forEach(pending(), (part) => this.catchUp(part)),
      () => this.refuseIncomplete(),
      () => this.forEach(pending(), (part) => this.chooseWay(part)),
      () => this.forEach(parts, (part) => this.readBase(part)),
      () => this.refuseHalfStacked(parts),
      () => this.forEach(pending(), (part) => this.merge(part)),
      () => this.test(parts),
      () => this.awaitForges(parts),
    ]
    for (const step of steps) {
      const outcome = await step()
      if (outcome) return outcome
      if (pending().length === 0 && !this.isIncomplete) return landedTogether(this.entries)
    }
    for (const next of pending()) {
      await this.forEach(parts, (part) => this.refuseUnready(part))
      // From the first move on, stopping would leave it half landed.
      if (!this.hasBegun) this.signal.throwIfAborted()
      const outcome = await this.forEach([next], (part) => this.move(part))
      if (outcome) return outcome
    }
    return landedTogether(this.entries)
  }

  private get isIncomplete(): boolean {
    return this.entries.length < (this.first.joint?.size ?? 0)
  }

  private refuseIncomplete(): AttemptOutcome | null {
    const detail = 'One of its repositories was deleted, or queued by itself. Queue the rest again.'
    return this.isIncomplete ? { state: 'failed', detail } : null
  }

  /** Finds out whether the last try got it through. */
  private async catchUp({ entry, worktree }: Part): Promise<AttemptOutcome | null> {
    const { git, projects, worktrees } = this.deps
    const { commonDir } = projects.present(entry.projectId)
    const base = await worktrees.baseOf(worktree)
    const isThrough = entry.candidate && (await isAncestor(git, commonDir, entry.candidate.commit, base.tip))
    if (isThrough && !entry.onForge) return landed(entry, entry.candidate?.commit ?? null)
    return entry.onForge ? newsFromForge(this.deps, entry, worktree) : null
  }

  private async chooseWay(part: Part): Promise<AttemptOutcome | null> {
    const { deps } = this
    const { entry, worktree } = part
    const heldUp = heldUpByParent(deps, entry, worktree)
    if (heldUp || entry.onForge) return heldUp
    const base = await deps.worktrees.baseOf(worktree)
    // One that waits is tried every few seconds, and should not fetch each time.
    if (entry.state === 'waiting' && entry.candidate?.onto === base.tip) {
      await this.refuseBranchMoved(part)
      await refuseStuck(deps, entry.projectId, base, entry.candidate.commit)
    }
    if (!(await goesThroughForge(deps, entry, worktree))) return null
    this.save(entry, { onForge: true })
    return newsFromForge(deps, entry, worktree)
  }

  private async refuseBranchMoved({ entry, worktree }: Part): Promise<void> {
    if (!this.hasBegun) await this.deps.merges.refuseMoved(worktree, entry.tip)
  }

  private async readBase(part: Part): Promise<AttemptOutcome | null> {
    const { deps } = this
    const { entry, worktree } = part
    deps.projects.present(entry.projectId)
    const onRemote = entry.onForge ? await remoteTip(deps, worktree) : null
    if (!onRemote) await deps.merges.refreshBase(entry.worktreeId)
    this.signal.throwIfAborted()
    const base = await deps.worktrees.baseOf(worktree)
    part.expected = onRemote ?? base.tip
    if (!isPending(part)) return null
    refuseOtherBase(deps, entry)
    if (!onRemote) refuseDiverged(base)
    const isHeld = !onRemote && (await deps.proofs.of(entry.projectId, entry.tip, base)).verdict === 'held'
    return isHeld ? landed(entry, base.tip) : null
  }

  /** What is tested beside a branch that has not landed must not reach a project's own base before it. */
  private refuseHalfStacked(parts: Part[]): AttemptOutcome | null {
    const isStacked = ({ worktree }: Part): boolean =>
      parentOf(worktree, this.deps.worktrees.known(worktree.projectId)) !== undefined
    const [stacked, direct] = [
      parts.find(isStacked),
      parts.find((part) => isPending(part) && !isStacked(part)),
    ]
    if (!stacked || !direct || this.hasBegun) return null
    const { base } = stacked.worktree
    return {
      state: 'failed',
      detail: `${stacked.name} builds on ${base}, so ${direct.name} would reach ${direct.entry.base} without the work that it was tested with. Land ${base} first.`,
    }
  }

  private async merge(part: Part): Promise<void> {
    const { entry, worktree, expected: onto } = part
    await this.refuseBranchMoved(part)
    try {
      this.save(entry, { candidate: { onto, commit: await mergeOnto(this.deps, entry, worktree, onto) } })
    } catch (error) {
      // Its commits undo one another, so a squash of them would be empty.
      if (!hasCode(error, 'nothing-to-merge') || !entry.joint) throw error
      this.save(entry, { candidate: null, joint: { ...entry.joint, skipped: 'has no changes' } })
    }
  }

  private async test(parts: Part[]): Promise<AttemptOutcome | null> {
    const { deps, first } = this

    const setups = await setupsForLanding(
      deps,
      parts.map(({ worktree }) => worktree),
    )
    const scratchParts = parts.map((part, index) => ({
      source: part.worktree,
      commit: (isPending(part) && part.entry.candidate?.commit) || part.expected,
      setup: setups[index] as Setup,
    }))
    const subject = digestOf([await treesOf(deps, scratchParts), setups.map(digestOfSetup)])
    const checked = setups.some(({ checks }) => checks.length > 0)
    this.save(first, { checked })
    if (!checked || first.passed === subject) return null

    const [own, ...beside] = scratchParts as [ScratchPart, ...ScratchPart[]]
    const failure = await testCommit(deps, {
      ...own,
      beside,
      signal: this.signal,
      urgent: !first.attended,
      onTerminal: (terminalId) => terminalId !== first.terminalId && this.save(first, { terminalId }),
      onWait: (why) => this.show('queued', `${why}.`),
      onPreparing: () =>
        this.show('testing', `Preparing ${listSome(parts.map(({ name }) => name))} side by side.`),
      onChecks: (source) => this.show('testing', `Running the checks of ${memberName(source)}.`),
    })
    if (failure) return { state: 'checks-failed', detail: failure.summary, output: failure.output }
    this.save(first, { passed: subject, terminalId: null })
    return null
  }

  /** Null once every pull request is open, linked to the others, and green. */
  private async awaitForges(parts: Part[]): Promise<AttemptOutcome | null> {
    const { deps, signal } = this
    const onForge = parts.filter((part) => part.entry.onForge && isPending(part))
    let isNew = this.first.state !== 'waiting'
    await this.forEach(onForge, async (part) => {
      isNew ||= deps.pullRequests.known(part.worktree)?.state !== 'open'
      part.pull = await pullFor(deps, part.entry, part.worktree, signal)
    })
    const pulls = parts.flatMap(({ entry, worktree }) => {
      const pull = entry.onForge && deps.pullRequests.known(worktree)
      return pull ? [{ worktree, pull }] : []
    })
    if (isNew) await linkPulls(deps, pulls)

    const hindrances: AttemptOutcome[] = []
    for (const part of onForge) {
      const hindrance = await this.forEach(
        [part],
        async ({ entry, worktree, pull }) =>
          pull && hindranceOf(entry, await deps.pullRequests.settled(worktree, pull, signal)),
      )
      if (hindrance) hindrances.push(hindrance)
    }
    const worst = hindrances.find(({ state }) => state !== 'waiting') ?? hindrances[0]
    return worst ? { state: worst.state, detail: hindrances.map(({ detail }) => detail).join(' ') } : null
  }

  private async refuseUnready(part: Part): Promise<void> {
    const { deps } = this
    const { entry, worktree, expected } = part
    const onRemote = entry.onForge ? await remoteTip(deps, worktree) : null
    const base = await deps.worktrees.baseOf(worktree)
    if ((onRemote ?? base.tip) !== expected) throw baseMoved(`${base.name} moved.`)
    // One that had nothing to land may have by now.
    if (!isReadOnly(worktree)) await this.refuseBranchMoved(part)
    if (!isPending(part)) return
    refuseOtherBase(deps, entry)
    if (onRemote || !entry.candidate) return
    refuseDiverged(base)
    await refuseStuck(deps, entry.projectId, base, entry.candidate.commit)
  }

  private async move({ entry, worktree, expected, pull }: Part): Promise<AttemptOutcome> {
    if (pull) return mergePull(this.deps, entry, worktree, pull)
    const commit = await this.deps.merges.moveBase(worktree, async (now) => {
      if (now.tip !== expected || now.diverged || !entry.candidate) throw baseMoved(`${now.name} moved.`)
      return entry.candidate.commit
    })
    return landed(entry, commit)
  }
}
