import { testThePromise } from './promise.ts'

testThePromise('reftable', process.env.VITEST_REFTABLE_GIT!)
