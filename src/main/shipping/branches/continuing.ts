// Going on commits an operation's files as they are on disk, never as they were once staged.
import { describeConflict, isOpen } from '../../../shared/conflict-kinds.ts'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Paused } from '../../../shared/methods/paused.ts'
import type { PausedOperation } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { oneLine } from '../../../shared/quoting.ts'
import { count } from '../../../shared/text.ts'
import {
  changeDigest,
  readStatus,
  runCommit,
  setIndexEntries,
  stagedChanges,
  withIndexCopy,
  type Git,
  type HeldGit,
  type StatusEntry,
} from '../../platform/git/index.ts'
import type { Environment } from '../../platform/system/index.ts'
import { readConflicts, statsInside } from './conflicts.ts'
import { commitBeingApplied, describeSides } from './paused-sides.ts'
import { pausedOperation, rebaseState } from './paused.ts'
import { removalOf } from './resolving.ts'
import { drive } from './drive.ts'

const MOST_NAMED = 50

export interface Continuation {
  paused: Paused
  /** The paths that are staged from the disk. */
  toStage: string[]
}

export async function planContinuation(
  git: Git,
  worktree: Worktree,
  operation: PausedOperation,
): Promise<Continuation> {
  const { path: checkout } = worktree
  const [status, found, sides] = await Promise.all([
    readStatus(git, checkout),
    readConflicts(git, checkout, operation),
    describeSides(git, worktree, operation),
  ])
  const inConflict = new Set(found.flatMap(({ paths }) => paths))
  // A submodule's folder lags behind the commit that comes in, so only the index speaks for it.
  const isFolder = ({ path }: StatusEntry): boolean => statsInside(checkout, path)?.isDirectory() ?? false
  // A rebase cannot go on past an edited file. Elsewhere such a file may be work from before.
  const belongs = (entry: StatusEntry): boolean =>
    entry.status !== 'untracked' && (inConflict.has(entry.path) || operation === 'rebase')
  const isIncluded = (entry: StatusEntry): boolean =>
    entry.staged !== 'no' || (belongs(entry) && !isFolder(entry))
  const toStage = status
    .filter((entry) => entry.staged !== 'yes' && isIncluded(entry) && !isFolder(entry))
    .map(({ path }) => path)
  // A file that was only taken out of the index is there twice, as deleted and as untracked.
  const tracked = new Set(status.filter((entry) => entry.status !== 'untracked').map(({ path }) => path))
  const others = status
    .filter(
      (entry) => !inConflict.has(entry.path) && !(entry.status === 'untracked' && tracked.has(entry.path)),
    )
    .map((entry) => ({ path: entry.path, status: entry.status, included: isIncluded(entry) }))
  const conflicts = found.map(({ entries, ...conflict }) => conflict)
  const digest = await changeDigest(git, checkout, toStage)
  return { paused: { operation, ...sides, conflicts, others, digest }, toStage }
}

export function refuseOpenConflicts(paused: Paused): void {
  const open = paused.conflicts.filter(isOpen)
  if (open.length === 0) return
  const lines = open.slice(0, MOST_NAMED).map((conflict) => {
    const markers = conflict.state === 'markers' ? ', and still has conflict markers' : ''
    return `${oneLine(conflict.path)}: ${describeConflict(conflict, paused)}${markers}`
  })
  throw new SpinneyError(
    'unresolved-conflicts',
    [`${count(open.length, 'conflict is', 'conflicts are')} still open.`, ...lines].join('\n'),
    `Edit the markers out, or run \`spinney update <wt>\` with \`--mine <file>\` (${paused.mine}), \`--theirs <file>\` (${paused.theirs}) or \`--resolved <file>\` (as it is now). Then continue.`,
  )
}

async function stage(git: HeldGit, paths: string[], env?: Environment): Promise<void> {
  if (paths.length === 0) return
  const input = paths.map((path) => `${path}\0`).join('')
  const args = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin']
  await git.run(git.checkout, args, { env, input, slow: true })
}

/** For a command that needs the real index. If it gets no further than where it was, the staging is taken back. */
async function driveStaged(git: HeldGit, paths: string[], args: string[]): Promise<void> {
  const { checkout } = git
  const readHead = (): Promise<string> => git.text(checkout, ['rev-parse', 'HEAD'])
  const stepsDone = (): string => ['done', 'next'].map((name) => rebaseState(checkout, name)).join()
  const [head, steps, staged] = [await readHead(), stepsDone(), new Set(paths)]
  const before = (await git.fields(checkout, ['ls-files', '-z', '--stage'])).filter((line) =>
    staged.has(line.slice(line.indexOf('\t') + 1)),
  )
  await stage(git, paths)
  await drive(git, args).catch(async (error: unknown) => {
    if (head === (await readHead()) && steps === stepsDone())
      await setIndexEntries(git, checkout, [...paths.map((path) => removalOf(path, head)), ...before])
    throw error
  })
}

function changesNothing(git: HeldGit, toStage: string[]): Promise<boolean> {
  return withIndexCopy(git.checkout, async (env) => {
    await stage(git, toStage, env)
    return (await stagedChanges(git, git.checkout, 'HEAD', env)).length === 0
  })
}

export async function goOn(git: HeldGit, { paused: { operation }, toStage }: Continuation): Promise<void> {
  const { checkout } = git
  if (operation === 'rebase') return driveStaged(git, toStage, ['rebase', '--continue'])
  if (await commitBeingApplied(git, checkout, operation)) {
    // A rebase too leaves out a commit of which nothing remains.
    if (operation !== 'merge' && (await changesNothing(git, toStage))) {
      await stage(git, toStage)
      return drive(git, [operation, '--skip'])
    }
    await runCommit(git, { stage: (env) => stage(git, toStage, env), args: ['commit', '--quiet'] })
  }
  if (await pausedOperation(git, checkout)) await drive(git, [operation, '--continue'])
}
