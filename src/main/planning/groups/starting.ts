// All that can be checked is checked before a group exists.
import { resolve } from 'node:path'
import type { z } from 'zod'
import { messageOf, SpinneyError } from '../../../shared/errors.ts'
import { naming } from '../../../shared/members.ts'
import type { AgentChoice } from '../../../shared/methods/programs.ts'
import type { groupMethods, PlannedTask, RoleName } from '../../../shared/methods/groups.ts'
import { refuseAlikeNames } from '../../checkouts/bundles/index.ts'
import type { Setups } from '../../checkouts/setup/index.ts'
import { clashingBranch, suggestBranch, titleFrom } from '../../checkouts/worktrees/index.ts'
import { detectBase, readBase } from '../../platform/git/index.ts'
import { newId } from '../../platform/system/index.ts'
import type { Forges } from '../../shipping/forge/index.ts'
import type { Threads } from '../threads/index.ts'
import type { GroupSpec, GroupState, LaneSpec } from './model.ts'
import { addTasks, freeBranch, takenBranches, toLanes, type PlanDeps } from './plans.ts'
import type { Roles } from './roles.ts'
import { readTaskFile } from './task-file.ts'

export type StartDeps = PlanDeps & { setups: Setups; threads: Threads; roles: Roles; forges: Forges }
type Request<Name extends keyof typeof groupMethods> = z.output<(typeof groupMethods)[Name]['input']>
type Basics = Pick<GroupSpec, 'projectId' | 'kind' | 'goal' | 'base' | 'choice'> & Partial<GroupSpec>

/** With a project, it must also be able to work in a lane there. */
async function requireAgent({ programs }: StartDeps, choice: AgentChoice, projectId?: string): Promise<void> {
  if (await programs.resolve({ ...choice, projectId }, { inLane: projectId !== undefined })) return
  throw new SpinneyError(
    'agent-not-installed',
    'This takes an agent.',
    'Install one, or register a command with `spinney agent add`.',
  )
}

async function requireRoles(
  deps: StartDeps,
  projectId: string,
  choice: AgentChoice,
  roles: RoleName[],
): Promise<void> {
  await requireAgent(deps, choice)
  for (const role of roles)
    await requireAgent(deps, deps.roles.choiceFor({ projectId, choice }, role), projectId)
}

async function baseFor(
  { git, projects }: StartDeps,
  projectId: string,
  asked: string | null | undefined,
): Promise<string> {
  const { commonDir } = projects.get(projectId)
  return asked ? (await readBase(git, commonDir, asked)).name : detectBase(git, commonDir)
}

/** With `planned` its lanes are fixed at once. */
function create(
  deps: StartDeps,
  basics: Basics,
  planned: (PlannedTask & Pick<LaneSpec, 'branch' | 'choice'>)[] = [],
): GroupState {
  const { store, threads, journal } = deps
  return store.transaction(() => {
    const thread = threads.create(basics.projectId, titleFrom(basics.goal))
    const usual = {
      auto: false,
      planOnly: false,
      max: null,
      budget: null,
      opensPullRequests: false,
      folder: null,
      deskBranch: '',
      warnings: [],
      maxMends: 3,
      debugAt: 2,
    }
    const group = journal.create({ ...usual, ...basics, id: newId(), threadId: thread.id })
    if (planned.length === 0) return group
    const lanes = toLanes(addTasks(deps, thread, planned), (_task, index) => planned[index]?.branch ?? '')
    return journal.record(group.id, {
      type: 'approved',
      lanes: lanes.map((lane, index) => ({ ...lane, choice: planned[index]?.choice ?? null })),
    })
  })
}

export async function startGoal(
  deps: StartDeps,
  request: Request<'groups.orchestrate'>,
): Promise<GroupState> {
  const {
    projectId,
    goal,
    auto,
    planOnly,
    base: asked,
    with: others,
    max = null,
    budget = null,
    ...choice
  } = request
  const projects = [projectId, ...(others ?? [])].map((id) => deps.projects.present(id))
  refuseAlikeNames(projects)
  for (const project of projects)
    await naming(others?.length ? project.name : '', () => deps.setups.loadTrusted(project))
  await requireRoles(deps, projectId, choice, ['plan', 'implement', 'check'])
  const base = await baseFor(deps, projectId, asked)
  const deskBranch = freeBranch(`plan ${goal}`, await takenBranches(deps, projectId, others))
  return create(deps, {
    projectId,
    with: others,
    kind: 'goal',
    goal,
    base,
    choice,
    auto,
    planOnly,
    max,
    budget,
    deskBranch,
  })
}

