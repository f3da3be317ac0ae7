// What the forge last said is kept, so that it shows at once and while offline. Whatever acts on it asks afresh.
import { z } from 'zod'
import { setTimeout as delay } from 'node:timers/promises'
import { hasCode, SpinneyError, toFailure } from '../../../shared/errors.ts'
import type { Failure } from '../../../shared/failure.ts'
import {
  PullRequest,
  type ForgeStatus,
  type MergeMethod,
  type NewPullRequest,
} from '../../../shared/methods/forge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import { branchOf, type Watcher, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { HEADS, listRefs, mergeTrees, resolveCommit } from '../../platform/git/index.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'
import { KeyedQueue, SharedReads, Signal } from '../../platform/system/index.ts'
import { fetchRef, pullRef, readPushTargets, requirePushTarget, type Merges } from '../branches/index.ts'
import { recordMergedPull } from '../merge-proof/index.ts'
import { awaitingChecks } from './checks.ts'
import type { Lookup, Purpose } from './forge.ts'
import type { Forges, Hosting } from './forges.ts'
import { isStillTesting, methodFor, refusalOf } from './mergeability.ts'
import { propose } from './proposal.ts'

const MOST_MERGE_TRIES = 10
const MERGE_RETRY_MS = 1000

/** The rest is text that a forge may leave out, which must not hide the pull request. */
const Essentials = PullRequest.pick({
  number: true,
  state: true,
  head: true,
  base: true,
  methods: true,
}).extend({
  checks: z.array(z.object({})),
  reviews: z.array(z.object({})),
})
const RECORD: RecordFormat<PullRequest> = {
  what: 'a pull request',
  schema: z.custom<PullRequest>((record) => Essentials.safeParse(record).success),
}

type Deps = Foundations & {
  projects: Projects
  worktrees: Worktrees
  watcher: Watcher
  forges: Forges
  merges: Merges
}

const FETCH_LIMIT_MS = 20_000
const WORKFLOW_FOLDERS = ['.github/workflows', '.gitea/workflows', '.forgejo/workflows']
const SETTLING_PAUSES_MS = [500, 1000, 2000, 4000]

export class PullRequests {
  /** The forge told something new of this worktree's pull request. */
  readonly changed = new Signal<Worktree>()
  /** Spinney did something in this project that the forge will soon react to. */
  readonly stirred = new Signal<string>()
  private readonly deps: Deps
  private readonly refreshes = new SharedReads<void>()
  /** One exchange at a time for each project, so that an older answer never replaces a newer one. */
  private readonly exchanges = new KeyedQueue()
  private readonly failures = new Map<string, Failure>()

  constructor(deps: Deps) {
    this.deps = deps
    deps.forges.tokensChanged.on(() => {
      this.failures.clear()
      for (const { id } of deps.projects.list()) this.stirred.emit(id)
    })
  }

  known({ id, branch }: Worktree): PullRequest | null {
    // A rebase detaches the checkout for a while.
    const sql = 'SELECT record FROM pullRequests WHERE worktreeId = ? AND branch = coalesce(?, branch)'
    return this.deps.store.records(RECORD, sql, id, branch)[0] ?? null
  }

  async status(projectId: string): Promise<ForgeStatus> {
    const hosting = await this.deps.forges.of(projectId)
    const repository = hosting && { name: hosting.name, url: hosting.url, signedIn: hosting.forge !== null }
    // With no token, what was last heard could never be brought up to date.
    if (!hosting?.forge) return { repository, pullRequests: {}, failure: null }
    const pairs = this.deps.worktrees.known(projectId).flatMap((worktree) => {
      const pull = this.known(worktree)
      return pull ? [[worktree.id, { ...pull, discussions: undefined }] as const] : []
    })
    return {
      repository,
      pullRequests: Object.fromEntries(pairs),
      failure: this.failures.get(projectId) ?? null,
    }
  }

  /** Asks about all of a project's worktrees in one batch. */
  refresh(projectId: string): Promise<void> {
    return this.refreshes.read(projectId, async () =>
      this.ask(projectId, await this.deps.worktrees.list(projectId), 'poll'),
    )
  }

  /** As the forge has it now. A branch that was never pushed costs no request. */
  async current(worktree: Worktree): Promise<PullRequest | null> {
    if (this.known(worktree)?.state === 'open') await this.deps.forges.require(worktree.projectId)
    await this.ask(worktree.projectId, [worktree], 'action')
    return this.known(worktree)
  }

  async requireOpen(worktree: Worktree): Promise<PullRequest> {
    const pull = await this.current(worktree)
    if (pull?.state === 'open') return pull
    throw new SpinneyError(
      'no-pull-request',
      `${worktree.title} has no open pull request.`,
      'Open one with `spinney pr <wt>`.',
    )
  }

