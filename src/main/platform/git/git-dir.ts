import { existsSync, readFileSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'

const OPERATIONS = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisect',
} as const

export type Operation = (typeof OPERATIONS)[keyof typeof OPERATIONS]

/** A checkout's own Git folder, read without starting Git. */
export function gitDirOf(checkout: string): string {
  const dotGit = join(checkout, '.git')
  const stats = statSync(dotGit, { throwIfNoEntry: false })
  if (!stats) return checkout
  return stats.isDirectory()
    ? dotGit
    : resolve(
        checkout,
        readFileSync(dotGit, 'utf8')
          .replace(/^gitdir: /, '')
          .trimEnd(),
      )
}

/** What Git has paused in a checkout, waiting for the user. */
export function operationInProgress(checkout: string): Operation | null {
  const gitDir = gitDirOf(checkout)
  return Object.entries(OPERATIONS).find(([file]) => existsSync(join(gitDir, file)))?.[1] ?? null
}

/** A checkout is detached while its branch is rebased. */
export function isRebasing(checkout: string, branch: string): boolean {
  return ['rebase-merge', 'rebase-apply']
    .map((folder) => join(gitDirOf(checkout), folder, 'head-name'))
    .some((file) => existsSync(file) && readFileSync(file, 'utf8').trim() === `refs/heads/${branch}`)
}
