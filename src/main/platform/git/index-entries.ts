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

/** Marked `skip-worktree` or `assume-unchanged`. A sparse checkout marks in that way all that it leaves out. */
export async function unwatchedPaths(git: Git, checkout: string): Promise<string[]> {
  const marked = (await git.fields(checkout, ['ls-files', '-z', '-v'])).filter((line) => /^[hSs]/.test(line))
  const isSparse =
    marked.length > 0 &&
    (await git.text(checkout, ['config', '--bool', 'core.sparseCheckout'], { expect: [1] })) === 'true'
  return marked.filter((line) => !isSparse || line.startsWith('h')).map((line) => line.slice(2))
}
