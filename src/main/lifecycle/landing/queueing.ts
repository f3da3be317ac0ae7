// What is checked, committed and asked before something joins the queue.
import { SpinneyError } from '../../../shared/errors.ts'
import { departuresFrom, isReadOnly, memberName, naming } from '../../../shared/members.ts'
import type { LandingOptions } from '../../../shared/methods/landing.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Setup } from '../../checkouts/setup/index.ts'
import { branchOf, isPresentMember, present, refuseUntrustedFork } from '../../checkouts/worktrees/index.ts'
import { changedSinceShown, isAncestor, readStatus, treeOf, type Base } from '../../platform/git/index.ts'
import { newId } from '../../platform/system/index.ts'
import { refuseDiverged, refuseOperation } from '../../shipping/branches/index.ts'
import { treeOfTask, type TestingDeps } from '../checks/index.ts'
import type { QueuedLanding } from './entries.ts'
import type { AttemptDeps } from './steps.ts'

export interface AddOptions extends LandingOptions {
  /** The caller deals with a failure, so none is sent to the agent by itself. */
  attended?: boolean
  /** The files that the user looked at. */
  tree?: string
  /** Throws to keep these worktrees, at these commits, out of the queue. */
  approve?: (tips: Tip[]) => Promise<void>
}

export interface Tip {
  worktree: Worktree
  tip: string
}

/** If one member has checks, every member's setup runs, and so must be approved. */
export async function setupsForLanding(
  { projects, setups }: TestingDeps,
  members: Worktree[],
): Promise<Setup[]> {
  const read = (load: (project: Project) => Promise<Setup>): Promise<Setup[]> =>
    Promise.all(
      members.map((member) => naming(memberName(member), () => load(projects.get(member.projectId)))),
    )
  const found = await read((project) => setups.load(project))
  return found.some(({ checks }) => checks.length > 0)
    ? read((project) => setups.loadTrusted(project))
    : found
}

function entryFor({ worktree, tip }: Tip, base: Base, checked: boolean, options: AddOptions): QueuedLanding {
  const { squash, message, attended = false } = options
  return {
    ...{
      worktreeId: worktree.id,
      projectId: worktree.projectId,
      branch: worktree.branch ?? '',
      base: base.name,
      tip,
    },
    ...{ state: 'queued', detail: '', output: '', terminalId: null, commit: null, sentBack: false },
    ...{ candidate: null, passed: null, onForge: false, checked, squash, message, attended },
  }
}

const nothingToLand = (message: string): SpinneyError =>
  new SpinneyError('nothing-to-merge', message, 'Commit something there first.')

async function entryAlone(
  deps: AttemptDeps,
  worktree: Worktree,
  options: AddOptions,
): Promise<QueuedLanding> {
  const { git, worktrees, merges, checks, proofs } = deps
  refuseUntrustedFork(worktree)
  const [base, setup] = await Promise.all([worktrees.baseOf(worktree), checks.setupOf(worktree.projectId)])
  refuseDiverged(base)
  const tip = await merges.committedTip(worktree, options)
  if ((await isAncestor(git, worktree.path, tip, base.tip)) && !(await proofs.isMerged(worktree, tip, base)))
    throw nothingToLand(`${worktree.branch} has no commit of its own.`)
  if (options.tree && (await treeOf(git, worktree.path, tip)) !== options.tree) throw changedSinceShown()
  await options.approve?.([{ worktree, tip }])
  return entryFor({ worktree, tip }, base, setup.checks.length > 0, options)
}

interface Standing extends Tip {
  base: Base
  skipped: string | null
}

/** Whatever would refuse a member, before anything is committed in another. */
async function refuseUnfit({ git, worktrees }: AttemptDeps, worktree: Worktree): Promise<void> {
  refuseUntrustedFork(worktree)
  if (isReadOnly(worktree)) return
  if (worktree.preparation.state === 'preparing') present(worktree)
  if (!worktree.missing) await refuseOperation({ worktree, git })
  branchOf(worktree)
  refuseDiverged(await worktrees.baseOf(worktree))
}

