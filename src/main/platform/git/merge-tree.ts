import { SpinneyError } from '../../../shared/errors.ts'
import { decodeNames, type Environment } from '../system/index.ts'
import { gitMessage, type Git } from './runner.ts'
import { privateCommit } from './snapshot.ts'

export interface MergedTree {
  /** With conflict markers, if there are conflicts. */
  tree: string
  clean: boolean
  conflicts: string[]
}

/** A real three-way merge of two commits that touches no index, file or ref. */
export async function mergeTrees(
  git: Git,
  cwd: string,
  ours: string,
  theirs: string,
  env?: Environment,
): Promise<MergedTree> {
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs]
  const result = await git.run(cwd, args, { env, expect: [1] })
  const [tree = '', ...conflicts] = decodeNames(result.bytes).split('\0').filter(Boolean)
  if (!tree)
    throw new SpinneyError(
      'git-failed',
      `git merge-tree failed: ${gitMessage(result)}`,
      'Run `git fsck` in the repository.',
    )
  // Git moves a file that meets a folder aside, to a name with its commit's id.
  const paths = conflicts.map((path) => path.replace(/~[0-9a-f]{40,64}$/, ''))
  return { tree, clean: result.code === 0, conflicts: [...new Set(paths)] }
}

/** Merges two trees over a merge base of the caller's choice. Git 2.38 has no flag for it, so parents say it. */
export async function mergeOver(
  git: Git,
  cwd: string,
  base: string,
  trees: [string, string],
  env?: Environment,
): Promise<MergedTree> {
  const [ours = '', theirs = ''] = await Promise.all(
    trees.map((tree) => privateCommit(git, cwd, tree, [base], env)),
  )
  return mergeTrees(git, cwd, ours, theirs, env)
}
