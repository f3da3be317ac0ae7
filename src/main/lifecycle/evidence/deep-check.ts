// The deep check: a scratch checkout of the base, then one of the branch. Each shows its pages, and then gets the
// other's tests.
import { setTimeout as delay } from 'node:timers/promises'
import { SpinneyError } from '../../../shared/errors.ts'
import { memberName } from '../../../shared/members.ts'
import type { DeepCheck } from '../../../shared/methods/evidence.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Setup } from '../../checkouts/setup/index.ts'
import { editTree, privateCommit, resetPaths, treeOf } from '../../platform/git/index.ts'
import type { HeavyPlace } from '../../platform/heavy/index.ts'
import { KeyedQueue } from '../../platform/system/index.ts'
import type { Apps } from '../../running/apps/index.ts'
import type { DiffFindings } from '../../shipping/flags/index.ts'
import {
  isConclusive,
  runInScratch,
  subjectOf,
  treesOf,
  withBeside,
  withPrepared,
  type CheckResult,
  type ScratchTest,
  type TestingDeps,
} from '../checks/index.ts'
import type { ScratchPart } from '../creation/index.ts'
import { capturePagesOf, comparePages, type Capture, type Page } from '../pages/index.ts'
import {
  tryBase,
  tryBranch,
  tryNewTests,
  tryOldTests,
  unknown,
  type Conclusion,
  type Tester,
} from './crossed-tests.ts'
import { requestFor, type Job } from './job.ts'

export type DeepDeps = TestingDeps & { apps: Apps }

/** Python and others tell from a file's size and its time in whole seconds whether their cache of it still holds. */
const CACHES_NOTICE_MS = 1050
const COMPANION_START_MS = 60_000
/** By project, for apps that can run in only one checkout at a time. */
const fixedPorts = new KeyedQueue()

/** Another member of its task. It lies beside the base as it was at its own start, and beside the branch as it is now. */
export interface Companion extends Pick<DeepSubject, 'start' | 'tree'> {
  source: Worktree
  setup: Setup
}

export interface DeepSubject {
  /** The commit at which the branch's work begins, and its files now. */
  start: string
  tree: string
  companions: Companion[]
  findings: DiffFindings
  pages: Page[]
  /** How the checks ended in the worktree. */
  outcome: CheckResult['outcome']
  /** For the pictures. */
  folder: string
}

export class DeepRun {
  private readonly deps: DeepDeps
  private readonly job: Job
  private readonly subject: DeepSubject
  private readonly conclusions: Conclusion[] = []

  constructor(deps: DeepDeps, job: Job, subject: DeepSubject) {
    this.deps = deps
    this.job = job
    this.subject = subject
  }

  async run(): Promise<DeepCheck> {
    const { ledger, heavy } = this.deps
    const { worktree, setup, again } = this.job
    const { findings, pages, outcome, tree } = this.subject
    const changesTests = findings.newTests.length + findings.changedOldTests.length > 0
    const beside = Object.fromEntries(
      this.subject.companions.map((each) => [memberName(each.source), each.tree]),
    )
    const isKnownClean =
      !again && ledger.pass(subjectOf(worktree.projectId, withBeside(tree, beside), setup)) !== undefined
    const runsChecks = outcome === 'passed' && (changesTests || !isKnownClean)
    if (changesTests && outcome !== 'passed')
      this.conclusions.push(unknown('The old and the new tests are compared only once the checks pass.'))
    if (!changesTests && outcome !== 'none')
      this.conclusions.push(unknown('No test has changed, so there are no old and new ones to compare.'))
    const compared =
      runsChecks || pages.length > 0
        ? await heavy.run(requestFor(this.job, 'Deep check'), (place) =>
            this.inBoth(place, runsChecks, isKnownClean),
          )
        : { pages: [], flags: [] }
    const isUnseen = compared.pages.some(({ base, branch }) => !base.picture && !branch.picture)
    return {
      flags: [...compared.flags, ...this.conclusions.flatMap(({ flags }) => flags)],
      notes: this.conclusions.flatMap(({ notes }) => notes),
      oldTestsLog: this.conclusions.map(({ oldTestsLog = '' }) => oldTestsLog).join(''),
      pages: compared.pages,
      at: Date.now(),
      complete: !isUnseen && !this.conclusions.some(({ incomplete }) => incomplete),
    }
  }

