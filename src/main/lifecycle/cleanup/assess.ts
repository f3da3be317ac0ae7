import { SpinneyError } from '../../../shared/errors.ts'
import type { Assessment } from '../../../shared/methods/cleanup.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { detectBase, type Base } from '../../platform/git/index.ts'
import type { ReadSettings } from '../../platform/settings/index.ts'
import { isAtWork, type Agents } from '../../running/agents/index.ts'
import type { Proofs } from '../../shipping/merge-proof/index.ts'
import { lastActivity } from './last-activity.ts'

export type AssessDeps = Pick<Foundations, 'git'> & {
  worktrees: Worktrees
  agents: Agents
  proofs: Proofs
  settings: ReadSettings
}

const DAY_MS = 24 * 60 * 60 * 1000

/** Why a worktree cannot be deleted, even by force. */
export function refusalFor(
  { agents, worktrees }: AssessDeps,
  worktree: Worktree,
  defaultBase: string,
  askingAgent?: string,
): SpinneyError | null {
  const { id, projectId, branch, isMain, locked, preparation } = worktree
  if (isMain)
    return new SpinneyError(
      'main-checkout',
      'This is the main checkout.',
      'Only its worktrees can be deleted.',
    )
  if (locked)
    return new SpinneyError('worktree-locked', 'It is locked.', 'Run `git worktree unlock` on it first.')
  if (preparation.state === 'preparing')
    return new SpinneyError('not-ready', 'It is being prepared.', 'Cancel that, or wait for it.')
  const dependant = worktrees.known(projectId).find((other) => other.id !== id && other.base === branch)
  if (branch === defaultBase || dependant) {
    const user = branch === defaultBase ? 'this project' : dependant?.title
    return new SpinneyError(
      'base-branch',
      `${branch} is the base of ${user}.`,
      'Delete what builds on it first.',
    )
  }
  const working = agents.list({ worktreeId: id }).find((agent) => agent.id !== askingAgent && isAtWork(agent))
  return working
    ? new SpinneyError('agent-working', 'Agent is working.', `Wait for ${working.label}, or close its card.`)
    : null
}

export async function assess(deps: AssessDeps, project: Project): Promise<Assessment[]> {
  const { git, worktrees, proofs, settings } = deps
  const all = project.missing ? [] : (await worktrees.list(project.id)).filter(({ isMain }) => !isMain)
  if (all.length === 0) return []
  const defaultBase = await detectBase(git, project.commonDir)
  const bases = new Map<string, Promise<Base>>()

  return Promise.all(
    all.map(async (worktree): Promise<Assessment> => {
      const reading = bases.get(worktree.base) ?? worktrees.baseOf(worktree)
      bases.set(worktree.base, reading)
      const base = await reading
      const proof = worktree.head === null ? null : await proofs.of(project.id, worktree.head, base)
      const merged = worktree.head !== null && (await proofs.isMerged(worktree, worktree.head, base))
      const refusal = refusalFor(deps, worktree, defaultBase)?.message ?? null
      const activity = await lastActivity(git, worktree)
      const quietDays = (Date.now() - activity) / DAY_MS
      const unmerged =
        proof?.verdict === 'held' && quietDays >= 1
          ? 'no-commits'
          : quietDays >= settings().idleDays
            ? 'idle'
            : null
      const reason = refusal ? null : merged ? 'merged' : unmerged
      return {
        worktreeId: worktree.id,
        reason,
        refusal,
        proof: worktree.branch === null ? null : proof,
        lastActivity: activity,
      }
    }),
  )
}
