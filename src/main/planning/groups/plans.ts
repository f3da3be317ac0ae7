// A plan lives in its thread, where the user can edit it. It becomes lanes only when it is approved.
import { SpinneyError } from '../../../shared/errors.ts'
import { MAX_LANES, type PlannedTask } from '../../../shared/methods/groups.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Thread } from '../../../shared/methods/threads.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import { suggestBranch, type Worktrees } from '../../checkouts/worktrees/index.ts'
import { branchNames } from '../../lifecycle/creation/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { HEADS, listRefs } from '../../platform/git/index.ts'
import type { Programs } from '../../running/agents/index.ts'
import type { StoredTask, Tasks } from '../threads/index.ts'
import type { Journal } from './journal.ts'
import type { GroupState, LaneSpec } from './model.ts'

export type PlanDeps = Foundations & {
  tasks: Tasks
  projects: Projects
  worktrees: Worktrees
  programs: Programs
  journal: Journal
}

/** Adds a graph that is known to be sound. */
export function addTasks(
  { tasks }: PlanDeps,
  thread: Thread,
  planned: PlannedTask[],
  others: Project[] = [],
): StoredTask[] {
  const repositoriesOf = (names: string[] | undefined): StoredTask['repositories'] =>
    names &&
    others.filter(({ name }) => names.includes(name)).map(({ id, name }) => ({ projectId: id, name }))
  const added = planned.map(({ id: key, title, detail, agent = null, research, repositories }) =>
    tasks.add(thread, { key, title, detail, agent, research, repositories: repositoriesOf(repositories) }),
  )
  const idsOf = (keys: string[] = []): string[] =>
    added.filter(({ key }) => keys.includes(key ?? '')).map(({ id }) => id)
  return added.map((task, index) => tasks.update(task, { dependsOn: idsOf(planned[index]?.dependsOn) }))
}

/** The names that a new branch must avoid, those of lanes that have not started included. */
export async function takenBranches(
  deps: PlanDeps,
  projectId: string,
  others: string[] = [],
): Promise<string[]> {
  return (await Promise.all([projectId, ...others].map((id) => takenIn(deps, id)))).flat()
}

async function takenIn(
  { git, projects, worktrees, journal }: PlanDeps,
  projectId: string,
): Promise<string[]> {
  const refs = await listRefs(git, projects.get(projectId).commonDir, [HEADS, 'refs/remotes/'])
  const promised = journal
    .all()
    .filter((group) => [group.projectId, ...(group.with ?? [])].includes(projectId))
  return [
    ...branchNames(refs, worktrees.known(projectId)),
    ...promised.flatMap(({ deskBranch, lanes }) => [deskBranch, ...lanes.map(({ branch }) => branch)]),
  ]
}

/** Adds the name to `taken`. */
export function freeBranch(words: string, taken: string[]): string {
  const branch = suggestBranch(words, taken)
  taken.push(branch)
  return branch
}

export function toLanes(
  own: StoredTask[],
  branchFor: (task: StoredTask, index: number) => string,
): LaneSpec[] {
  const laneId = ({ key, id }: StoredTask): string => key ?? id
  // A task needs the code that it builds on, in whichever repositories that is.
  function projectsOf(task: StoredTask): string[] {
    const reached = new Set([task])
    for (const each of reached)
      for (const parent of own) if (each.dependsOn.includes(parent.id)) reached.add(parent)
    return [
      ...new Set(
        [...reached].flatMap(({ repositories = [] }) => repositories.map(({ projectId }) => projectId)),
      ),
    ]
  }
  return own.map((task, index) => ({
    ...(projectsOf(task).length > 0 && { with: projectsOf(task) }),
    id: laneId(task),
    taskId: task.id,
    title: task.title,
    requirements: task.detail,
    research: task.research,
    branch: branchFor(task, index),
    dependsOn: own.filter(({ id }) => task.dependsOn.includes(id)).map(laneId),
    choice: task.agent ? { agent: task.agent } : null,
  }))
}

/** The open tasks of a group's thread, as they are now. */
export async function lanesFromThread(
  deps: PlanDeps,
  { projectId, threadId, with: others }: GroupState,
): Promise<LaneSpec[]> {
  const named = deps.tasks.all(projectId).filter((task) => task.threadId === threadId && task.agent)
  for (const { agent } of named) await deps.programs.choose(agent ?? undefined)
  const taken = await takenBranches(deps, projectId, others)
  const unfinished = deps.tasks.all(projectId).filter(({ done }) => !done)
  const own = unfinished.filter((task) => task.threadId === threadId && !task.holder)
  if (own.length === 0 || own.length > MAX_LANES)
    throw new SpinneyError(
      'invalid-plan',
      `The plan has ${own.length} open tasks.`,
      `A group runs from 1 to ${MAX_LANES}.`,
    )
  const outside = unfinished.find(
    (task) => !own.includes(task) && own.some(({ dependsOn }) => dependsOn.includes(task.id)),
  )
  if (outside)
    throw new SpinneyError(
      'invalid-plan',
      `The plan waits for “${outside.title}”, which this group would not run.`,
      'Finish or release that task first.',
    )
  return toLanes(own, ({ title }) => freeBranch(title, taken))
}
