import { SpinneyError } from '../../../shared/errors.ts'
import { listSome } from '../../../shared/text.ts'
import type { Environment } from '../system/index.ts'
import { changedSinceShown, commitDigest } from './change-digest.ts'
import { commitFromCopy, type CommitSteps } from './commit-index.ts'
import type { HeldGit } from './held.ts'
import { gitMessage, type Git, type GitResult } from './runner.ts'
import { conflictsIn, hasStaged, readStatus, type StatusEntry } from './status.ts'
import { refuseLaggingSubmodules } from './submodules.ts'

function commitFailure(result: GitResult): SpinneyError {
  if (/Please tell me who you are|empty ident|no (name|email) was given/.test(result.stderr)) {
    return new SpinneyError(
      'no-git-identity',
      'Git does not know who you are.',
      'Set user.name and user.email with `git config --global`.',
    )
  }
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

async function stageAll(git: HeldGit, env: Environment): Promise<void> {
  await refuseLaggingSubmodules(git, git.checkout)
  await git.run(git.checkout, ['add', '--all'], { env, slow: true })
}

/** Returns the status that it went by. */
async function stageChoice(git: HeldGit, env: Environment, { what, shown }: Choice): Promise<StatusEntry[]> {
  const status = await readStatus(git, git.checkout, env)
  refuseConflicts(status)
  if (shown !== undefined) await refuseUnlessShown(git, status, shown, env)
  if (what === 'staged' && hasStaged(status)) return status
  await stageAll(git, env)
  // An agent may have written while Git read the files.
  if (shown !== undefined) await refuseUnlessShown(git, await readStatus(git, git.checkout), shown)
  return status
}

/** Takes conflicted files too, as they are on disk. */
export function commitFilesOnDisk(git: HeldGit, message: string): Promise<string> {
  return runCommit(git, { stage: (env) => stageAll(git, env), args: argsFor(message), message })
}

export function commitChanges(git: HeldGit, message: string, choice: Choice): Promise<string> {
  const stage = async (env: Environment): Promise<void> => {
    if ((await stageChoice(git, env, choice)).length === 0)
      throw new SpinneyError('nothing-to-commit', 'There is nothing to commit.', 'Change a file first.')
  }
  return runCommit(git, { stage, args: argsFor(message), message })
}

/** With no message, the commit keeps its own. */
export function amendCommit(git: HeldGit, message: string | undefined, shown?: string): Promise<string> {
  const stage = (env: Environment): Promise<unknown> => stageChoice(git, env, { what: 'staged', shown })
  return runCommit(git, { stage, args: [...argsFor(message), '--amend'], message })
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
