// A branch goes only when it is proven held, and only from the very commit that was proven.
import type { Project } from '../../../shared/methods/projects.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import {
  findBranch,
  gitMessage,
  HEADS,
  listRemotes,
  type Fetcher,
  type Git,
} from '../../platform/git/index.ts'
import type { Proofs } from '../../shipping/merge-proof/index.ts'

export type BranchDeps = Pick<Foundations, 'git'> & { proofs: Proofs; worktrees: Worktrees; fetcher: Fetcher }

const PUSH_LIMIT_MS = 60_000

export interface BranchPlan {
  provenTip: string | null
  remote: { name: string; commit: string } | null
  notes: string[]
}

/** Resolves with why a fetch failed, if one did. */
export async function fetchRemotes(
  { git, fetcher }: Pick<BranchDeps, 'git' | 'fetcher'>,
  project: Project,
  worktrees: Worktree[],
): Promise<string | undefined> {
  const branches = [...new Set(worktrees.flatMap(({ base, branch }) => [base, branch ?? base]))]
  const usual = (await listRemotes(git, project.commonDir)).filter(
    (remote, _index, all) => all.length === 1 || ['origin', 'upstream'].includes(remote),
  )
  return (await Promise.all(usual.map((remote) => fetcher.fetch(project, remote, branches)))).find(
    (failure) => failure !== null,
  )
}

export async function planBranches(
  deps: BranchDeps,
  project: Project,
  worktree: Worktree,
  remoteToo: boolean,
): Promise<BranchPlan> {
  const { git, proofs, worktrees } = deps
  const { branch, head } = worktree
  const plan: BranchPlan = { provenTip: null, remote: null, notes: [] }
  if (branch === null || head === null) return plan

  let proof = await proofs.of(project.id, head, await worktrees.baseOf(worktree))
  // It may have been merged on the remote since the last fetch.
  const unreachable =
    remoteToo || proof.verdict !== 'held' ? await fetchRemotes(deps, project, [worktree]) : undefined
  const base = await worktrees.baseOf(worktree)
  if (proof.verdict !== 'held') proof = await proofs.of(project.id, head, base)
  if (proof.verdict === 'held') plan.provenTip = head
  else plan.notes.push(`The branch ${branch} stays. ${proof.reason}.`)

  const { remote } = await findBranch(git, project.commonDir, branch)
  if (!remoteToo || !remote) return plan
  const stays = `${remote.name}/${branch} stays.`
  if (unreachable) plan.notes.push(`${stays} The remote could not be reached: ${unreachable}`)
  else if (!base.remote) plan.notes.push(`${stays} ${base.name} is not on the remote.`)
  else {
    // What landed here and is not pushed yet proves nothing about the remote.
    const remoteBase = {
      ...base,
      name: `${base.remote.name}/${base.name}`,
      tip: base.remote.commit,
      diverged: false,
    }
    const remoteProof = await proofs.of(project.id, remote.commit, remoteBase)
    if (remoteProof.verdict === 'held') plan.remote = remote
    else plan.notes.push(`${stays} ${remoteProof.reason}.`)
  }
  return plan
}

/** Resolves with why it failed, or null. */
export async function deleteRemoteBranch(
  { git }: BranchDeps,
  project: Project,
  branch: string,
  { name, commit }: { name: string; commit: string },
): Promise<string | null> {
  const args = [
    'push',
    '--quiet',
    '--no-verify',
    `--force-with-lease=${HEADS}${branch}:${commit}`,
    '--',
    name,
    `:${HEADS}${branch}`,
  ]
  const result = await git
    .run(project.path, args, { slow: true, expect: 'any', signal: AbortSignal.timeout(PUSH_LIMIT_MS) })
    .catch(() => null)
  if (result?.code === 0) return null
  return `${name}/${branch} stays. ${result ? gitMessage(result) : 'The remote did not answer.'}`
}

/** Its upstream and the like, which go with the branch. */
export async function branchConfig(
  git: Git,
  { commonDir }: Project,
  branch: string,
): Promise<[string, string][]> {
  const pairs = await git.fields(commonDir, ['config', '--local', '-z', '--get-regexp', '^branch\\.'], {
    expect: [1],
  })
  return pairs
    .map((pair): [string, string] => [pair.split('\n', 1)[0] ?? '', pair.slice(pair.indexOf('\n') + 1)])
    .filter(([key]) => key.slice('branch.'.length, key.lastIndexOf('.')) === branch)
}
