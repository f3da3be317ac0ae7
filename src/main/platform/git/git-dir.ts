import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'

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

/** The checkout that a linked worktree's Git folder names; null if it names none. */
export function checkoutOf(gitDir: string): string | null {
  const link = join(gitDir, 'gitdir')
  return existsSync(link) ? dirname(resolve(gitDir, readFileSync(link, 'utf8').trimEnd())) : null
}
