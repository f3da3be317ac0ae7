export { Checks, failureLog, type CheckResult } from './checks.ts'
export { runInScratch, withPrepared, type ScratchTest, type TestingDeps } from './in-scratch.ts'
export { isConclusive, Ledger, subjectOf, type Run, type Subject } from './ledger.ts'
