// The requests to check a worktree: who waits for them, what they are doing, and what comes of them.
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { cancelled, SpinneyError, toFailure } from '../../../shared/errors.ts'
import { MAX_PAGES } from '../../../shared/limits.ts'
import { memberName, naming } from '../../../shared/members.ts'
import type { Activity, CheckReport, DeepCheck } from '../../../shared/methods/evidence.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { EMPTY_SETUP, type Setup } from '../../checkouts/setup/index.ts'
import { present, refuseUntrustedFork } from '../../checkouts/worktrees/index.ts'
import { operationInProgress } from '../../platform/git/index.ts'
import { abortable, KeyedQueue, newId, Signal } from '../../platform/system/index.ts'
import { subjectOf } from '../checks/index.ts'
import { pagesOf } from '../pages/index.ts'
import { DeepRun, type Companion, type DeepDeps } from './deep-check.ts'
import { deepSubjectOf } from './dossiers.ts'
import type { Job } from './job.ts'
import { checkInPlace, type OwnResult } from './own-checks.ts'
import { dropPictures, picturesFolder } from './pictures.ts'
import type { Reading, Readings } from './readings.ts'
import type { EvidenceRecords } from './records.ts'
import { reportOf } from './report.ts'

type Deps = DeepDeps & { readings: Readings; records: EvidenceRecords }

export interface CheckRequest {
  deep: boolean
  again?: boolean
  pages?: string[]
  limitMs?: number
  /** `turn`: an agent's turn has ended, and nobody asked. */
  by: 'user' | 'agent' | 'turn'
  signal?: AbortSignal
  onActivity?: (activity: Activity) => void
}

interface Underway {
  worktreeId: string
  by: CheckRequest['by']
  activity: Activity
  stop: AbortController
}

export class Checking {
  /** A run that an agent's turn set off has its result. */
  readonly checkedAfterTurn = new Signal<{ worktree: Worktree } & OwnResult>()
  private readonly deps: Deps
  private readonly underway = new Set<Underway>()
  /** A worktree's checks share its ports and data, so they take turns. So do its deep checks. */
  private readonly turns = new KeyedQueue()

  constructor(deps: Deps) {
    this.deps = deps
    deps.worktrees.forgotten.on(({ id }) => this.cancel(id))
  }

  activityOf(worktreeId: string): Activity | null {
    return this.underwayIn(worktreeId)[0]?.activity ?? null
  }

  cancel(worktreeId: string, only?: CheckRequest['by']): void {
    for (const { by, stop } of this.underwayIn(worktreeId)) if (by === (only ?? by)) stop.abort(cancelled())
  }

  /** Throws whatever keeps the checks from being run at all. */
  async setupFor(worktree: Worktree, deep: boolean): Promise<Setup> {
    const { checks, setups, projects } = this.deps
    refuseUntrustedFork(present(worktree))
    if (worktree.preparation.state === 'preparing')
      throw new SpinneyError(
        'not-ready',
        `${worktree.title} is still being prepared.`,
        'Check it once it is ready.',
      )
    const setup = await checks.setupOf(worktree.projectId)
    return deep && setup.run.length > 0 ? setups.loadTrusted(projects.get(worktree.projectId)) : setup
  }

  check(worktreeId: string, request: CheckRequest): Promise<CheckReport> {
    const { worktrees, records, background, heavy } = this.deps
    const worktree = worktrees.get(worktreeId)
    const activity = { detail: 'Reading its files', waiting: false, terminalId: null }
    const own: Underway = { worktreeId, by: request.by, activity, stop: new AbortController() }
    this.underway.add(own)
    records.announce(worktree)
    // One that waits for a place may have become urgent.
    heavy.review()
    const report = this.perform(own, request).finally(() => {
      this.underway.delete(own)
      records.announce(worktree)
    })
    // A headless host stays to tidy up, even if the caller leaves.
    background.run(
      `Checking ${worktree.title}`,
      report.catch(() => {}),
    )
    return report
  }

  /** Nobody waits for it, so a hindrance is kept with the worktree, and the next host takes it up. */
  start(worktree: Worktree, request: Pick<CheckRequest, 'deep' | 'again' | 'by'>): void {
    const { records, background, log } = this.deps
    records.update(worktree, {
      wanted: { deep: request.deep, again: request.again ?? false, automatic: request.by === 'turn' },
      problem: null,
    })
    const ended = async (): Promise<void> => {
      const problem = await this.check(worktree.id, request).then(() => null, toFailure)
      if (background.signal.aborted) return
      if (problem?.code === 'internal') log('Checking a worktree', problem.message)
      const isLast = this.underwayIn(worktree.id).length === 0
      records.update(worktree, {
        problem: problem?.code === 'cancelled' ? null : problem,
        ...(isLast && { wanted: null }),
      })
    }
    background.run(`Checking ${worktree.title}`, ended())
  }

  isUnderwayAfterTurn(worktreeId: string): boolean {
    return this.underwayIn(worktreeId).some(({ by, stop }) => by === 'turn' && !stop.signal.aborted)
  }

  private underwayIn(worktreeId: string): Underway[] {
    return [...this.underway].filter((each) => each.worktreeId === worktreeId)
  }

