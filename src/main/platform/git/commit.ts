import { SpinneyError } from '../../../shared/errors.ts'
import { listSome } from '../../../shared/text.ts'
import type { Environment } from '../system/index.ts'
import { changedSinceShown, commitDigest } from './change-digest.ts'
import { changedPaths } from './changed-paths.ts'
import { WITHOUT_CLUTTER } from './clutter.ts'
import { commitFromCopy, type CommitSteps } from './commit-index.ts'
import type { HeldGit } from './held.ts'
import { gitMessage, type Git, type GitResult } from './runner.ts'
import { conflictsIn, hasStaged, readStatus, type StatusEntry } from './status.ts'
import { refuseLaggingSubmodules } from './submodules.ts'
import { refuseUnseenStaging } from './unseen-staging.ts'

function commitFailure(result: GitResult): SpinneyError {
  if (/Please tell me who you are|empty ident|no (name|email) was given/.test(result.stderr)) {
    return new SpinneyError(
      'no-git-identity',
      'Git does not know who you are.',
      'Set user.name and user.email with `git config --global`.',
    )
  }
  if (/\((modified|untracked) content/.test(result.stdout))
    return new SpinneyError(
      'commit-failed',
      'The only changes are inside a submodule, which has commits of its own.',
      'Commit them in the submodule first.',
    )
  return new SpinneyError(
    'commit-failed',
    `The commit was refused:\n${gitMessage(result)}`,
    'Mend what it reports, then try again.',
  )
}

export function refuseConflicts(status: StatusEntry[]): void {
  const conflicted = conflictsIn(status)
  if (conflicted.length === 0) return
  throw new SpinneyError(
    'unresolved-conflicts',
    `Conflicts remain in ${listSome(conflicted)}.`,
    'Resolve and stage them first.',
  )
}

/** Commits as the user, with their hooks. If that fails, the index is as it was. */
export async function runCommit(git: HeldGit, steps: CommitSteps): Promise<string> {
  const result = await commitFromCopy(git, steps)
  if (result.code !== 0) throw commitFailure(result)
  return git.text(git.checkout, ['rev-parse', 'HEAD'])
}

function argsFor(message: string | undefined): string[] {
  return ['commit', '--quiet', '--cleanup=whitespace', message === undefined ? '--no-edit' : '--file=-']
}

interface Choice {
  /** `staged` takes everything when nothing is staged. */
  what: 'staged' | 'all'
  /** The `commitDigest` of what the user saw. */
  shown?: string
}

async function refuseUnlessShown(
  git: HeldGit,
  status: StatusEntry[],
  shown: string,
  env?: Environment,
): Promise<void> {
  if (shown !== (await commitDigest(git, git.checkout, status, env))) throw changedSinceShown()
}

export async function addAll(git: HeldGit, env?: Environment): Promise<void> {
  await git.run(git.checkout, ['add', '--update'], { env, slow: true })
  await git.run(git.checkout, ['add', '--all', '--', WITHOUT_CLUTTER], { env, slow: true })
}

async function stageAll(git: HeldGit, env: Environment): Promise<void> {
  await refuseLaggingSubmodules(git, git.checkout)
  await addAll(git, env)
}

/** Returns the status that it went by. */
async function stageChoice(git: HeldGit, env: Environment, { what, shown }: Choice): Promise<StatusEntry[]> {
  const status = await readStatus(git, git.checkout, env)
  refuseConflicts(status)
  if (shown !== undefined) await refuseUnlessShown(git, status, shown, env)
  if (what === 'staged' && hasStaged(status)) {
    if (shown !== undefined) await refuseUnseenStaging(git, git.checkout, status, env)
    return status
  }
  await stageAll(git, env)
  // An agent may have written while Git read the files.
  if (shown !== undefined) await refuseUnlessShown(git, await readStatus(git, git.checkout), shown)
  return status
}

/** Takes conflicted files too, as they are on disk. */
export function commitFilesOnDisk(git: HeldGit, message: string): Promise<string> {
  return runCommit(git, { stage: (env) => stageAll(git, env), args: argsFor(message), message })
}

/** A hook can stage what the user left out. The commit stands then, but whatever was to follow it must not. */
async function commitChoice(
  git: HeldGit,
  steps: Omit<CommitSteps, 'stage'>,
  choice: Choice,
): Promise<string> {
  let leftOut: string[] = []
  let start = ''
  const stage = async (env: Environment): Promise<void> => {
    const status = await stageChoice(git, env, choice)
    if (status.length === 0 && !steps.args.includes('--amend'))
      throw new SpinneyError('nothing-to-commit', 'There is nothing to commit.', 'Change a file first.')
    if (choice.what === 'all' || !hasStaged(status)) return
    const ticked = new Set(status.filter(({ staged }) => staged !== 'no').map(({ path }) => path))
    leftOut = status.map(({ path }) => path).filter((path) => !ticked.has(path))
    start = await git.text(git.checkout, ['rev-parse', 'HEAD'])
  }
  const commit = await runCommit(git, { ...steps, stage })
  if (leftOut.length === 0) return commit
  const taken = new Set((await changedPaths(git, git.checkout, start, commit)).map(({ path }) => path))
  const added = leftOut.filter((path) => taken.has(path))
  if (added.length === 0) return commit
  throw new SpinneyError(
    'hook-added-files',
    `The commit was made, but a Git hook added ${listSome(added)} to it, which you had left out.`,
    'Nothing else was done. Look at the commit before you go on.',
  )
}

export function commitChanges(git: HeldGit, message: string, choice: Choice): Promise<string> {
  return commitChoice(git, { args: argsFor(message), message }, choice)
}

/** With no message, the commit keeps its own. */
export function amendCommit(git: HeldGit, message: string | undefined, shown?: string): Promise<string> {
  return commitChoice(git, { args: [...argsFor(message), '--amend'], message }, { what: 'staged', shown })
}

/** A commit of a finished tree, as the user and signed if they sign, on no branch yet. */
export async function commitTree(
  git: Git,
  cwd: string,
  tree: string,
  parents: string[],
  message: string,
): Promise<string> {
  const signs =
    (await git.text(cwd, ['config', '--type=bool', '--get', 'commit.gpgSign'], { expect: [1] })) === 'true'
  const args = ['commit-tree', ...(signs ? ['-S'] : []), ...parents.flatMap((parent) => ['-p', parent]), tree]
  const result = await git.run(cwd, args, { input: `${message.trim()}\n`, slow: true, expect: 'any' })
  if (result.code !== 0) throw commitFailure(result)
  return result.stdout.trim()
}
