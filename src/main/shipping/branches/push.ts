// A push names both ends in full, so no setting can send it to another branch.
import { SpinneyError } from '../../../shared/errors.ts'
import type { Pushed } from '../../../shared/methods/merge.ts'
import type { BranchState } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { branchOf } from '../../checkouts/worktrees/index.ts'
import {
  divergence,
  FETCH,
  fetchFailure,
  gitMessage,
  HEADS,
  OVER_NETWORK,
  resolveCommit,
  type Git,
  type GitResult,
} from '../../platform/git/index.ts'
import { mayReplace } from './others-work.ts'
import { ensureUpstream, findPushTarget, type PushTarget } from './push-target.ts'

/** Long enough for a pre-push hook that runs the tests. */
const TIME_LIMIT_MS = 15 * 60_000

export async function remoteState(
  git: Git,
  worktree: Worktree,
  head: string,
): Promise<BranchState['remote']> {
  const target = await findPushTarget(git, worktree)
  if (!target) return null
  const pushed = await resolveCommit(git, worktree.path, target.tracking)
  if (!pushed) return { state: 'unpublished', ahead: 0, behind: 0 }
  const counts = await divergence(git, worktree.path, head, pushed)
  if (counts.behind === 0) return { state: counts.ahead > 0 ? 'ahead' : 'current', ...counts }
  if (counts.ahead === 0) return { state: 'behind', ...counts }
  return {
    state: (await mayReplace(git, worktree, branchOf(worktree), pushed)) ? 'rewritten' : 'diverged',
    ...counts,
  }
}

/** An address may hold a password. */
const withoutPasswords = (text: string): string => text.replace(/\/\/[^/@\s]+@/g, '//')

async function overNetwork(git: Git, cwd: string, args: string[], signal: AbortSignal): Promise<GitResult> {
  const limit = AbortSignal.timeout(TIME_LIMIT_MS)
  return git
    .run(cwd, args, { slow: true, expect: 'any', signal: AbortSignal.any([signal, limit]) })
    .catch((error: unknown) => {
      signal.throwIfAborted()
      if (!limit.aborted) throw error
      throw new SpinneyError(
        'remote-unreachable',
        'The remote did not answer in time.',
        'Check the connection, then try again.',
      )
    })
}

export async function fetchRef(
  git: Git,
  cwd: string,
  remote: string,
  from: string,
  to: string,
  signal: AbortSignal,
): Promise<string> {
  const result = await git.run(cwd, [...FETCH, '--', remote, `+${from}:${to}`], { ...OVER_NETWORK, signal })
  if (result.code === 0) return git.text(cwd, ['rev-parse', to])
  if (from.startsWith(HEADS) && result.stderr.includes("couldn't find remote ref"))
    throw new SpinneyError(
      'remote-unreachable',
      withoutPasswords(`${remote} has no branch ${from.slice(HEADS.length)}.`),
      'It was deleted there, or never pushed, so there is nothing to take in.',
    )
  throw new SpinneyError(
    'remote-unreachable',
    withoutPasswords(`Could not fetch ${from} from ${remote}: ${fetchFailure(result)}`),
    'Check the connection and your Git credentials, then try again.',
  )
}

export interface PushJob {
  commonDir: string
  worktree: Worktree
  /** The local branch. */
  branch: string
  target: PushTarget
  signal: AbortSignal
  /** Throws unless the branch's own earlier commits may be replaced. */
  allowForce?: () => Promise<void>
}

export async function push(
  git: Git,
  { commonDir, worktree, branch, target, signal, allowForce }: PushJob,
): Promise<Pushed> {
  const cwd = worktree.path
  const [remote, destination] = [withoutPasswords(target.remote), HEADS + target.branch]
  if (target.isInDoubt)
    throw new SpinneyError(
      'upstream-differs',
      `${branch} tracks ${target.branch} on ${remote}, which has another name, so nothing was pushed.`,
      'To push there, run `git config push.default upstream`. To push it under its own name, run `git branch --unset-upstream` in it.',
    )
  const commit = await git.text(cwd, ['rev-parse', HEADS + branch])
  const attempt = (...flags: string[]): Promise<GitResult> =>
    overNetwork(
      git,
      cwd,
      [
        'push',
        '--porcelain',
        '--no-follow-tags',
        ...flags,
        '--',
        target.remote,
        `${HEADS}${branch}:${destination}`,
      ],
      signal,
    )
  let result = await attempt()
  if (/\[rejected\]/.test(result.stdout)) {
    const theirs = await fetchRef(git, cwd, target.remote, destination, target.tracking, signal)
    if (branch === worktree.base || !(await mayReplace(git, worktree, branch, theirs)))
      throw new SpinneyError(
        'push-rejected',
        `${target.branch} on ${remote} has commits that are not here.`,
        'Take them in first: Pull in the Git card, or `spinney update <wt> --remote`.',
      )
    if (!allowForce)
      throw new SpinneyError(
        'force-needed',
        `${branch} was rewritten since it was pushed.`,
        'Force the push (`spinney push <wt> --force`). It replaces only commits that this branch once had.',
      )
    await allowForce()
    result = await attempt(`--force-with-lease=${destination}:${theirs}`)
  }
  if (result.code !== 0) {
    const reason = /^!.*\t(.*)$/m.exec(result.stdout)?.[1] ?? ''
    throw new SpinneyError(
      'push-failed',
      withoutPasswords(`The push to ${remote} failed:\n${gitMessage(result)}\n${reason}`).trim(),
      'Check the connection, your Git credentials and what a hook reports, then push again.',
    )
  }
  // Git does this by itself only for a remote with a refspec.
  await git.run(cwd, ['update-ref', target.tracking, commit], { expect: 'any' })
  // A fork's address may hold a password, and its branch is followed through its pull request.
  if (!worktree.source?.fork) await ensureUpstream(git, commonDir, branch, target.remote, target.branch)
  return { branch: target.branch, remote, commit }
}
