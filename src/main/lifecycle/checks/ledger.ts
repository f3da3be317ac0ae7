// The results of checks, each under its subject: the files that were tested and the commands that ran.
import { z } from 'zod'
import { CheckRun } from '../../../shared/methods/evidence.ts'
import { digestOf as digestOfSetup, type Setup } from '../../checkouts/setup/index.ts'
import { digestOf, type FilesState } from '../../platform/git/index.ts'
import { encode, type RecordFormat, type Store } from '../../platform/store/index.ts'
import { abortable, KeyedQueue, newId } from '../../platform/system/index.ts'
import type { CheckResult } from './checks.ts'

const KEPT_RUNS = { ofWorktree: 20, inScratch: 60 }
/** From here on, an exit code says that a signal ended it, as when memory ran out. */
const KILLED = 129

const Run = CheckRun.extend({
  id: z.string(),
  /** It ran in a new checkout, or in one with no ignored file, so nothing but its tree can have made it pass. */
  clean: z.boolean(),
  /** The files that were saved again meanwhile, as they were. */
  rewritten: z.array(z.string()),
})
export type Run = z.infer<typeof Run>

const RUN: RecordFormat<Run> = { what: 'a result of the checks', schema: Run }
const LOGS: RecordFormat<string[]> = { what: 'the output of the checks', schema: z.array(z.string()) }

export interface Subject {
  projectId: string
  tree: string
  key: string
}

/** By name, the files of the other members of a task. A result is about those too, since its checks can read them. */
export type Beside = Record<string, FilesState | string>

export function withBeside(files: FilesState | string, beside: Beside): FilesState {
  const stateOf = (each: FilesState | string): FilesState =>
    typeof each === 'string' ? { tree: each, beyond: {} } : each
  const { tree, beyond } = stateOf(files)
  const others = Object.keys(beside)
    .toSorted()
    .map((name) => [`../${name}`, digestOf(stateOf(beside[name] ?? ''))] as const)
  return { tree, beyond: { ...beyond, ...Object.fromEntries(others) } }
}

/** Stands for the trees of a task's writable members, in any order. */
export const treeOfTask = (trees: string[]): string => digestOf(trees.toSorted())

export function subjectOf(projectId: string, files: FilesState | string, setup: Setup): Subject {
  const { tree, beyond } = typeof files === 'string' ? { tree: files, beyond: {} } : files
  return { projectId, tree, key: digestOf([tree, beyond, digestOfSetup(setup)]) }
}

/** Running out of time, or being killed, says more about the machine than about the files. */
export function isConclusive({ outcome, checks }: Pick<CheckRun, 'outcome' | 'checks'>): boolean {
  if (outcome !== 'failed') return outcome === 'passed'
  return checks.every(({ state, exitCode }) => state !== 'timed-out' && (exitCode ?? 0) < KILLED)
}

export class Ledger {
  private readonly store: Store
  private readonly turns = new KeyedQueue()

  constructor(store: Store) {
    this.store = store
  }

  /** One at a time tests a subject, so that the next finds its result. Call it from within a heavy place. */
  async alone<Result>({ key }: Subject, signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    const [turn, over] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()]
    void this.turns.run(key, () => {
      turn.resolve()
      return over.promise
    })
    try {
      await abortable(turn.promise, signal)
      return await work()
    } finally {
      over.resolve()
    }
  }

  /** The latest word on a subject in one worktree, or with null in scratch checkouts. */
  find({ projectId, key }: Subject, worktreeId: string | null): Run | undefined {
    return this.newest('projectId = ? AND subject = ? AND worktreeId IS ?', projectId, key, worktreeId)[0]
  }

  /** A clean pass counts anywhere in its project, unless a later clean run failed. */
  pass({ projectId, key }: Subject): Run | undefined {
    const latest = this.newest('projectId = ? AND subject = ?', projectId, key).find(
      (run) => run.clean && isConclusive(run),
    )
    return latest?.outcome === 'passed' ? latest : undefined
  }

  latest(worktreeId: string): Run | undefined {
    const sql = 'SELECT record FROM checkRuns WHERE worktreeId = ? ORDER BY rowid DESC LIMIT 1'
    return this.store.records(RUN, sql, worktreeId)[0]
  }

  /** The files that the project's last run saved again. */
  lastRewritten(projectId: string): string[] {
    const sql = `SELECT record FROM checkRuns WHERE projectId = ? AND worktreeId IS NOT NULL ORDER BY rowid DESC LIMIT 1`
    return this.store.records(RUN, sql, projectId)[0]?.rewritten ?? []
  }

  withLogs<Found extends CheckRun & { id: string }>(run: Found): Omit<Found, 'checks'> & CheckResult {
    const logs = this.logsOf(run.id)
    return { ...run, checks: run.checks.map((check, index) => ({ ...check, log: logs[index] ?? '' })) }
  }

  logsOf(runId: string): string[] {
    return this.store.records(LOGS, 'SELECT logs AS record FROM checkRuns WHERE id = ?', runId)[0] ?? []
  }

  /** A void run is about no subject. */
  record(
    { projectId, tree, key }: Subject,
    worktreeId: string | null,
    result: CheckResult & Partial<Pick<Run, 'clean' | 'rewritten' | 'failedBefore'>>,
  ): Run {
    const { store } = this
    const checks = result.checks.map(({ log, ...check }) => check)
    const run = { clean: worktreeId === null, rewritten: [], ...result, checks, tree, id: newId() }
    const logs = result.checks.map(({ log }) => log)
    const subject = result.outcome === 'void' ? '' : key
    store.transaction(() => {
      const values = [run.id, projectId, worktreeId, subject, encode(RUN, run), encode(LOGS, logs)]
      store.run('INSERT INTO checkRuns VALUES (?, ?, ?, ?, ?, ?)', ...values)
      store.run(
        `DELETE FROM checkRuns WHERE id IN (SELECT id FROM checkRuns WHERE projectId = ? AND worktreeId IS ?
           ORDER BY rowid DESC LIMIT -1 OFFSET ?)`,
        projectId,
        worktreeId,
        worktreeId ? KEPT_RUNS.ofWorktree : KEPT_RUNS.inScratch,
      )
    })
    return run
  }

  /** Its setup runs again, which may mend what failed. Those results stay, as out of date. */
  outdateFailures(worktreeId: string): void {
    this.store.run(
      `UPDATE checkRuns SET subject = '' WHERE worktreeId = ? AND json_valid(record) AND record ->> 'outcome' != 'passed'`,
      worktreeId,
    )
  }

  private newest(where: string, ...values: (string | null)[]): Run[] {
    return this.store.records(
      RUN,
      `SELECT record FROM checkRuns WHERE ${where} ORDER BY rowid DESC`,
      ...values,
    )
  }
}
