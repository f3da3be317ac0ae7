// What the commands share for a task with several repositories.
import { SpinneyError } from '../shared/errors.ts'
import { memberNamed } from '../shared/members.ts'
import type { AppStatus } from '../shared/methods/apps.ts'
import type { RepositorySet } from '../shared/methods/bundles.ts'
import type { Project } from '../shared/methods/projects.ts'
import type { NewWorktree, Worktree } from '../shared/methods/worktrees.ts'
import { listSome } from '../shared/text.ts'
import type { Context } from './context.ts'
import { safe, warn } from './format.ts'

export const ONLY_HELP = 'in a task with several repositories, just this one'

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value]

/** The projects that a command acts on. */
export function projectsOf(
  { projectId, members }: Worktree,
  only?: boolean,
): { id: string; name?: string }[] {
  const reachable = members?.filter(({ state }) => state !== 'missing') ?? []
  if (only || reachable.length === 0) return [{ id: projectId }]
  return reachable.map((member) => ({ id: member.projectId, name: member.name }))
}

/** A line for each member's result, or the one line of a task in one repository. */
export function lines<Result>(
  result: Result & { members?: (Result & { name: string })[] },
  describe: (each: Result) => string,
): string {
  return result.members?.map((each) => `${safe(each.name)}: ${describe(each)}`).join('\n') ?? describe(result)
}

interface Chosen {
  others?: string[]
  withReadOnly?: string[]
  set?: string
  order?: string
}

async function savedSet(context: Context, name: string, project: Project): Promise<RepositorySet> {
  const sets = await context.call('sets.list', {})
  const set = sets.find((each) => each.name === name)
  if (set?.members.some(({ projectId }) => projectId === project.id)) return set
  throw new SpinneyError(
    'set-not-found',
    set ? `${project.name} is not in the set ${name}.` : `There is no set ${name}.`,
    sets.length > 0
      ? `The sets are ${listSome(
          sets.map((each) => each.name),
          10,
        )}. Run this in one of its repositories.`
      : 'Save one in New worktree.',
  )
}

/** The repositories of a new task. `projects` are all whose setups will run. */
export async function chooseMembers(
  context: Context,
  project: Project,
  { others = [], withReadOnly = [], set, order }: Chosen,
): Promise<Pick<NewWorktree, 'with' | 'order'> & { projects: { id: string; name?: string }[] }> {
  const saved = set === undefined ? [] : (await savedSet(context, set, project)).members
  const members = saved.filter(({ projectId }) => projectId !== project.id)
  for (const [index, path] of [...others, ...withReadOnly].entries()) {
    const { id } = await context.call('projects.add', { path: context.resolve(path) })
    members.push({ projectId: id, readOnly: index >= others.length })
  }
  if (members.length === 0 && order === undefined) return { projects: [{ id: project.id }] }

  // A host from before there were sets would ignore the other repositories, and refuses this.
  await context.call('sets.list', {})
  const known = await context.call('projects.list', {})
  const projects = [
    project,
    ...members.map(({ projectId: id }) => known.find((each) => each.id === id) ?? { id, name: id }),
  ]
  const named = order?.split(',').map((name) => memberNamed(projects, name.trim()).id)
  return { projects, with: members, order: named ?? saved.map(({ projectId }) => projectId) }
}

export function warnOfOutdated(apps: AppStatus[]): void {
  for (const { trouble } of apps)
    if (trouble?.kind === 'outdated') warn(`${trouble.text} Restart it with \`spinney run --restart\`.`)
}

/** For after a change to the members of this worktree's task. */
export async function warnOfOutdatedIn(context: Context, worktreeId: string): Promise<void> {
  warnOfOutdated(await context.call('apps.list', { worktreeId }))
}
