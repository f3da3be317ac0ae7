import { SpinneyError } from '../../../shared/errors.ts'
import { HEADS, isAncestor, listRefs, mergeBase, splitRef, type Ref } from './refs.ts'
import type { Git } from './runner.ts'

const USUAL_BASES = ['main', 'master', 'trunk', 'develop']

export interface BranchTips {
  local: string | null
  remote: { name: string; commit: string } | null
}

export interface Base extends BranchTips {
  name: string
  /** Whichever of the local branch and its remote contains the other; the local one if they diverged. */
  tip: string
  diverged: boolean
}

async function refsNamed(git: Git, cwd: string, branch: string): Promise<Ref[]> {
  const found = await listRefs(git, cwd, [HEADS + branch, `refs/remotes/*/${branch}`])
  return found.filter(({ name, pointsTo }) => splitRef(name).branch === branch && !pointsTo)
}

/** A branch here and on its remote: the one it tracks, else `origin`, else any. */
export async function findBranch(git: Git, cwd: string, branch: string): Promise<BranchTips> {
  return tipsAmong(await refsNamed(git, cwd, branch))
}

function tipsAmong(refs: Ref[]): BranchTips {
  const local = refs.find(({ name }) => name.startsWith(HEADS))
  const remotes = refs.filter((ref) => ref !== local)
  const remote =
    remotes.find(({ name }) => name === local?.upstream) ??
    remotes.find(({ name }) => splitRef(name).remote === 'origin') ??
    remotes[0]
  return {
    local: local?.commit ?? null,
    remote: remote ? { name: splitRef(remote.name).remote ?? '', commit: remote.commit } : null,
  }
}

/** Where `origin` is a fork that trails `upstream`, the base is upstream's. */
async function findBase(git: Git, cwd: string, name: string): Promise<BranchTips> {
  const refs = await refsNamed(git, cwd, name)
  const { local, remote } = tipsAmong(refs)
  const upstream = refs.find((ref) => splitRef(ref.name).remote === 'upstream')
  if (!upstream || !remote || !(await isAncestor(git, cwd, remote.commit, upstream.commit)))
    return { local, remote }
  return { local, remote: { name: 'upstream', commit: upstream.commit } }
}

export async function readBase(git: Git, cwd: string, name: string): Promise<Base> {
  const { local, remote } = await findBase(git, cwd, name)
  const either = local ?? remote?.commit
  if (!either) {
    throw new SpinneyError(
      'base-not-found',
      `There is no branch ${name} to use as the base.`,
      'Name a branch that exists, here or on the remote.',
    )
  }
  if (!local || !remote) return { name, local, remote, tip: either, diverged: false }
  const common = await mergeBase(git, cwd, local, remote.commit)
  const tip = common === local ? remote.commit : local
  return { name, local, remote, tip, diverged: common !== local && common !== remote.commit }
}

/** The remote's default branch if that is known and still there, else a usual name, else the current branch. */
export async function detectBase(git: Git, cwd: string): Promise<string> {
  const [refs, head] = await Promise.all([
    listRefs(git, cwd, [HEADS, 'refs/remotes/']),
    git.text(cwd, ['symbolic-ref', '--quiet', 'HEAD'], { expect: [1] }),
  ])
  const branches = refs.filter(({ pointsTo }) => !pointsTo).map(({ name }) => splitRef(name).branch)
  const remoteDefault = refs.find(({ name }) => name === 'refs/remotes/origin/HEAD')?.pointsTo ?? ''
  const current = splitRef(head).branch
  const candidates = [
    splitRef(remoteDefault).branch,
    USUAL_BASES.includes(current) ? current : '',
    ...USUAL_BASES,
    current,
  ]
  const base = candidates.find((name) => branches.includes(name)) ?? branches[0]
  if (base) return base
  throw new SpinneyError(
    'no-commits',
    `The repository at ${cwd} has no commit yet.`,
    'Make a first commit, then try again.',
  )
}