async function standingOf(deps: AttemptDeps, worktree: Worktree, options: AddOptions): Promise<Standing> {
  const { git, projects, worktrees, merges, proofs } = deps
  const base = await worktrees.baseOf(worktree)
  const isAsItIs = worktree.missing || isReadOnly(worktree)
  const tip = isAsItIs ? (worktree.head ?? base.tip) : await merges.committedTip(worktree, options)
  const isHeld = await isAncestor(git, projects.get(worktree.projectId).commonDir, tip, base.tip)
  if (isReadOnly(worktree)) {
    const hasChanges = !isHeld || (!worktree.missing && (await readStatus(git, worktree.path)).length > 0)
    const skipped = hasChanges
      ? 'is read-only, so its changes were neither tested nor landed'
      : 'is read-only'
    return { worktree, tip, base, skipped }
  }
  if (!isHeld) return { worktree, tip, base, skipped: null }
  return {
    worktree,
    tip,
    base,
    skipped: (await proofs.isMerged(worktree, tip, base)) ? 'had landed before' : 'has no changes',
  }
}

async function entriesTogether(
  deps: AttemptDeps,
  asked: Worktree,
  options: AddOptions,
): Promise<QueuedLanding[]> {
  const { git, projects, worktrees, merges, proofs } = deps
  const members: Worktree[] = []
  const notes: string[] = []
  for (const member of worktrees.membersOf(asked)) {
    const name = memberName(member)
    if (projects.get(member.projectId).missing)
      notes.push(`${name} was left out, since its repository is missing.`)
    else members.push(await naming(name, () => merges.current(member.id)))
    if (member.missing && !projects.get(member.projectId).missing && !isReadOnly(member))
      notes.push(`The folder of ${name} is missing, so only its commits counted.`)
  }
  projects.present(asked.projectId)
  notes.push(...new Set(members.flatMap(departuresFrom)))
  for (const member of members) await naming(memberName(member), () => refuseUnfit(deps, member))
  const checked = (await setupsForLanding(deps, members)).some(({ checks }) => checks.length > 0)
  const standings: Standing[] = []
  for (const member of members)
    standings.push(await naming(memberName(member), () => standingOf(deps, member, options)))

  if (standings.every(({ skipped }) => skipped)) {
    // One that is merged already is told so by the queue, as a worktree by itself is.
    for (const each of standings)
      if (!isReadOnly(each.worktree) && (await proofs.isMerged(each.worktree, each.tip, each.base)))
        each.skipped = null
    if (standings.every(({ skipped }) => skipped))
      throw nothingToLand('No repository of this task has a commit of its own.')
  }
  if (options.tree) {
    const shown = standings.filter(({ worktree }) => isPresentMember(worktree) && !isReadOnly(worktree))
    const trees = await Promise.all(shown.map(({ worktree, tip }) => treeOf(git, worktree.path, tip)))
    if (treeOfTask(trees) !== options.tree) throw changedSinceShown()
  }
  await options.approve?.(standings.filter(({ skipped }) => !skipped))
  const joint = { id: newId(), size: standings.length, notes }
  return standings.map(({ base, skipped, ...tip }) => ({
    ...entryFor(tip, base, checked, options),
    joint: { ...joint, name: memberName(tip.worktree), skipped },
  }))
}

/** For each landing, its entries. A task that is named by two of its members is queued once. */
export async function entriesFor(
  deps: AttemptDeps,
  worktreeIds: string[],
  options: AddOptions,
): Promise<QueuedLanding[][]> {
  const landings: QueuedLanding[][] = []
  for (const id of worktreeIds) {
    if (landings.flat().some(({ worktreeId }) => worktreeId === id)) continue
    const worktree = await deps.merges.current(id)
    const isJoint = worktree.members !== undefined && !options.only
    landings.push(
      isJoint ? await entriesTogether(deps, worktree, options) : [await entryAlone(deps, worktree, options)],
    )
  }
  return landings
}
