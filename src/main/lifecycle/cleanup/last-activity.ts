import { statSync } from 'node:fs'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { hasFiles } from '../../checkouts/worktrees/index.ts'
import { gitDirOf, type Git } from '../../platform/git/index.ts'

const MAX_REMEMBERED = 1000
/** Every worktree is asked about whenever an agent's state changes, and few have moved since. */
const remembered = new Map<string, number>()

/** The time of the last entry in the checkout's own reflog. */
export async function lastActivity(git: Git, worktree: Worktree): Promise<number> {
  const { path, head, branch, createdAt } = worktree
  if (!hasFiles(worktree)) return createdAt
  const folderChangedAt = statSync(gitDirOf(path), { throwIfNoEntry: false })?.mtimeMs
  const state = JSON.stringify([path, head, branch, folderChangedAt])
  const known = remembered.get(state)
  if (known !== undefined) return known
  const args = [
    'log',
    '--walk-reflogs',
    '-1',
    '--no-show-signature',
    '--date=unix',
    '--format=%gd',
    'HEAD',
    '--',
  ]
  const seconds = /\{(\d+)\}$/.exec(await git.text(path, args, { expect: [128] }))?.[1]
  const time = seconds ? Number(seconds) * 1000 : createdAt
  if (remembered.size >= MAX_REMEMBERED) remembered.clear()
  remembered.set(state, time)
  return time
}
