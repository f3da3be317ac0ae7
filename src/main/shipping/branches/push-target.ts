// Where a branch is pushed: where `git push` would send it, but never onto a base that it was merely started from.
import { SpinneyError } from '../../../shared/errors.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { isLongLived } from '../../../shared/stacks.ts'
import { branchOf } from '../../checkouts/worktrees/index.ts'
import {
  HEADS,
  listRefs,
  listRemotes,
  readRemotes,
  splitRef,
  type Git,
  type Remotes,
} from '../../platform/git/index.ts'

export interface PushTarget {
  /** A remote's name, or a fork's address. */
  remote: string
  branch: string
  /** The ref that holds what the remote had when it was last heard from. */
  tracking: string
  /** It is the branch's upstream under another name, which Git too would refuse to push to. */
  isInDoubt?: boolean
}

export const pullRef = (number: number): string => `refs/spinney/pulls/${number}`

function targetOn(remote: string, branch: string): PushTarget {
  return { remote, branch, tracking: `refs/remotes/${remote}/${branch}` }
}

async function readSettings(git: Git, cwd: string): Promise<Map<string, string>> {
  const pattern = String.raw`^(branch\..*\.(remote|pushremote|merge)|remote\.pushdefault|push\.default)$`
  const entries = await git.fields(cwd, ['config', '-z', '--get-regexp', pattern], { expect: [1] })
  return new Map(entries.map((entry) => entry.split('\n', 2) as [string, string]))
}

type Pushing = Pick<Worktree, 'source' | 'branch' | 'base'>

function targetBy(
  { urls, push }: Remotes,
  settings: Map<string, string>,
  { source, branch, base }: Pushing,
): PushTarget | null {
  if (branch === null) return null
  if (source?.push?.from === branch) {
    const { remote, to } = source.push
    return source.fork ? { remote, branch: to, tracking: pullRef(source.number) } : targetOn(remote, to)
  }
  const tracked = splitRef(settings.get(`branch.${branch}.merge`) ?? '').branch
  const isOwn = tracked === branch || (tracked !== '' && tracked !== base && !isLongLived(tracked))
  const upstream = isOwn ? settings.get(`branch.${branch}.remote`) : undefined
  const chosen = settings.get(`branch.${branch}.pushremote`) ?? settings.get('remote.pushdefault') ?? upstream
  const remote = chosen && chosen !== '.' ? chosen : push
  if (remote === null) return null
  const to = remote === upstream ? tracked : branch
  const isInDoubt = to !== branch && !['upstream', 'tracking'].includes(settings.get('push.default') ?? '')
  const tracking = urls.has(remote) ? targetOn(remote, to).tracking : `refs/spinney/pushed/${branch}`
  return { remote, branch: to, tracking, isInDoubt }
}

/** Reads the settings once, for any number of a repository's worktrees. */
export async function readPushTargets(
  git: Git,
  cwd: string,
): Promise<(worktree: Pushing) => PushTarget | null> {
  const [remotes, settings] = await Promise.all([readRemotes(git, cwd), readSettings(git, cwd)])
  return (worktree) => targetBy(remotes, settings, worktree)
}

export async function findPushTarget(
  git: Git,
  worktree: Pushing & { path: string },
): Promise<PushTarget | null> {
  return (await readPushTargets(git, worktree.path))(worktree)
}

export async function requirePushTarget(git: Git, worktree: Worktree): Promise<PushTarget> {
  branchOf(worktree)
  const target = await findPushTarget(git, worktree)
  if (target) return target
  throw new SpinneyError(
    'no-remote',
    'This repository has no remote.',
    'Add one with `git remote add origin <url>`, or merge locally.',
  )
}

/** So that `git pull` and `git status` work there. An upstream that it has already stays. */
export async function ensureUpstream(
  git: Git,
  commonDir: string,
  branch: string,
  remote: string,
  to: string,
): Promise<void> {
  await git.write(commonDir, async () => {
    const key = `branch.${branch}`
    if (await git.text(commonDir, ['config', '--get', `${key}.merge`], { expect: [1] })) return
    await git.run(commonDir, ['config', '--local', '--', `${key}.remote`, remote])
    await git.run(commonDir, ['config', '--local', '--', `${key}.merge`, HEADS + to])
    const [own] = await listRefs(git, commonDir, [HEADS + branch])
    if (own?.upstream || !(await listRemotes(git, commonDir)).includes(remote)) return
    // A single-branch or bare clone tracks no other branch. Without the star, `git fetch` would fail once it is deleted.
    const refspec = `+${HEADS}${to}*:refs/remotes/${remote}/${to}*`
    await git.run(commonDir, ['config', '--local', '--add', '--', `remote.${remote}.fetch`, refspec])
  })
}
