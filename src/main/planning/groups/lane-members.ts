// A lane's other repositories. Their branches take in what they build on by merging, and are never rewritten.
import { isReadOnly, memberName, naming, pathInTask } from '../../../shared/members.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { CheckoutGate, Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { detectBase, HEADS, readBase, readStatus, resolveCommit } from '../../platform/git/index.ts'
import type { AfterUpdate } from '../../shipping/branches/index.ts'
import type { Proofs } from '../../shipping/merge-proof/index.ts'
import type { GroupState, LaneState } from './model.ts'
import { parentsOf } from './scheduler.ts'
import { commitLeftovers, forkPoint, stack } from './stacking.ts'

type Deps = Foundations & {
  projects: Projects
  worktrees: Worktrees
  proofs: Proofs
  gate: CheckoutGate
  afterUpdate: AfterUpdate
}

async function othersOf({ worktrees }: Deps, worktreeId: string): Promise<Worktree[]> {
  const members = await worktrees.presentMembers(worktreeId)
  return members.filter((member) => member.id !== worktreeId && !isReadOnly(member))
}

/** What its parents that have not landed have there. */
function parentsHeads(group: GroupState, lane: LaneState, { projectId }: Worktree): string[] {
  return parentsOf(group, lane).flatMap(({ stage, beside }) =>
    stage === 'landed' ? [] : (beside?.[projectId] ?? []),
  )
}

/** Returns the files with conflicts, by their paths from the lane's own worktree. */
export async function stackOthers(
  deps: Deps,
  group: GroupState,
  lane: LaneState,
  worktreeId: string,
): Promise<string[]> {
  const { worktrees, gate } = deps
  const takesBase = lane.staleBase || parentsOf(group, lane).some(({ stage }) => stage === 'landed')
  const all: string[] = []
  for (const member of await othersOf(deps, worktreeId)) {
    const targets = [
      ...(takesBase ? [(await worktrees.baseOf(member)).tip] : []),
      ...parentsHeads(group, lane, member),
    ]
    const { conflicts } = await gate.change(member.id, (held) => stack(held, [], targets, false))
    if (member.head && conflicts.length === 0)
      await deps.afterUpdate(await worktrees.fresh(member.id), member.head)
    all.push(...conflicts.map((path) => `../${pathInTask(member, path)}`))
  }
  return all
}

/** By project, the commit that each is at afterwards. Undefined for a lane in one repository. */
export async function commitOthers(deps: Deps, worktreeId: string): Promise<LaneState['beside']> {
  const heads: [string, string][] = []
  for (const member of await othersOf(deps, worktreeId))
    heads.push([
      member.projectId,
      await naming(memberName(member), () => deps.gate.change(member.id, commitLeftovers)),
    ])
  return heads.length > 0 ? Object.fromEntries(heads) : undefined
}

/** The own changes of each that has any. */
export async function diffsOfOthers(deps: Deps, group: GroupState, lane: LaneState): Promise<string[]> {
  const { git, worktrees } = deps
  const diffs: string[] = []
  for (const member of await othersOf(deps, lane.worktreeId ?? '')) {
    const head = lane.beside?.[member.projectId]
    if (!head) continue
    const below = [(await worktrees.baseOf(member)).tip, ...parentsHeads(group, lane, member)]
    const range = [await forkPoint(git, member.path, head, below), head]
    const diff = await git.text(member.path, [
      'diff',
      '--no-ext-diff',
      '--no-textconv',
      '--patch-with-stat',
      ...range,
      '--',
    ])
    if (diff) diffs.push(`In the repository ${memberName(member)}, at ${member.path}:\n${diff}`)
  }
  return diffs
}

export async function othersAreAsChecked(deps: Deps, lane: LaneState, worktreeId: string): Promise<boolean> {
  for (const { projectId, head, path } of await othersOf(deps, worktreeId))
    if (head !== lane.beside?.[projectId] || (await readStatus(deps.git, path)).length > 0) return false
  return true
}

export async function othersHaveLanded(
  { git, projects, worktrees, proofs }: Deps,
  lane: LaneState,
): Promise<boolean> {
  for (const [projectId, head] of Object.entries(lane.beside ?? {})) {
    const { commonDir } = projects.present(projectId)
    const member = worktrees.known(projectId).find(({ branch }) => branch === lane.branch)
    const base = await readBase(git, commonDir, member?.base ?? (await detectBase(git, commonDir)))
    const tip = (await resolveCommit(git, commonDir, HEADS + lane.branch)) ?? head
    if ((await proofs.of(projectId, tip, base)).verdict !== 'held') return false
  }
  return true
}
