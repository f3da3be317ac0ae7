import type { Git } from './runner.ts'

export const HEADS = 'refs/heads/'

/** Null if it names no commit. Pass full ref names: a tag can shadow a branch. */
export async function resolveCommit(git: Git, cwd: string, revision: string): Promise<string | null> {
  const args = ['rev-parse', '--quiet', '--verify', '--end-of-options', `${revision}^{commit}`]
  return (await git.text(cwd, args, { expect: [1, 128] })) || null
}

export function treeOf(git: Git, cwd: string, commit: string): Promise<string> {
  return git.text(cwd, ['rev-parse', `${commit}^{tree}`])
}

export async function isAncestor(
  git: Git,
  cwd: string,
  ancestor: string,
  descendant: string,
): Promise<boolean> {
  if (ancestor === descendant) return true
  return (
    (await git.run(cwd, ['merge-base', '--is-ancestor', ancestor, descendant], { expect: [1] })).code === 0
  )
}

export async function mergeBase(git: Git, cwd: string, one: string, other: string): Promise<string | null> {
  if (one === other) return one
  return (await git.text(cwd, ['merge-base', one, other], { expect: [1] })) || null
}

/** How many commits each side has that the other lacks. */
export async function divergence(
  git: Git,
  cwd: string,
  tip: string,
  base: string,
): Promise<{ ahead: number; behind: number }> {
  if (tip === base) return { ahead: 0, behind: 0 }
  const [ahead = 0, behind = 0] = (
    await git.text(cwd, ['rev-list', '--left-right', '--count', `${tip}...${base}`])
  )
    .split('\t')
    .map(Number)
  return { ahead, behind }
}

export interface Ref {
  name: string
  commit: string
  /** The full name of the ref it tracks, or of the one it points to; else empty. */
  upstream: string
  pointsTo: string
}

/** Newest first. */
export async function listRefs(git: Git, cwd: string, patterns: string[]): Promise<Ref[]> {
  const format = '--format=%(refname) %(objectname) %(upstream) %(symref)'
  const listing = await git.text(cwd, ['for-each-ref', '--sort=-committerdate', format, ...patterns])
  return listing
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      const [name = '', commit = '', upstream = '', pointsTo = ''] = line.split(' ')
      return { name, commit, upstream, pointsTo }
    })
}

/** The remote and branch of a `refs/remotes/` name, or the branch of a `refs/heads/` one. */
export function splitRef(name: string): { remote: string | null; branch: string } {
  const [, remote = null, branch = ''] = /^refs\/(?:heads|remotes\/([^/]+))\/(.*)$/s.exec(name) ?? []
  return { remote, branch }
}

export async function listRemotes(git: Git, cwd: string): Promise<string[]> {
  return (await git.text(cwd, ['remote'])).split('\n').filter(Boolean)
}

/** Deletes a branch only if it is still at `commit`. */
export async function deleteBranch(git: Git, cwd: string, branch: string, commit: string): Promise<boolean> {
  const { code } = await git.run(cwd, ['update-ref', '-d', HEADS + branch, commit], { expect: 'any' })
  return code === 0
}
