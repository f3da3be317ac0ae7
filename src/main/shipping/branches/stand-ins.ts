// A branch whose merges hold work cannot be rebased off what it was built on. It merges a stand-in for its base
// instead: a commit with the base's files, which also descends from those commits. Git then takes their changes out
// as in any merge, and the branch's history shows that this has been done.
import { commitTree, isAncestor, type Base, type Git } from '../../platform/git/index.ts'

const SUBJECT = 'Take the base in place of what this branch was built on'

export function standInFor(
  git: Git,
  cwd: string,
  { tip }: Pick<Base, 'tip'>,
  below: string[],
): Promise<string> {
  return commitTree(git, cwd, `${tip}^{tree}`, [...new Set([tip, ...below])], SUBJECT)
}

/** The parents of each, the base first. */
async function standInsAmong(git: Git, cwd: string, revisions: string[]): Promise<string[][]> {
  const log = [
    'log',
    '--merges',
    '--no-show-signature',
    '--format=%P',
    '--fixed-strings',
    `--grep=${SUBJECT}`,
  ]
  const found = await git.text(cwd, [...log, ...revisions, '--'])
  return found
    .split('\n')
    .filter(Boolean)
    .map((parents) => parents.split(' '))
}

/** The base's commit, if this one stands in for it. */
export async function baseBehind(git: Git, cwd: string, commit: string): Promise<string | undefined> {
  return (await standInsAmong(git, cwd, ['--no-walk', commit]))[0]?.[0]
}

/** Those of `below` whose changes no stand-in has taken out of `head` yet. */
export async function notTakenOut(
  git: Git,
  cwd: string,
  below: string[],
  head: string,
  baseTip: string,
): Promise<string[]> {
  if (below.length === 0) return below
  const left = new Set(below)
  for (const [base = '', ...replaced] of await standInsAmong(git, cwd, [head, `^${baseTip}`]))
    for (const commit of left)
      for (const each of replaced)
        if ((await isAncestor(git, cwd, commit, each)) && !(await isAncestor(git, cwd, commit, base)))
          left.delete(commit)
  return [...left]
}
