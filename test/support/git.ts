import { GitProcesses } from '../../src/main/git/processes.ts'
import { Git } from '../../src/main/git/runner.ts'

/** Spinney's Git runner, with the test's own environment and no stranger's checkout. */
export const createGit = () =>
  new Git(
    new GitProcesses(
      async () => process.env as Record<string, string>,
      () => false,
    ),
  )
