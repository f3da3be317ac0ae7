import { SpinneyError } from '../../../shared/errors.ts'
import { aboutMember } from '../../../shared/members.ts'
import type { Assessment, Proof } from '../../../shared/methods/cleanup.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { detectBase, type Base } from '../../platform/git/index.ts'
import type { ReadSettings } from '../../platform/settings/index.ts'
import { isAtWork, type Agents } from '../../running/agents/index.ts'
import type { Proofs } from '../../shipping/merge-proof/index.ts'
import { lastActivity } from './last-activity.ts'

export type AssessDeps = Pick<Foundations, 'git'> & {
  projects: Projects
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

interface Facts {
  proof: Proof | null
  merged: boolean
  refusal: string | null
  lastActivity: number
}

const OUT_OF_REACH: Facts = {
  proof: { verdict: 'unknown', reason: 'Its repository is missing' },
  merged: false,
  refusal: null,
  lastActivity: 0,
}

/** A task looks done only if every member does. */
function factsOfTask(parts: { member: Worktree; facts: Facts }[]): Facts {
  const unheld = parts.filter(({ facts }) => facts.proof?.verdict !== 'held')
  const shown = unheld.length > 0 ? unheld : [parts.find(({ facts }) => facts.merged) ?? parts[0]]
  const refused = parts.find(({ facts }) => facts.refusal)
  const proofs = shown.flatMap((part) =>
    part?.facts.proof
      ? { ...part.facts.proof, reason: aboutMember(part.member, part.facts.proof.reason) }
      : [],
  )
  return {
    proof: proofs[0] ? { ...proofs[0], reason: proofs.map(({ reason }) => reason).join('; ') } : null,
    merged: unheld.length === 0 && parts.some(({ facts }) => facts.merged),
    refusal: refused?.facts.refusal ?? null,
    lastActivity: Math.max(...parts.map(({ facts }) => facts.lastActivity)),
  }
}

export async function assess(deps: AssessDeps, project: Project): Promise<Assessment[]> {
  const { git, projects, worktrees, proofs, settings } = deps
  const all = project.missing ? [] : (await worktrees.list(project.id)).filter(({ isMain }) => !isMain)
  const defaultBases = new Map<string, Promise<string>>()
  const bases = new Map<string, Promise<Base>>()

  async function factsOf(worktree: Worktree): Promise<Facts> {
    const { projectId, head } = worktree
    const key = `${projectId} ${worktree.base}`
    const reading = bases.get(key) ?? worktrees.baseOf(worktree)
    const defaultBase = defaultBases.get(projectId) ?? detectBase(git, projects.get(projectId).commonDir)
    bases.set(key, reading)
    defaultBases.set(projectId, defaultBase)
    const [base, usual] = await Promise.all([reading, defaultBase])
    return {
      proof: head === null ? null : await proofs.of(projectId, head, base),
      merged: head !== null && (await proofs.isMerged(worktree, head, base)),
      refusal: refusalFor(deps, worktree, usual)?.message ?? null,
      lastActivity: await lastActivity(git, worktree),
    }
  }

  async function wholeFactsOf(worktree: Worktree): Promise<Facts> {
    if (!worktree.members) return factsOf(worktree)
    const parts = worktrees.membersOf(worktree).map(async (member) => ({
      member,
      facts: projects.get(member.projectId).missing
        ? OUT_OF_REACH
        : await factsOf(await worktrees.fresh(member.id)),
    }))
    return factsOfTask(await Promise.all(parts))
  }

  return Promise.all(
    all.map(async (worktree): Promise<Assessment> => {
      const { proof, merged, refusal, lastActivity: activity } = await wholeFactsOf(worktree)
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
