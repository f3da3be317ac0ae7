// Holds an agent's call to the scope that its method declares. This prevents mistakes; it is not a sandbox.
import { SpinneyError } from '../../shared/errors.ts'
import type { AgentCaller, Method } from '../../shared/method.ts'
import { PERMISSION_MODES, type PermissionMode } from '../../shared/methods/programs.ts'
import type { Reach } from '../../shared/scope.ts'
import type { Projects } from '../checkouts/projects/index.ts'
import type { Worktrees } from '../checkouts/worktrees/index.ts'
import type { Journal } from '../planning/groups/index.ts'
import { findTaskInReach, taskInReach, type Tasks, type Threads } from '../planning/threads/index.ts'
import type { Agents, Programs } from '../running/agents/index.ts'

export interface AuthorityDeps {
  projects: Projects
  worktrees: Worktrees
  agents: Agents
  programs: Programs
  threads: Threads
  tasks: Tasks
  journal: Journal
}

interface Rule {
  allows: (value: string) => boolean | Promise<boolean>
  refusal: (input: string) => SpinneyError
}

const outside = (place: 'worktree' | 'project') => (): SpinneyError =>
  new SpinneyError(
    'not-your-worktree',
    `An agent can do this only in its own ${place}.`,
    'Ask the user to do it.',
  )

const otherThread = (): SpinneyError =>
  new SpinneyError(
    'not-your-thread',
    'An agent can change only the thread that its worktree is in.',
    'Leave out the thread, or ask the user to do it.',
  )

const laxness = (mode: string | undefined): number => PERMISSION_MODES.findIndex((known) => known === mode)

function rulesFor(
  { projects, worktrees, agents, threads, tasks, journal }: AuthorityDeps,
  { agentId, worktreeId, projectId }: AgentCaller,
): Record<Reach, Rule> {
  const members = worktrees.get(worktreeId).members ?? [{ worktreeId, projectId, readOnly: false }]
  const isOwnWorktree = (id: string): boolean => members.some((member) => member.worktreeId === id)
  const isOwnProject = (id: string): boolean => members.some((member) => member.projectId === id)
  const inProject = (allows: Rule['allows']): Rule => ({ allows, refusal: outside('project') })
  const isOwnThread = (id: string): boolean => {
    const joined = threads.of(worktreeId)
    return joined ? id === joined.id : id === projectId && worktrees.get(worktreeId).isMain
  }
  const isOwnOrGeneral = (id: string): boolean => isOwnProject(id) || isOwnThread(id)
  return {
    'own-worktree': { allows: (id) => isOwnWorktree(worktrees.get(id).id), refusal: outside('worktree') },
    'project-worktree': inProject((id) => isOwnWorktree(id) || worktrees.get(id).projectId === projectId),
    'own-project': inProject(isOwnProject),
    'project-to-work-in': inProject((id) =>
      members.some((member) => member.projectId === id && !member.readOnly),
    ),
    'project-folder': inProject(async (path) => {
      const commonDir = await projects.locate(worktrees.inRepository(path))
      return members.some((member) => projects.get(member.projectId).commonDir === commonDir)
    }),
    'project-group': inProject((id) => journal.get(id).projectId === projectId),
    'project-agent': inProject((id) => agents.list({ projectId }).some((agent) => agent.id === id)),
    'project-thread': inProject(
      (id) => isOwnProject(id) || isOwnThread(id) || threads.get(id).projectId === projectId,
    ),
    'project-task': inProject((id) => Boolean(taskInReach({ tasks, threads, worktrees }, worktreeId, id))),
    'own-thread': { allows: isOwnThread, refusal: otherThread },
    'own-or-general-thread': { allows: isOwnOrGeneral, refusal: otherThread },
    'own-task': {
      allows(id) {
        // An id that is no task of this project's may be a lane's; the handler knows.
        const task = findTaskInReach({ tasks, threads, worktrees }, worktreeId, id)
        return !task || task.worktreeId === worktreeId || isOwnOrGeneral(task.threadId)
      },
      refusal: otherThread,
    },
    'no-laxer': {
      allows: (mode) => laxness(mode) <= laxness(agents.find(agentId)?.permissionMode),
      refusal: () =>
        new SpinneyError(
          'user-only',
          'An agent cannot start one that may do more than itself.',
          'Leave out the permission mode.',
        ),
    },
    'user-only': {
      allows: () => false,
      refusal: (input) =>
        new SpinneyError(
          'user-only',
          `Only the user can use \`${input}\` here.`,
          'Leave it out, or ask them to do it.',
        ),
    },
  }
}

/** For side work that names no mode. The project's default may be laxer than the caller's, now or by the time it starts. */
async function sideWorkMode(
  { agents, programs }: AuthorityDeps,
  { agentId, projectId }: AgentCaller,
  named: unknown,
): Promise<PermissionMode> {
  const program = (await programs.list()).find(({ name, isDefault }) => (named ? name === named : isDefault))
  const usual = programs.modeFor({ agent: program?.name }, { projectId })
  const own = agents.find(agentId)?.permissionMode ?? 'ask'
  return laxness(usual) < laxness(own) ? usual : own
}

/** Returns the input as the handler should have it, or refuses. */
export async function withinScope(
  deps: AuthorityDeps,
  caller: AgentCaller,
  method: Method,
  readInput: () => Record<string, unknown>,
): Promise<Record<string, unknown>> {
  if (!method.agents)
    throw new SpinneyError('user-only', 'Only the user can do this.', 'Ask them to do it in Spinney.')
  const rules = rulesFor(deps, caller)
  const scoped = readInput()
  for (const [name, reach] of Object.entries(method.agents)) {
    if (reach === 'own-project' || reach === 'project-to-work-in') scoped[name] ??= caller.projectId
    if (reach === 'no-laxer') scoped[name] ??= await sideWorkMode(deps, caller, scoped.agent)
    const value = scoped[name]
    const isGiven = value !== undefined && value !== false
    if (isGiven && !(await rules[reach].allows(String(value)))) throw rules[reach].refusal(name)
  }
  return scoped
}
