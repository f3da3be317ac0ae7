// After a rebase or an amend, the remote still has the branch's old commits, and others may have added to them. Only
// what they added may come in, and it must have come in before a forced push.
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { findBranch, HEADS, pastTips, type Git } from '../../platform/git/index.ts'
import { holdsWork } from './own-commits.ts'

export interface OthersWork {
  /** Those that the branch lacks, oldest first. */
  commits: string[]
  /** A merge of theirs that holds a resolution or an edit. */
  merge: string | null
}

/** Writes into each copy which commit it stands for. */
export const PICK = ['cherry-pick', '-x', '--keep-redundant-commits']
const PICKED = /(?<=^\(cherry picked from commit )\w+(?=\)$)/gm

const lines = (text: string): string[] => text.split('\n').filter(Boolean)

/** Null unless the branch has dropped commits that `pushed` still has. */
export async function othersWork(
  git: Git,
  { path, base }: Worktree,
  branch: string,
  pushed: string,
): Promise<OthersWork | null> {
  const own = HEADS + branch
  async function pushedBeyond(tips: string[]): Promise<string[]> {
    const log = ['log', '--reverse', '--topo-order', '--no-show-signature', '--format=%H %T %P', '--stdin']
    const input = [pushed, ...tips.map((tip) => `^${tip}`), ''].join('\n')
    return lines(await git.text(path, log, { input }))
  }
  const past = [own, ...(await pastTips(git, path, branch))]
  const [notHere, neverHere] = await Promise.all([pushedBeyond([own]), pushedBeyond(past)])
  if (neverHere.length === 0) return { commits: [], merge: null }
  if (neverHere.length === notHere.length) return null

  // They may have merged the base in, whose commits are safe there.
  const { local, remote } = base === branch ? {} : await findBranch(git, path, base)
  const added = await pushedBeyond([...past, local ?? own, remote?.commit ?? own])
  const messages = await git.text(path, [
    'log',
    '--no-show-signature',
    '--format=%B',
    own,
    `^${pushed}`,
    '--',
  ])
  const picked = new Set(messages.match(PICKED))
  const work: OthersWork = { commits: [], merge: null }
  for (const [commit = '', tree = '', ...parents] of added.map((line) => line.trim().split(' '))) {
    if (picked.has(commit)) continue
    if (parents.length < 2) work.commits.push(commit)
    else if (await holdsWork(git, path, tree, parents)) work.merge = commit
  }
  return work
}

/** Whether replacing `pushed` with the branch loses nobody else's work. */
export async function mayReplace(
  git: Git,
  worktree: Worktree,
  branch: string,
  pushed: string,
): Promise<boolean> {
  const work = await othersWork(git, worktree, branch, pushed)
  return work?.commits.length === 0 && work.merge === null
}
