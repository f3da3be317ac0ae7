// What is offered once something has landed.
import { hasCode, messageOf, SpinneyError } from '../../../shared/errors.ts'
import { isOver } from '../../../shared/kinds.ts'
import type { CatchUp } from '../../../shared/methods/landing.ts'
import type { Pushed } from '../../../shared/methods/merge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import { hasFiles, type Watcher, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import {
  divergence,
  findBranch,
  isAncestor,
  mergeOver,
  mergeTrees,
  readBase,
  type Base,
} from '../../platform/git/index.ts'
import { isAtWork, type Agents } from '../../running/agents/index.ts'
import { findPushTarget, push, type Footings, type Updates } from '../../shipping/branches/index.ts'
import type { Proofs } from '../../shipping/merge-proof/index.ts'
import { findEntry } from './entries.ts'

export type AfterwardsDeps = Foundations & {
  projects: Projects
  worktrees: Worktrees
  watcher: Watcher
  proofs: Proofs
  agents: Agents
  footings: Footings
  updates: Updates
}

/** Those that have landed, or are about to, are left alone. */
async function worktreesBehind(
  { git, store, worktrees, proofs }: AfterwardsDeps,
  projectId: string,
  base: Base,
): Promise<Worktree[]> {
  const isBehind = async (worktree: Worktree): Promise<boolean> => {
    const { id, isMain, branch, head, path } = worktree
    const entry = findEntry(store, id)
    if (
      isMain ||
      !branch ||
      !head ||
      worktree.base !== base.name ||
      !hasFiles(worktree) ||
      (entry && !isOver(entry))
    )
      return false
    return !(await isAncestor(git, path, base.tip, head)) && !(await proofs.isMerged(worktree, head, base))
  }
  const all = await worktrees.list(projectId)
  const behind = await Promise.all(all.map(isBehind))
  return all.filter((_worktree, index) => behind[index])
}

export async function offers(
  deps: AfterwardsDeps,
  projectId: string,
  name: string,
): Promise<{ behind: number; unpushed: number }> {
  const { git, projects } = deps
  const { commonDir } = projects.get(projectId)
  const [base, { local, remote }] = await Promise.all([
    readBase(git, commonDir, name),
    findBranch(git, commonDir, name),
  ])
  return {
    behind: (await worktreesBehind(deps, projectId, base)).length,
    unpushed: local && remote ? (await divergence(git, commonDir, local, remote.commit)).ahead : 0,
  }
}

export async function updateOthers(
  deps: AfterwardsDeps,
  projectId: string,
  name: string,
): Promise<CatchUp[]> {
  const { git, store, projects, agents, footings, updates } = deps
  const base = await readBase(git, projects.get(projectId).commonDir, name)
  const catchUp = async (worktree: Worktree): Promise<string | null> => {
    const { id: worktreeId, path, head } = worktree
    if (agents.list({ worktreeId }).some(isAtWork)) return 'Its agent is working.'
    const landing = findEntry(store, worktreeId)
    // A new tip would hide the failure, with nothing mended.
    if (landing?.state === 'checks-failed' && landing.tip === head) return 'Its checks failed.'
    const start = head && (await footings.startOf(worktree, head, base))
    const merged = start
      ? await mergeOver(git, path, start, ['HEAD^{tree}', `${base.tip}^{tree}`])
      : await mergeTrees(git, path, 'HEAD', base.tip)
    if (!merged.clean) return `It conflicts with ${name}.`
    await updates.mergeBase(worktreeId, base)
    return null
  }
  const results: CatchUp[] = []
  for (const worktree of await worktreesBehind(deps, projectId, base)) {
    const skipped = await catchUp(worktree).catch((error: unknown) =>
      hasCode(error, 'uncommitted-changes') ? 'It has uncommitted changes.' : messageOf(error),
    )
    results.push({ branch: worktree.branch ?? '', skipped })
  }
  return results
}

export async function pushBase(
  { git, projects, worktrees, watcher }: AfterwardsDeps,
  projectId: string,
  name: string,
  signal: AbortSignal,
): Promise<Pushed> {
  const { commonDir } = projects.get(projectId)
  const [[main], base] = await Promise.all([worktrees.list(projectId), readBase(git, commonDir, name)])
  const target = main && (await findPushTarget(git, { path: main.path, branch: base.name, base: base.name }))
  if (!main || !target)
    throw new SpinneyError(
      'no-remote',
      'This repository has no remote.',
      'Add one with `git remote add origin <url>`.',
    )
  const job = {
    worktree: { ...main, base: base.name },
    branch: base.name,
    commonDir,
    target,
    signal,
  }
  return push(git, job).finally(() => watcher.touch(main))
}
