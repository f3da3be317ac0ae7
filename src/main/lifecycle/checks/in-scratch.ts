// What a landing and a deep check share: a prepared checkout of one commit, and a run of the checks there.
import { hasCode, toFailure } from '../../../shared/errors.ts'
import { memberName } from '../../../shared/members.ts'
import type { Preparation, Worktree } from '../../../shared/methods/worktrees.ts'
import type { Setup } from '../../checkouts/setup/index.ts'
import { treeOf } from '../../platform/git/index.ts'
import type { HeavyPlace } from '../../platform/heavy/index.ts'
import { inScratch, type ScratchDeps, type ScratchPart } from '../creation/index.ts'
import type { CheckResult, Checks } from './checks.ts'
import type { Ledger, Subject } from './ledger.ts'

export type TestingDeps = ScratchDeps & { checks: Checks; ledger: Ledger }

export interface ScratchTest {
  /** The worktree whose work is tested. */
  source: Worktree
  /** The other members of its task. */
  beside?: ScratchPart[]
  purpose: 'landing' | 'deep'
  setup: Setup
  place: HeavyPlace
  signal: AbortSignal
  limitMs: number
  onTerminal: (terminalId: string | null) => void
}

export interface SetupFailure {
  /** One sentence. */
  summary: string
  output: string
  ranOutOfTime: boolean
}

/** The time limit holds for the preparation, and then for each run of the checks. */
export async function withPrepared<Result>(
  deps: TestingDeps,
  test: ScratchTest,
  commit: string,
  work: (scratch: Worktree) => Promise<Result>,
): Promise<{ done: Result } | { unprepared: SetupFailure }> {
  const limit = AbortSignal.timeout(test.limitMs)
  const job = {
    ...test,
    commit,
    onProgress: ({ terminalId }: Preparation) => test.onTerminal(terminalId),
    signal: AbortSignal.any([test.signal, limit]),
  }
  let isPrepared = false
  try {
    const done = await inScratch(deps, job, (scratch) => {
      isPrepared = true
      return work(scratch)
    })
    return { done }
  } catch (error) {
    test.signal.throwIfAborted()
    if (isPrepared) throw error
    if (limit.aborted)
      return { unprepared: { summary: 'The setup ran out of time.', output: '', ranOutOfTime: true } }
    if (!hasCode(error, 'setup-failed')) throw error
    const output = toFailure(error).message
    const member = test.source.members?.find(({ name }) => output.startsWith(`${name}: `))
    const summary = member ? `The setup of ${member.name} failed.` : 'The setup failed.'
    return { unprepared: { summary, output, ranOutOfTime: false } }
  }
}

/** Runs the checks on what a scratch checkout holds, and writes the result down. */
export async function runInScratch(
  { checks, ledger }: TestingDeps,
  test: ScratchTest,
  scratch: Worktree,
  subject: Subject,
): Promise<CheckResult> {
  const found = await checks.run(scratch, test)
  // The scratch checkout is gone by the time anyone reads this.
  const logged = found.checks.map((check) => ({
    ...check,
    log: check.log.replaceAll(scratch.folder ?? scratch.path, () => test.source.folder ?? test.source.path),
  }))
  const result = { ...found, checks: logged }
  ledger.record(subject, null, result)
  return result
}

/** By member's name. */
export async function treesOf(
  { git, projects }: TestingDeps,
  parts: ScratchPart[],
): Promise<Record<string, string>> {
  const trees: Record<string, string> = {}
  for (const { source, commit } of parts)
    trees[memberName(source)] = await treeOf(git, projects.get(source.projectId).commonDir, commit)
  return trees
}
