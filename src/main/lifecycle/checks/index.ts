export { Checks, failureLog, type CheckResult } from './checks.ts'
export { runInScratch, treesOf, withPrepared, type ScratchTest, type TestingDeps } from './in-scratch.ts'
export {
  isConclusive,
  Ledger,
  subjectOf,
  treeOfTask,
  withBeside,
  type Beside,
  type Run,
  type Subject,
} from './ledger.ts'