  private async perform(own: Underway, request: CheckRequest): Promise<CheckReport> {
    const { projects, worktrees, setups, records, readings, checks, background } = this.deps
    const worktree = await worktrees.fresh(own.worktreeId)
    const setup = await this.setupFor(worktree, request.deep)
    this.namePages(worktree, setup, request.pages ?? [])
    const job: Job = {
      worktree,
      setup,
      again: request.again ?? false,
      // Only the user can give them more time than the settings do.
      limitMs: Math.min(request.limitMs ?? checks.limitMs, request.by === 'user' ? Infinity : checks.limitMs),
      urgent: () => this.underwayIn(worktree.id).some(({ by }) => by === 'user'),
      signal: AbortSignal.any([
        own.stop.signal,
        background.signal,
        ...(request.signal ? [request.signal] : []),
      ]),
      show(changes) {
        const { detail, terminalId } = own.activity
        own.activity = { ...own.activity, ...changes }
        if (detail !== own.activity.detail) request.onActivity?.(own.activity)
        if (detail !== own.activity.detail || terminalId !== own.activity.terminalId)
          records.announce(worktree)
      },
    }
    const ran = setup.checks.length > 0 ? await this.runOwn(job) : null
    if (ran && request.by === 'turn') this.checkedAfterTurn.emit({ worktree, ...ran })
    if (records.of(worktree.id).problem) records.update(worktree, { problem: null })
    const read = async (): Promise<Reading> => readings.afresh(await worktrees.fresh(worktree.id))
    const tested = await read()
    const keyOf = async (reading: Reading, commands: Setup): Promise<string> =>
      subjectOf(worktree.projectId, await reading.files(), commands).key
    const key = ran?.subject.key ?? (await keyOf(tested, setup))
    const goesDeep = request.deep && ran?.run.outcome !== 'void' && key === (await keyOf(tested, setup))
    const deep = goesDeep ? await this.runDeep(job, tested, ran) : undefined
    const setupNow = await setups.load(projects.get(worktree.projectId)).catch(() => EMPTY_SETUP)
    const isCurrent = key === (await keyOf(deep ? await read() : tested, setupNow))
    const paused = await operationInProgress(this.deps.git, worktree.path)
    return reportOf(this.deps.ledger, job, { reading: tested, ran, deep, isCurrent, paused })
  }

  private namePages(worktree: Worktree, setup: Setup, named: string[]): void {
    if (named.length === 0) return
    const { records } = this.deps
    // A name that fits no app is refused before it is kept.
    pagesOf(setup, named)
    records.update(worktree, {
      pages: [...new Set([...records.of(worktree.id).pages, ...named])].slice(-MAX_PAGES),
    })
  }

  /** Aborting the job ends its wait at once, and otherwise lets it tidy up. */
  private async inTurn<Result>(key: string, { signal }: Job, work: () => Promise<Result>): Promise<Result> {
    const begun = Promise.withResolvers<void>()
    const done = this.turns.run(key, () => {
      signal.throwIfAborted()
      begun.resolve()
      return work()
    })
    done.catch(() => {})
    await abortable(begun.promise, signal)
    return done
  }

  private runOwn(job: Job): Promise<OwnResult> {
    const { worktrees, readings } = this.deps
    const { worktree, setup } = job
    const read = async (): Promise<Reading> => readings.afresh(await worktrees.fresh(worktree.id))
    if (this.turns.isBusy(worktree.id))
      job.show({ detail: 'Waiting for the run that is under way', waiting: true })
    return this.inTurn(worktree.id, job, () =>
      checkInPlace(this.deps, job, {
        besideNow: () => readings.besideNow(worktree),
        filesNow: async () => (await read()).files(),
        // The flags are then ready when the checks end.
        onRunning: () =>
          void read()
            .then((reading) => reading.findings(setup))
            .catch(() => {}),
      }),
    )
  }

  private async companionsOf(worktree: Worktree): Promise<Companion[]> {
    const { projects, worktrees, setups, readings } = this.deps
    const others = (await worktrees.presentMembers(worktree.id)).filter(({ id }) => id !== worktree.id)
    return Promise.all(
      others.map(async (source) => {
        const reading = await readings.afresh(source)
        const setup = await naming(memberName(source), () =>
          setups.loadTrusted(projects.get(source.projectId)),
        )
        return { source, setup, start: await reading.start(), tree: (await reading.files()).tree }
      }),
    )
  }

  private runDeep(job: Job, reading: Reading, ran: OwnResult | null): Promise<DeepCheck> {
    const { home, records } = this.deps
    const { worktree, setup } = job
    return this.inTurn(`${worktree.id} deep`, job, async () => {
      const [start, files, findings] = await Promise.all([
        reading.start(),
        reading.files(),
        reading.findings(setup),
      ])
      const record = records.of(worktree.id)
      const outcome = ran?.run.outcome ?? 'none'
      const key = deepSubjectOf({ worktree, setup, start, files, record, outcome })
      if (!job.again && record.deep?.subject === key && record.deep.complete) return record.deep
      const name = newId()
      const folder = join(picturesFolder(home, worktree.id), name)
      const subject = {
        start,
        tree: files.tree,
        companions: await this.companionsOf(worktree),
        findings,
        outcome,
        folder,
        pages: pagesOf(setup, record.pages),
      }
      try {
        const deep = await new DeepRun(this.deps, job, subject).run()
        records.update(worktree, { deep: { ...deep, subject: key } })
        await dropPictures(home, worktree.id, name)
        return deep
      } catch (error) {
        await rm(folder, { recursive: true, force: true })
        throw error
      }
    })
  }
}
