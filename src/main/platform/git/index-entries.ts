import type { Git, GitOptions } from './runner.ts'

export const GITLINK = '160000'

export interface IndexEntry {
  /** Lower case: assume-unchanged. `S`: skip-worktree. `M`: one side of a conflict. */
  tag: string
  mode: string
  object: string
  path: string
}

export async function readIndex(git: Git, checkout: string, options?: GitOptions): Promise<IndexEntry[]> {
  return (await git.fields(checkout, ['ls-files', '-z', '-v', '--stage'], options)).map((field) => {
    const [, tag = '', mode = '', object = '', path = ''] = /^(\S) (\d+) (\w+) \d\t(.*)$/s.exec(field) ?? []
    return { tag, mode, object, path }
  })
}
