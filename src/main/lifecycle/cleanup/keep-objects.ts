// Once a worktree's Git folder has moved to the trash, `git gc` no longer looks there. One private ref then holds
// every commit and staged file that the folder names.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import { checkoutOf, GITLINK, HEADS, privateCommit, readIndex, type Git } from '../../platform/git/index.ts'
import { trashRef, type Entry } from './entries.ts'

const PARENTS_AT_ONCE = 200
const OWN_REFS = ['refs/worktree', 'refs/bisect', 'refs/rewritten']
const PSEUDO_REFS =
  'HEAD ORIG_HEAD CHERRY_PICK_HEAD REVERT_HEAD REBASE_HEAD BISECT_HEAD MERGE_AUTOSTASH'.split(' ')
/** Git has no command that lists what these name. They are files however the repository stores its refs. */
const STATE_FILES = ['rebase-merge', 'rebase-apply', 'sequencer', 'MERGE_HEAD', 'FETCH_HEAD', 'BISECT_LOG']

/** Found from the repository's side, so that it works when the checkout is gone. */
export function findGitName(commonDir: string, checkout: string): string {
  const folder = join(commonDir, 'worktrees')
  const found = readdirSync(folder).find((name) => checkoutOf(join(folder, name)) === checkout)
  if (found) return found
  throw new SpinneyError(
    'worktree-not-found',
    `Git has no record of ${checkout}.`,
    'Run `git worktree repair` there.',
  )
}

function objectsNamedIn(path: string): string[] {
  if (!existsSync(path)) return []
  if (statSync(path).isDirectory())
    return readdirSync(path).flatMap((name) => objectsNamedIn(join(path, name)))
  return readFileSync(path, 'latin1').match(/\b[0-9a-f]{40}(?:[0-9a-f]{24})?\b/g) ?? []
}

/** A tree that holds what is staged. `write-tree` would refuse an index with conflicts. */
async function stagedTree(git: Git, commonDir: string, gitDir: string, head: string | null): Promise<string> {
  const [inHead, index] = await Promise.all([
    head ? git.fields(commonDir, ['ls-tree', '-r', '-z', '--full-tree', '--object-only', head]) : [],
    readIndex(git, commonDir, { env: { GIT_INDEX_FILE: join(gitDir, 'index') } }),
  ])
  const committed = new Set(inHead)
  const blobs = new Set(
    index.flatMap(({ mode, object }) => (mode === GITLINK || committed.has(object) ? [] : [object])),
  )
  // With `--batch` a blank line is an empty tree.
  const input = `${[...blobs].map((blob) => `100644 blob ${blob}\t${blob}\n`).join('')}\n`
  return git.text(commonDir, ['mktree', '--batch', '--missing'], { input })
}

async function commitsOf(
  git: Git,
  commonDir: string,
  gitDir: string,
  { worktree }: Entry,
  more: string[],
): Promise<string[]> {
  const env = { GIT_DIR: gitDir }
  const logs = worktree.head ? ['HEAD', ...(worktree.branch ? [HEADS + worktree.branch] : [])] : []
  const listings = await Promise.all([
    ...logs.map((ref) => git.text(commonDir, ['rev-list', '--walk-reflogs', ref, '--'], { env })),
    git.text(commonDir, ['for-each-ref', '--format=%(objectname)', ...OWN_REFS], { env }),
  ])
  const names = [
    ...PSEUDO_REFS,
    ...listings.flatMap((listing) => listing.split('\n')),
    ...STATE_FILES.flatMap((name) => objectsNamedIn(join(gitDir, name))),
    ...more,
  ]
  const input = `${[...new Set(names.filter(Boolean))].join('\n')}\n`
  const types = await git.text(commonDir, ['cat-file', '--batch-check=%(objectname) %(objecttype)'], {
    input,
    env,
  })
  return types.split('\n').flatMap((line) => (line.endsWith(' commit') ? line.split(' ', 1) : []))
}

export async function keepObjects(
  git: Git,
  commonDir: string,
  gitDir: string,
  entry: Entry,
  alsoKeep: string[],
): Promise<void> {
  const [commits, tree] = await Promise.all([
    commitsOf(git, commonDir, gitDir, entry, alsoKeep),
    stagedTree(git, commonDir, gitDir, entry.worktree.head),
  ])
  let keeper = await privateCommit(git, commonDir, tree, commits.splice(0, PARENTS_AT_ONCE))
  while (commits.length > 0)
    keeper = await privateCommit(git, commonDir, tree, [keeper, ...commits.splice(0, PARENTS_AT_ONCE)])
  await git.write(commonDir, () => git.run(commonDir, ['update-ref', trashRef(entry.id), keeper]))
}