  /** A forge takes a moment to notice a push, and to work out whether it can merge. This allows it a few. */
  async settled(worktree: Worktree, first: PullRequest, signal: AbortSignal): Promise<PullRequest> {
    const { git } = this.deps
    const pushed = await resolveCommit(git, worktree.path, (await requirePushTarget(git, worktree)).tracking)
    let pull = first
    for (const pause of SETTLING_PAUSES_MS) {
      if (
        pull.state !== 'open' ||
        (pull.head === (pushed ?? pull.head) && (pull.mergeable !== 'unknown' || pull.draft))
      )
        break
      await delay(pause, null, { signal })
      pull = await this.reread(worktree, pull.number)
    }
    return pull
  }

  /** Pushes the branch, and opens its pull request unless one is open. Uncommitted work is left out. */
  async open({ worktreeId, title, body, draft }: NewPullRequest, signal: AbortSignal): Promise<PullRequest> {
    const { git, worktrees, forges, merges } = this.deps
    await merges.refreshBase(worktreeId)
    const worktree = await worktrees.fresh(worktreeId)
    const { forge, repositories } = await forges.require(worktree.projectId)
    const proposal = await propose(this.deps, worktree)
    const { remote, branch } = await requirePushTarget(git, worktree)
    await merges.push(worktree, signal)
    this.stirred.emit(worktree.projectId)
    const existing = await this.current(worktree)
    if (existing?.state === 'open') return existing

    const repository = worktree.source?.fork?.repository ?? repositories.get(remote)
    if (!repository)
      throw new SpinneyError(
        'no-forge',
        `The remote ${remote} is not on the same forge.`,
        'Set remote.pushDefault to one that is.',
      )
    const opening = {
      head: { repository, branch },
      base: worktree.base,
      title: title ?? proposal.title,
      body: body ?? proposal.body,
      draft,
    }
    const number = await forge.open(opening).catch(async (error: unknown) => {
      const { name, remote } = await worktrees.baseOf(worktree)
      if (remote || !hasCode(error, 'forge-refused', 'forge-not-found')) throw error
      const hint = `Push ${name} first, or change the worktree’s base.`
      throw new SpinneyError('forge-refused', `Its base, ${name}, is not on the forge.`, hint)
    })
    return this.reread(worktree, number)
  }

  async markReady(worktree: Worktree): Promise<PullRequest> {
    const pull = await this.requireOpen(worktree)
    if (pull.draft) await (await this.deps.forges.require(worktree.projectId)).forge.markReady(pull)
    return this.reread(worktree, pull.number)
  }

  /** Changes the base of the worktree's open pull request, if it has one. */
  async retarget(worktree: Worktree, base: string): Promise<void> {
    const pull = await this.current(worktree)
    if (pull?.state !== 'open' || pull.base === base) return
    await (await this.deps.forges.require(worktree.projectId)).forge.retarget(pull, base)
    this.stirred.emit(worktree.projectId)
    await this.reread(worktree, pull.number)
  }

  /** Returns it merged, or in the forge's merge queue. */
  async merge(
    worktree: Worktree,
    pull: PullRequest,
    { head, method, message }: { head: string; method?: MergeMethod; message?: string },
  ): Promise<PullRequest> {
    if (pull.mergeQueue === 'queued' && pull.head === head) return pull
    const chosen = methodFor(pull, method)
    const [title, ...body] = message?.split('\n') ?? []
    const { forge } = await this.deps.forges.require(worktree.projectId)
    const merging = { head, method: chosen, title, body: message && body.join('\n').trim() }
    for (let tries = 1; ; tries++) {
      try {
        await forge.merge(pull, merging)
        break
      } catch (error) {
        // Only the answer may have been lost.
        const now = await this.reread(worktree, pull.number).catch(() => null)
        if (now?.state === 'merged' && now.head === head) return now
        if (tries === MOST_MERGE_TRIES || !isStillTesting(error, now)) throw refusalOf(error, now)
        await delay(MERGE_RETRY_MS)
      }
    }
    this.stirred.emit(worktree.projectId)
    return this.reread(worktree, pull.number)
  }

  private async reread(worktree: Worktree, number: number): Promise<PullRequest> {
    await this.ask(worktree.projectId, [worktree], 'action', number)
    const pull = this.known(worktree)
    if (pull) return pull
    throw new SpinneyError('forge-not-found', `The forge does not show #${number}.`, 'Refresh in a moment.')
  }

  private ask(projectId: string, worktrees: Worktree[], purpose: Purpose, number?: number): Promise<void> {
    const { forges, events } = this.deps
    return this.exchanges.run(projectId, async () => {
      try {
        const hosting = await forges.of(projectId)
        const lookups = number
          ? new Map(worktrees.map((each) => [each, { number }]))
          : hosting?.forge
            ? await this.lookups(hosting, projectId, worktrees)
            : new Map<Worktree, Lookup>()
        const answers =
          lookups.size > 0 ? await hosting?.forge?.pullRequests([...lookups.values()], purpose) : []
        for (const [index, worktree] of [...lookups.keys()].entries())
          await this.keep(worktree, answers?.[index] ?? null)
        if (this.failures.delete(projectId)) events.changed('forge', { projectId })
      } catch (error) {
        if (hasCode(error, 'forge-unauthorized')) forges.forget(projectId)
        this.failures.set(projectId, toFailure(error))
        events.changed('forge', { projectId })
        throw error
      }
    })
  }

