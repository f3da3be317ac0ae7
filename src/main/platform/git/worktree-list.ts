import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { gitDirOf } from './git-dir.ts'
import { branchUnderRebase } from './rebase-state.ts'
import { splitRef } from './refs.ts'
import type { Git } from './runner.ts'

export interface GitWorktree {
  path: string
  head: string | null
  branch: string | null
  /** A checkout is detached while its branch is rebased. */
  rebasing?: string
  bare: boolean
  locked: boolean
}

function rebasedIn(checkout: string): string | undefined {
  return existsSync(join(checkout, '.git')) ? branchUnderRebase(gitDirOf(checkout))?.branch : undefined
}

/** The main checkout, or the bare repository, comes first. */
export async function listGitWorktrees(git: Git, cwd: string): Promise<GitWorktree[]> {
  const listing = (await git.run(cwd, ['worktree', 'list', '--porcelain', '-z'])).stdout
  return listing
    .split('\0\0')
    .filter(Boolean)
    .map((record) => {
      const fields = record.split('\0')
      const value = (name: string): string | undefined =>
        fields.find((field) => field === name || field.startsWith(`${name} `))?.slice(name.length + 1)
      const head = value('HEAD') ?? ''
      const path = resolve(value('worktree') ?? '')
      return {
        path,
        head: /[^0]/.test(head) ? head : null,
        branch: splitRef(value('branch') ?? '').branch || null,
        rebasing: value('detached') === undefined ? undefined : rebasedIn(path),
        bare: value('bare') !== undefined,
        locked: value('locked') !== undefined,
      }
    })
}