  private async inBoth(
    place: HeavyPlace,
    runsChecks: boolean,
    isKnownClean: boolean,
  ): Promise<ReturnType<typeof comparePages>> {
    const { git } = this.deps
    const { path, base, head } = this.job.worktree
    const { start, tree, companions, findings, pages } = this.subject
    const baseTree = await treeOf(git, path, start)
    const withTestsOf = (tests: string, code: string): Promise<string> =>
      editTree(git, path, code, (env) => resetPaths(git, path, tests, findings.testPaths, env))
    const captures: { base?: Capture[]; branch?: Capture[] } = {}
    let baseIsGreen = false

    const atStart = companions.map((each) => ({ ...each, commit: each.start }))
    await this.inCheckout(place, { commit: start, beside: atStart }, base, async (scratch, test) => {
      captures.base = await this.capture(scratch, base)
      if (!runsChecks) return
      const hindrance = await tryBase(test, baseTree, base)
      baseIsGreen = hindrance === null
      if (hindrance) this.conclusions.push(hindrance)
      else if (findings.newTests.length > 0)
        this.conclusions.push(await tryNewTests(test, await withTestsOf(tree, baseTree), findings))
    })
    const triesOldTests = baseIsGreen && findings.changedOldTests.length > 0
    if (triesOldTests || (baseIsGreen && !isKnownClean) || captures.base) {
      const commit = await privateCommit(git, path, tree, [head ?? start])
      const beside = await Promise.all(
        companions.map(async (each) => ({
          ...each,
          commit: await privateCommit(git, each.source.path, each.tree, [each.source.head ?? each.start]),
        })),
      )
      await this.inCheckout(place, { commit, beside }, 'the branch', async (scratch, test) => {
        captures.branch = captures.base && (await this.capture(scratch, 'the branch', captures.base))
        if (!baseIsGreen) return
        const hindrance = await tryBranch(test, tree)
        if (hindrance) this.conclusions.push(hindrance)
        else if (triesOldTests)
          this.conclusions.push(await tryOldTests(test, await withTestsOf(baseTree, tree), findings))
      })
    }
    return comparePages(pages, captures.base ?? [], captures.branch ?? [])
  }

  /** Lends `work` a prepared checkout, and a way to test any tree in it. */
  private async inCheckout(
    place: HeavyPlace,
    { commit, beside }: { commit: string; beside: ScratchPart[] },
    name: string,
    work: (scratch: Worktree, test: Tester) => Promise<void>,
  ): Promise<void> {
    const { worktree, show } = this.job
    const onTerminal = (terminalId: string | null): void => show({ terminalId })
    const test: ScratchTest = { ...this.job, source: worktree, beside, purpose: 'deep', place, onTerminal }
    show({ detail: `Preparing a checkout of ${name}`, waiting: false, terminalId: null })
    const ended = await withPrepared(this.deps, test, commit, async (scratch) =>
      work(scratch, await this.testerIn(scratch, test)),
    )
    if ('done' in ended) return
    const { summary, output } = ended.unprepared
    this.conclusions.push({
      ...unknown(`A new checkout of ${name} could not be prepared. ${summary}`, output),
      incomplete: true,
    })
  }

  private async testerIn(scratch: Worktree, test: ScratchTest): Promise<Tester> {
    const { git, gate, ledger } = this.deps
    const { setup, signal, again, show } = this.job
    const beside = await treesOf(this.deps, test.beside ?? [])
    let holds = { tree: await treeOf(git, scratch.path, 'HEAD'), since: Date.now() }
    async function putInPlace(tree: string): Promise<void> {
      await delay(Math.max(0, holds.since + CACHES_NOTICE_MS - Date.now()), null, { signal })
      const commit = await privateCommit(git, scratch.path, tree, ['HEAD'])
      await gate.fill(scratch.id, (held) =>
        held.git.run(scratch.path, ['reset', '--quiet', '--hard', '--no-recurse-submodules', commit], {
          slow: true,
        }),
      )
      holds = { tree, since: Date.now() }
    }
    return (tree, what) => {
      const subject = subjectOf(scratch.projectId, withBeside(tree, beside), setup)
      show({ detail: what, terminalId: null })
      return ledger.alone(subject, signal, async () => {
        const earlier = again ? undefined : (ledger.pass(subject) ?? ledger.find(subject, null))
        if (earlier && isConclusive(earlier)) return ledger.withLogs(earlier)
        if (tree !== holds.tree) await putInPlace(tree)
        return runInScratch(this.deps, test, scratch, subject)
      })
    }
  }

  /** Its pages may call their apps. */
  private async withCompanionsRunning<Result>(
    scratch: Worktree,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const { worktrees, apps } = this.deps
    const { signal, limitMs } = this.job
    const running = this.subject.companions.flatMap(({ source: grantee, setup }) => {
      const id = worktrees.membersOf(scratch).find(({ projectId }) => projectId === grantee.projectId)?.id
      return id && setup.run.some(({ onRequest }) => !onRequest)
        ? [{ id, trial: { setup, grantee, limitMs: Math.min(limitMs, COMPANION_START_MS) } }]
        : []
    })
    try {
      for (const { id, trial } of running) await apps.start(id, undefined, { trial }, signal)
      return await work()
    } finally {
      for (const { id, trial } of running) await apps.stopAll(id, trial.setup)
    }
  }

  /** Undefined if there is no page, or no way to see it. */
  private async capture(
    scratch: Worktree,
    name: string,
    earlier?: Capture[],
  ): Promise<Capture[] | undefined> {
    const { worktree, setup, signal, show } = this.job
    const { pages, folder } = this.subject
    if (pages.length === 0) return undefined
    show({ detail: `Looking at the pages of ${name}`, terminalId: null })
    const request = { setup, grantee: worktree, pages, folder, signal, earlier }
    const runsAlone = setup.oneAtATime || setup.run.some(({ port }) => port !== null)
    try {
      return await fixedPorts.run(runsAlone ? scratch.projectId : scratch.id, () =>
        this.withCompanionsRunning(scratch, () => capturePagesOf(this.deps, scratch, request)),
      )
    } catch (error) {
      signal.throwIfAborted()
      if (!(error instanceof SpinneyError)) throw error
      this.conclusions.push({ ...unknown(`The pages were not compared. ${error.message}`), incomplete: true })
      return undefined
    }
  }
}
