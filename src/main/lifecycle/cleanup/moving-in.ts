// A worktree goes into the trash by two renames, so nothing in it can be left out, and it needs next to no room.
// The first rename is the moment at which it counts as deleted. Every step after that can be repeated.
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { hasCode, SpinneyError } from '../../../shared/errors.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { checkoutOf, deleteBranch, listGitWorktrees } from '../../platform/git/index.ts'
import { saveBelongings } from './belongings.ts'
import type { Entries, Entry } from './entries.ts'
import { keepObjects } from './keep-objects.ts'

type Deps = Foundations & { entries: Entries; worktrees: Worktrees }

const registeredGitDir = (commonDir: string, { moved }: Entry): string =>
  join(commonDir, 'worktrees', moved?.gitName ?? '')

function moveGitDir({ entries }: Deps, entry: Entry): void {
  const { commonDir, gitDir } = entries.placesOf(entry)
  const registered = registeredGitDir(commonDir, entry)
  if (existsSync(gitDir) || checkoutOf(registered) !== entry.worktree.path) return
  mkdirSync(dirname(gitDir), { recursive: true })
  renameSync(registered, gitDir)
}

/** Windows refuses while any program has a file or its current folder there. */
const IN_USE = process.platform === 'win32' ? ['EBUSY', 'EPERM'] : ['EBUSY']

/** To the second place, if the first is on another disk. */
function moveFiles(path: string, place: string, otherPlace?: string): void {
  try {
    renameSync(path, place)
  } catch (error) {
    if (otherPlace && hasCode(error, 'EXDEV')) return moveFiles(path, otherPlace)
    if (!hasCode(error, ...IN_USE)) throw error
    throw new SpinneyError(
      'worktree-in-use',
      `Another program is using ${path}, so nothing was deleted.`,
      'Close any terminal, editor or file manager that has it open, then try again.',
    )
  }
}

export function hasMovedIn({ entries }: Deps, entry: Entry): boolean {
  const { files, gitDir } = entries.placesOf(entry)
  return files !== null || existsSync(gitDir)
}

export async function moveIn(deps: Deps, entry: Entry, alsoKeep: string[]): Promise<void> {
  const { git, store, entries } = deps
  const { commonDir, folder, inHome, beside } = entries.placesOf(entry)
  const { id, path, missing } = entry.worktree
  entries.save(entry, 'removing')
  await keepObjects(git, commonDir, registeredGitDir(commonDir, entry), entry, alsoKeep)
  await git.write(commonDir, async () => {
    // Nothing is awaited from here on, so no edit in the window falls between the copy and the move.
    saveBelongings(store, id, folder)
    if (!missing) moveFiles(path, inHome, beside)
    moveGitDir(deps, entry)
  })
}

/** Returns whether the branch went. */
export async function finishMovingIn(deps: Deps, entry: Entry): Promise<boolean> {
  const { git, entries, worktrees } = deps
  const { commonDir, files } = entries.placesOf(entry)
  const { id, branch } = entry.worktree
  const branchDeleted = await git.write(commonDir, async () => {
    moveGitDir(deps, entry)
    // It names a Git folder that another worktree may get next.
    if (files) rmSync(join(files, '.git'), { force: true })
    if (!branch || !entry.provenTip) return false
    if ((await listGitWorktrees(git, commonDir)).some((checkout) => checkout.branch === branch)) return false
    if (!(await deleteBranch(git, commonDir, branch, entry.provenTip))) return false
    await git.run(commonDir, ['config', '--local', '--remove-section', `branch.${branch}`], { expect: 'any' })
    return true
  })
  worktrees.forget(id)
  entries.save(entry, 'erasing')
  return branchDeleted
}