export async function startFile(deps: StartDeps, request: Request<'groups.parallel'>): Promise<GroupState> {
  const { projects, worktrees, setups, forges, journal, programs } = deps
  const { projectId, file, max = null, budget = null, ...choice } = request
  const project = projects.get(projectId)
  const {
    tasks,
    base_branch: asked,
    worktree_dir: folder,
    warnings,
    faultAt,
  } = await readTaskFile(project.path, file)
  const base = await baseFor(deps, projectId, asked).catch((error: unknown) => {
    throw asked ? faultAt(['base_branch'], `there is no branch ${asked}`) : error
  })
  for (const [index, { agent }] of tasks.entries())
    await programs.choose(agent ?? undefined).catch((error: unknown) => {
      throw faultAt(['tasks', index, 'agent'], messageOf(error).replace(/\.$/, ''))
    })
  // Where every task names its agent, the first of them also plans and checks.
  if (!choice.agent && !(await programs.resolve({}))) choice.agent = tasks[0]?.agent ?? undefined
  await requireRoles(deps, projectId, choice, ['plan', 'implement', 'check'])
  for (const { agent } of tasks)
    if (agent)
      await requireAgent(deps, deps.roles.choiceFor({ projectId, choice }, 'implement', { agent }), projectId)
  const opensPullRequests = Boolean((await forges.of(projectId))?.forge)
  const [checkouts, taken] = await Promise.all([worktrees.list(projectId), takenBranches(deps, projectId)])
  await setups.loadTrusted(project)

  const inUse = [
    ...checkouts.map(({ branch }) => branch),
    ...journal
      .all()
      .flatMap((group) => (group.projectId === projectId ? group.lanes.map(({ branch }) => branch) : [])),
  ]
  for (const [index, { branch }] of tasks.entries()) {
    const at = ['tasks', index, 'branch']
    const clash = clashingBranch(branch, taken)
    if (branch === base) throw faultAt(at, `${branch} is the base`)
    if (clash) throw faultAt(at, `Git cannot keep a branch ${branch} beside ${clash}`)
    if (inUse.includes(branch))
      throw faultAt(
        at,
        `${branch} belongs to a worktree or to another group; resume that group, or clean it up`,
      )
  }
  const planned = tasks.map(({ id, branch, prd, depends_on: dependsOn, agent }) => ({
    id,
    branch,
    dependsOn,
    title: titleFrom(prd.replace(/^#+\s*/, '')) || id,
    detail: prd,
    research: '',
    agent: agent ?? undefined,
    choice: agent ? { agent } : null,
  }))
  const place = { folder: folder ? resolve(project.path, folder) : null, opensPullRequests }
  return create(
    deps,
    { projectId, kind: 'file', goal: file, base, choice, max, budget, warnings, ...place },
    planned,
  )
}

export async function startVariations(deps: StartDeps, request: Request<'groups.vary'>): Promise<GroupState> {
  const { projectId, task, agents, budget = null } = request
  await deps.setups.loadTrusted(deps.projects.get(projectId))
  for (const choice of agents) await requireAgent(deps, choice, projectId)
  const choices = await Promise.all(
    agents.map(async (choice) => (await deps.programs.resolve(choice)) ?? choice),
  )
  const base = await baseFor(deps, projectId, request.base)
  const taken = await takenBranches(deps, projectId)
  const stem = suggestBranch(task, []).split('-').slice(0, 3).join(' ')
  const planned = choices.map((choice, index) => ({
    id: String(index + 1),
    title: titleFrom(`${index + 1}. ${task}`),
    detail: task,
    dependsOn: [],
    research: '',
    choice,
    branch: freeBranch(`${stem} ${choice.agent}`, taken),
  }))
  return create(
    deps,
    { projectId, kind: 'variations', goal: task, base, budget, choice: choices[0] ?? {} },
    planned,
  )
}
