// One try at landing one entry. The base only ever moves to a commit whose very tree passed the checks, and only
// from the commit that it was tested on. A try may be cut off anywhere and begun again: it first looks whether
// the last one got through.
import { hasCode, toFailure } from '../../../shared/errors.ts'
import { memberName, naming } from '../../../shared/members.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { parentOf } from '../../../shared/stacks.ts'
import { digestOf, type Setup } from '../../checkouts/setup/index.ts'
import { isAncestor, treeOf } from '../../platform/git/index.ts'
import { refuseDiverged } from '../../shipping/branches/index.ts'
import type { ScratchPart } from '../creation/index.ts'
import { refuseBusy } from './busy-base.ts'
import type { QueuedLanding } from './entries.ts'
import { hindranceOf, landed, outcomeOf, type AttemptOutcome } from './outcomes.ts'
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
import { testCommit, type TestFailure } from './testing.ts'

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
      if (toFailure(error).code === 'internal') this.deps.log('Landing', error)
      if (hasCode(error, 'base-moved'))
        return { state: 'queued', detail: `${this.entry.base} moved, so it is tested again.` }
      return outcomeOf(error)
    }
  }

  private save(changes: Partial<QueuedLanding>): void {
    this.entry = { ...this.entry, ...changes }
    this.onChange(changes)
  }

  /** When a worktree follows its parent, the queue stops this try and begins another. */
  private refuseOutdated(): void {
    this.signal.throwIfAborted()
    refuseOtherBase(this.deps, this.entry)
  }

  private async refreshBase(): Promise<void> {
    await this.deps.merges.refreshBase(this.entry.worktreeId)
    this.refuseOutdated()
  }

  private async land(): Promise<AttemptOutcome> {
    const { git, projects, worktrees, merges, proofs } = this.deps
    const { tip, candidate, state, onForge } = this.entry
    const worktree = await queuedWorktree(this.deps, this.entry)
    const { commonDir } = projects.get(worktree.projectId)
    let base = await worktrees.baseOf(worktree)
    if (candidate && (await isAncestor(git, commonDir, candidate.commit, base.tip)))
      return landed(this.entry, candidate.commit)
    const heldUp = heldUpByParent(this.deps, this.entry, worktree)
    if (heldUp) return heldUp
    if (state === 'waiting' && !onForge && candidate?.onto === base.tip) {
      await merges.refuseMoved(worktree, tip)
      await refuseBusy(this.deps, worktree.projectId, base, candidate.commit)
    }

    if (await goesThroughForge(this.deps, this.entry, worktree)) return this.landOnForge(worktree)
    await this.refreshBase()
    base = await worktrees.baseOf(worktree)
    refuseDiverged(base)
    if ((await proofs.of(worktree.projectId, tip, base)).verdict === 'held')
      return { state: 'landed', commit: base.tip, detail: `${base.name} has all of it already.` }
    const tested = await this.test(worktree, base.tip)
    if (typeof tested !== 'string') return tested
    if (parentOf(worktree, worktrees.known(worktree.projectId))) await this.refreshBase()
    await merges.moveBase(worktree, async (now) => {
      if (now.tip !== base.tip || now.diverged) throw baseMoved()
      await merges.refuseMoved(worktree, tip)
      await refuseBusy(this.deps, worktree.projectId, now, tested)
      this.refuseOutdated()
      return tested
    })
    return landed(this.entry, tested)
  }

  /** Returns the merge of the branch onto `onto` once it has passed, or else the failure. */
  private async test(worktree: Worktree, onto: string): Promise<string | AttemptOutcome> {
    const { merges, checks } = this.deps
    const { tip, base } = this.entry
    await merges.refuseMoved(worktree, tip)
    const commit = await mergeOnto(this.deps, this.entry, worktree, onto)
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

  /** A member that lands by itself finds the others as their bases have them. Their checks are not its concern. */
  private async basesBeside(worktree: Worktree): Promise<ScratchPart[]> {
    const { projects, worktrees, setups } = this.deps
    const others = worktrees
      .membersOf(worktree)
      .filter(({ id, projectId }) => id !== worktree.id && !projects.get(projectId).missing)
    return Promise.all(
      others.map((source) =>
        naming(memberName(source), async () => ({
          source,
          commit: (await worktrees.baseOf(source)).tip,
          setup: { ...(await setups.loadTrusted(projects.get(source.projectId))), checks: [] },
        })),
      ),
    )
  }

  private async runChecks(
    source: Worktree,
    commit: string,
    setup: Setup,
    what: string,
  ): Promise<TestFailure | null> {
    return testCommit(this.deps, {
      source,
      beside: await this.basesBeside(source),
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

  private async remoteTip(worktree: Worktree): Promise<string> {
    return remoteTip(this.deps, worktree).finally(() => this.refuseOutdated())
  }

  private async landOnForge(worktree: Worktree): Promise<AttemptOutcome> {
    const { deps, signal } = this
    this.save({ onForge: true })
    const news = await newsFromForge(deps, this.entry, worktree)
    if (news) return news

    const onto = await this.remoteTip(worktree)
    const tested = await this.test(worktree, onto)
    if (typeof tested !== 'string') return tested
    await deps.merges.refuseMoved(worktree, this.entry.tip)
    const pull = await pullFor(deps, this.entry, worktree, signal)
    const hindrance = hindranceOf(this.entry, await deps.pullRequests.settled(worktree, pull, signal))
    if (hindrance) return hindrance
    if ((await this.remoteTip(worktree)) !== onto) throw baseMoved()
    return mergePull(deps, this.entry, worktree, pull)
  }
}
