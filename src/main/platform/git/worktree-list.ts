import { resolve } from 'node:path'
import { splitRef } from './refs.ts'
import type { Git } from './runner.ts'

export interface GitWorktree {
  path: string
  head: string | null
  branch: string | null
  bare: boolean
  locked: boolean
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
      return {
        path: resolve(value('worktree') ?? ''),
        head: /[^0]/.test(head) ? head : null,
        branch: splitRef(value('branch') ?? '').branch || null,
        bare: value('bare') !== undefined,
        locked: value('locked') !== undefined,
      }
    })
}
