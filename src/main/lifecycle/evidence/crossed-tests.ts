// The two experiments of a deep check. Each says something only where a control has passed in the same checkout.
import type { DeepCheck } from '../../../shared/methods/evidence.ts'
import { listSome } from '../../../shared/text.ts'
import type { DiffFindings } from '../../shipping/flags/index.ts'
import { failureLog, isConclusive, type CheckResult } from '../checks/index.ts'

export interface Conclusion extends Pick<DeepCheck, 'flags' | 'notes'> {
  oldTestsLog?: string
  /** Something outside the code kept it from an answer, so it is worth another try. */
  incomplete?: boolean
}

/** The checks' result for a tree. */
export type Tester = (tree: string, what: string) => Promise<CheckResult>

export const unknown = (text: string, log = ''): Conclusion => ({
  flags: [],
  notes: [{ text, tone: 'unknown', log }],
})

const inconclusive = (what: string, result: CheckResult): Conclusion => ({
  ...unknown(`${what} could not be tried. ${result.summary}`, failureLog(result)),
  incomplete: true,
})

/** Null if the base passes. */
export async function tryBase(test: Tester, tree: string, base: string): Promise<Conclusion | null> {
  const result = await test(tree, `Running the checks on ${base}`)
  if (result.outcome === 'passed') return null
  if (!isConclusive(result)) return inconclusive('The base', result)
  return unknown(
    `The checks fail on ${base} too, so its tests and this branch’s cannot be compared.`,
    failureLog(result),
  )
}

/** Null if the branch passes away from its worktree too. */
export async function tryBranch(test: Tester, tree: string): Promise<Conclusion | null> {
  const result = await test(tree, 'Running the checks in a new checkout')
  if (result.outcome === 'passed') return null
  if (!isConclusive(result)) return inconclusive('A new checkout of the branch', result)
  return unknown('The checks fail in a new checkout of these files.', failureLog(result))
}

export async function tryNewTests(
  test: Tester,
  baseWithNewTests: string,
  { newTests, changesCode }: DiffFindings,
): Promise<Conclusion> {
  const result = await test(baseWithNewTests, 'Trying the new tests without the change')
  if (!isConclusive(result)) return inconclusive('The new tests', result)
  if (result.outcome !== 'passed') {
    const text = 'With the new tests and without the change, the checks fail, as they should.'
    return { flags: [], notes: [{ text, tone: 'good', log: failureLog(result) }] }
  }
  const names = listSome(newTests, 3)
  const detail = changesCode
    ? `The tests in ${names} pass without the change too, so they do not show that it works.`
    : `Only tests have changed, and those in ${names} pass on the code as it was.`
  return { flags: [{ kind: 'new-tests-pass-without-change', files: newTests, detail }], notes: [] }
}

export async function tryOldTests(
  test: Tester,
  branchWithOldTests: string,
  { changedOldTests }: DiffFindings,
): Promise<Conclusion> {
  const result = await test(branchWithOldTests, 'Trying the old tests on the change')
  if (!isConclusive(result)) return inconclusive('The old tests', result)
  if (result.outcome === 'passed')
    return { flags: [], notes: [{ text: 'The old tests pass with the change.', tone: 'good', log: '' }] }
  const detail = `As the base has them, the tests in ${listSome(changedOldTests, 3)} fail with this change.`
  return {
    flags: [{ kind: 'old-tests-fail', files: changedOldTests, detail }],
    notes: [],
    oldTestsLog: failureLog(result),
  }
}
