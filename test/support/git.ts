import { GitProcesses } from '../../src/main/platform/git/processes.ts'
import { Git } from '../../src/main/platform/git/runner.ts'
import { temporaryFolder } from './sandbox.ts'

/** Spinney's Git runner, with the test's own environment and no stranger's checkout. */
export const createGit = () =>
  new Git(
    new GitProcesses(
      temporaryFolder(),
      async () => process.env as Record<string, string>,
      () => false,
    ),
  )
