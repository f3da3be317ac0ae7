import { SpinneyError } from '../../../shared/errors.ts'
import { listSome } from '../../../shared/text.ts'
import { operationInProgress } from './operation.ts'
import type { HeldGit } from './held.ts'
import { gitMessage, type Git, type GitResult } from './runner.ts'
import { conflictsIn, readStatus, type StatusEntry } from './status.ts'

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
    'Mend what it reports, then commit again.',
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

async function stageForCommit(git: HeldGit, status: StatusEntry[], what: 'staged' | 'all'): Promise<void> {
  refuseConflicts(status)
  if (what === 'all' || status.every(({ staged }) => staged === 'no'))
    await git.run(git.checkout, ['add', '--all'], { slow: true })
}

async function runCommit(git: HeldGit, args: string[], message: string | undefined): Promise<string> {
  const flags = ['--quiet', '--cleanup=whitespace', message === undefined ? '--no-edit' : '--file=-']
  const result = await git.run(git.checkout, [...args, ...flags], {
    input: message,
    slow: true,
    expect: 'any',
  })
  if (result.code !== 0) throw commitFailure(result)
  return git.text(git.checkout, ['rev-parse', 'HEAD'])
}

/** Commits as the user, with their hooks. `staged` takes everything when nothing is staged. */
export async function commitChanges(git: HeldGit, message: string, what: 'staged' | 'all'): Promise<string> {
  const status = await readStatus(git, git.checkout)
  if (status.length === 0 && (await operationInProgress(git, git.checkout)) !== 'merge') {
    throw new SpinneyError('nothing-to-commit', 'There is nothing to commit.', 'Change a file first.')
  }
  await stageForCommit(git, status, what)
  return runCommit(git, ['commit'], message)
}

/** With no message, the commit keeps its own. */
export async function amendCommit(git: HeldGit, message: string | undefined): Promise<string> {
  await stageForCommit(git, await readStatus(git, git.checkout), 'staged')
  return runCommit(git, ['commit', '--amend'], message)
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
