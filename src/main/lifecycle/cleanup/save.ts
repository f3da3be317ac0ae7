// Saves what makes a worktree restorable, and changes nothing in it. Files are copied byte for byte, and never go
// into Git objects. The worktree's own Git folder is copied too: it holds the index and any paused rebase.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { HEADS, privateCommit, type Git } from '../../platform/git/index.ts'
import { folderJob } from '../../platform/system/index.ts'
import type { Inspection } from './inspect.ts'
import { trashFolder, trashRef, type TrashRow } from './trash-rows.ts'

/** What ties a Git folder to its place; a restored worktree gets new ones. */
const NOT_SAVED = ['gitdir', 'commondir', 'locked']
const PARENTS_AT_ONCE = 200

/** Found from the repository's side, so that it works when the checkout is gone. */
function findGitDir(commonDir: string, checkout: string): string {
  const folder = join(commonDir, 'worktrees')
  const found = readdirSync(folder)
    .map((name) => join(folder, name))
    .find(
      (gitDir) =>
        existsSync(join(gitDir, 'gitdir')) &&
        dirname(resolve(gitDir, readFileSync(join(gitDir, 'gitdir'), 'utf8').trimEnd())) === checkout,
    )
  if (found) return found
  throw new SpinneyError(
    'worktree-not-found',
    `Git has no record of ${checkout}.`,
    'Run `git worktree repair` there.',
  )
}

/** Every object that the reflog, a paused rebase, its autostash or a bisection names. */
function objectsNamedIn(path: string): string[] {
  if (statSync(path).isDirectory())
    return readdirSync(path).flatMap((name) => objectsNamedIn(join(path, name)))
  return readFileSync(path, 'latin1').match(/\b[0-9a-f]{40}(?:[0-9a-f]{24})?\b/g) ?? []
}

/** A tree that holds what is staged. `write-tree` would refuse an index with conflicts. */
async function stagedTree(git: Git, commonDir: string, gitDir: string, head: string | null): Promise<string> {
  const env = { GIT_INDEX_FILE: join(gitDir, 'index') }
  const committed = new Set(
    head ? await git.fields(commonDir, ['ls-tree', '-r', '-z', '--full-tree', '--object-only', head]) : [],
  )
  const staged = (await git.fields(commonDir, ['ls-files', '-z', '--stage'], { env })).map((field) =>
    field.split(' '),
  )
  const blobs = new Set(
    staged.flatMap(([mode, object = '']) => (mode === '160000' || committed.has(object) ? [] : [object])),
  )
  // With `--batch` a blank line is an empty tree; empty input would leave standard input open.
  const input = `${[...blobs].map((blob) => `100644 blob ${blob}\t${blob}\n`).join('')}\n`
  return git.text(commonDir, ['mktree', '--batch', '--missing'], { input })
}

async function commitsAmong(git: Git, commonDir: string, objects: string[]): Promise<string[]> {
  if (objects.length === 0) return []
  const input = `${[...new Set(objects)].join('\n')}\n`
  const types = await git.text(commonDir, ['cat-file', '--batch-check=%(objectname) %(objecttype)'], {
    input,
  })
  return types.split('\n').flatMap((line) => (line.endsWith(' commit') ? line.split(' ', 1) : []))
}

export async function saveToTrash(
  { git, home }: Pick<Foundations, 'git' | 'home'>,
  commonDir: string,
  row: TrashRow,
  inspection: Inspection,
  alsoKeep: string[],
): Promise<void> {
  const { path, branch, head } = row.worktree
  const folder = trashFolder(home, row.id)
  const gitDir = findGitDir(commonDir, path)
  const names = readdirSync(gitDir).filter(
    (name) =>
      !NOT_SAVED.includes(name) && !name.endsWith('.lock') && (name !== 'modules' || row.keepsSubmodules),
  )

  const reflog =
    branch && head ? await git.text(commonDir, ['rev-list', '--walk-reflogs', HEADS + branch, '--']) : ''
  const named = names
    .filter((name) => !/index|^modules$/.test(name))
    .flatMap((name) => objectsNamedIn(join(gitDir, name)))
  const commits = await commitsAmong(
    git,
    commonDir,
    [head ?? '', ...reflog.split('\n'), ...named, ...alsoKeep].filter(Boolean),
  )
  const tree = await stagedTree(git, commonDir, gitDir, head)
  let keeper = await privateCommit(git, commonDir, tree, commits.splice(0, PARENTS_AT_ONCE))
  while (commits.length > 0)
    keeper = await privateCommit(git, commonDir, tree, [keeper, ...commits.splice(0, PARENTS_AT_ONCE)])
  await git.write(commonDir, () => git.run(commonDir, ['update-ref', trashRef(row.id), keeper]))

  await folderJob('copyPaths', gitDir, join(folder, 'git'), names)
  if (inspection.files.length > 0) await folderJob('copyPaths', path, join(folder, 'files'), inspection.files)
  if (inspection.ignored.length > 0)
    await folderJob('copyPaths', path, join(folder, 'ignored'), inspection.ignored)
}
