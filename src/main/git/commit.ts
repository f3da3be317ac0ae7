import { SpinneyError } from '../../shared/errors.ts'
import { listSome } from '../../shared/text.ts'
import { operationInProgress } from './git-dir.ts'
import { gitMessage, type Git, type GitResult } from './runner.ts'
import { readStatus } from './status.ts'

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

/** Commits as the user, with their hooks. `staged` takes everything when nothing is staged. */
export async function commitChanges(
  git: Git,
  cwd: string,
  message: string,
  what: 'staged' | 'all',
): Promise<string> {
  const status = await readStatus(git, cwd)
  const conflicted = status.filter((entry) => entry.status === 'conflicted').map(({ path }) => path)
  if (conflicted.length > 0) {
    throw new SpinneyError(
      'unresolved-conflicts',
      `Conflicts remain in ${listSome(conflicted)}.`,
      'Resolve and stage them first.',
    )
  }
  if (status.length === 0 && operationInProgress(cwd) !== 'merge') {
    throw new SpinneyError('nothing-to-commit', 'There is nothing to commit.', 'Change a file first.')
  }
  if (what === 'all' || status.every(({ staged }) => staged === 'no'))
    await git.run(cwd, ['add', '--all'], { slow: true })
  const result = await git.run(cwd, ['commit', '--quiet', '--cleanup=whitespace', '--file=-'], {
    input: message,
    slow: true,
    expect: 'any',
  })
  if (result.code !== 0) throw commitFailure(result)
  return git.text(cwd, ['rev-parse', 'HEAD'])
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