  private async lookups(
    { repositories }: Hosting,
    projectId: string,
    worktrees: Worktree[],
  ): Promise<Map<Worktree, Lookup>> {
    const { git, projects } = this.deps
    const { commonDir } = projects.get(projectId)
    const [targetOf, refs] = await Promise.all([
      readPushTargets(git, commonDir),
      listRefs(git, commonDir, ['refs/remotes/']),
    ])
    const lookups = new Map<Worktree, Lookup>()
    for (const worktree of worktrees) {
      const { branch, head, source } = worktree
      const known = this.known(worktree)
      if (!branch || !head || branch === worktree.base || (known?.state === 'merged' && known.head === head))
        continue
      const target = targetOf(worktree)
      const repository = repositories.get(target?.remote ?? '')
      if (known?.state === 'open') lookups.set(worktree, { number: known.number })
      else if (source?.push?.from === branch && (!known || source.fork))
        lookups.set(worktree, { number: source.number })
      else if (target && repository && refs.some(({ name }) => name === target.tracking))
        lookups.set(worktree, { repository, branch: target.branch, tip: head })
    }
    return lookups
  }

  private async keep(worktree: Worktree, answer: PullRequest | null): Promise<void> {
    const { store, events, worktrees, merges, watcher } = this.deps
    const before = this.known(worktree)
    if (!answer && before?.state !== 'open') return
    // Its workflows and its conflicts are read from the commit.
    if (answer?.state === 'open' && answer.head !== before?.head) await this.fetchHead(worktree, answer)
    const judged =
      answer?.state === 'open' && answer.mergeable === 'unknown'
        ? await this.judged(worktree, answer)
        : answer
    const pull = judged && (await awaitingChecks(judged, before, () => this.hasWorkflows(worktree, judged)))
    if (JSON.stringify(pull) === JSON.stringify(before)) return
    if (pull?.state === 'merged' && pull.mergeCommit) {
      recordMergedPull(store, worktree.projectId, { ...pull, mergeCommit: pull.mergeCommit })
      await Promise.all([merges.fetchBase(worktree), this.fetchMergedHead(worktree, pull)])
      watcher.touch(worktree)
    }
    if (!worktrees.exists(worktree.id)) return
    if (pull)
      store.run(
        'REPLACE INTO pullRequests VALUES (?, ?, ?)',
        worktree.id,
        branchOf(worktree),
        encode(RECORD, pull),
      )
    else store.run('DELETE FROM pullRequests WHERE worktreeId = ?', worktree.id)
    events.changed('forge', { projectId: worktree.projectId })
    this.changed.emit(worktree)
  }

  private async hasWorkflows({ projectId }: Worktree, { head }: PullRequest): Promise<boolean> {
    const { git, projects } = this.deps
    const args = ['ls-tree', '--name-only', '--end-of-options', head, ...WORKFLOW_FOLDERS]
    return (await git.text(projects.get(projectId).commonDir, args).catch(() => '')) !== ''
  }

  /** So that what others pushed to the branch shows as something to pull. */
  private async fetchHead(worktree: Worktree, { head }: PullRequest): Promise<void> {
    const { git, watcher } = this.deps
    if (worktree.missing) return
    const { remote, branch, tracking } = await requirePushTarget(git, worktree)
    if ((await resolveCommit(git, worktree.path, tracking)) === head) return
    // If it fails, Pull says why.
    await fetchRef(
      git,
      worktree.path,
      remote,
      HEADS + branch,
      tracking,
      AbortSignal.timeout(FETCH_LIMIT_MS),
    ).catch(() => {})
    watcher.touch(worktree)
  }

  /** Others may have added to it, and only that commit shows that the branch is part of what was merged. */
  private async fetchMergedHead({ projectId }: Worktree, { number, head }: PullRequest): Promise<void> {
    const { git, projects, forges } = this.deps
    const { path } = projects.get(projectId)
    if (await resolveCommit(git, path, head)) return
    const { remote } = await forges.require(projectId)
    const limit = AbortSignal.timeout(FETCH_LIMIT_MS)
    await fetchRef(git, path, remote, `refs/pull/${number}/head`, pullRef(number), limit).catch(() => {})
  }

  /** While the forge does not say whether it can merge, Git can at least tell a conflict. */
  private async judged(worktree: Worktree, pull: PullRequest): Promise<PullRequest> {
    const { git, worktrees, merges } = this.deps
    if (pull.base !== worktree.base) return pull
    if (!pull.draft) await merges.fetchBase(worktree)
    const { remote } = await worktrees.baseOf(worktree)
    const merged =
      remote && (await mergeTrees(git, worktree.path, remote.commit, pull.head).catch(() => null))
    return merged?.clean === false ? { ...pull, mergeable: 'conflicts' } : pull
  }
}
