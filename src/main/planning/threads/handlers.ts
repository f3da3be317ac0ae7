import { SpinneyError } from '../../../shared/errors.ts'
import type { Caller, Handlers } from '../../../shared/method.ts'
import type { threadMethods } from '../../../shared/methods/threads.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count } from '../../../shared/text.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import { suggestBranch, type CheckoutGate, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Creation } from '../../lifecycle/creation/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { Agents } from '../../running/agents/index.ts'
import { holderFor } from './claims.ts'
import { commitFile } from './markdown.ts'
import {
  allTasks,
  findTaskInReach,
  notesIn,
  plansIn,
  readThread,
  taskInReach,
  tasksIn,
  tasksOnOffer,
  threadFor,
  type Scope,
} from './reading.ts'
import type { Holder, StoredTask, Tasks } from './tasks.ts'
import type { Threads } from './threads.ts'

type Deps = Foundations & {
  threads: Threads
  tasks: Tasks
  agents: Agents
  projects: Projects
  worktrees: Worktrees
  creation: Creation
  gate: CheckoutGate
  /** True if the agent has a job in a lane, and this finishes it. */
  finishJob: (agentId: string, taskId: string | undefined, summary: string) => boolean
}

const USER: Holder = { kind: 'user', id: 'user', label: 'the user' }

export function threadHandlers(deps: Deps): Handlers<typeof threadMethods> {
  const { threads, tasks, agents, projects, worktrees, creation, gate, store } = deps

  function holderOf(caller: Caller): Holder {
    const agent = caller.kind === 'agent' && agents.find(caller.agentId)
    return agent ? holderFor(deps, agent) : USER
  }
  const authorOf = (caller: Caller): string => (caller.kind === 'user' ? 'User' : holderOf(caller).label)
  const taskFor = ({ worktreeId, id }: Scope & { id: string }): StoredTask =>
    taskInReach(deps, worktreeId, id)

  agents.addBriefing(({ id: worktreeId }) => {
    const { title, id, projectId } = threadFor(deps, { worktreeId })
    const plan = plansIn(deps, { worktreeId }).length > 0
    const [open, notes] = [
      tasksIn(deps, { worktreeId }).filter(({ state }) => state !== 'done'),
      notesIn(deps, { worktreeId }),
    ]
    const keep =
      'What the next agent should know goes in write_plan, add_note and add_task (`spinney plan`, `note`, `task`), which outlive this conversation.'
    if (id === projectId && !plan && open.length + notes.length === 0) return keep
    const holds = `${plan ? 'a plan, ' : ''}${count(open.length, 'unfinished task')} and ${count(notes.length, 'note')}`
    return `This work belongs to the thread “${title}”, which has ${holds}. Read them first, with the tool read_plan or \`spinney plan show\`. ${keep}`
  })

  return {
    'threads.list': ({ projectId }) => threads.list(projects.get(projectId).id),
    'threads.create': ({ projectId, title, worktreeId }) =>
      store.transaction(() => {
        const { id: threadId } = threads.create(projects.get(projectId).id, title)
        if (worktreeId) threads.join(threadFor(deps, { worktreeId, threadId }).id, worktreeId)
        return threads.get(threadId)
      }),
    'threads.rename': ({ threadId, title }) => threads.rename(threadId, title),
    'threads.join'({ worktreeId, threadId }) {
      // A project's general thread is made when it is first asked for.
      threads.general(worktrees.get(worktreeId).projectId)
      threads.join(threadId, worktreeId)
    },
    'threads.remove': ({ threadId }) => threads.remove(threadId),
    'threads.read': (scope) => readThread(deps, scope),
    'threads.writePlan'({ plan, was, ...scope }, { caller }) {
      const worktree = worktrees.get(scope.worktreeId)
      const thread = threadFor(deps, scope)
      if (was !== undefined && was !== thread.plan)
        throw new SpinneyError(
          'plan-changed',
          'The plan has changed since it was read.',
          'Read it again, then write it.',
        )
      if (scope.threadId !== undefined || worktree.isMain || thread.id !== thread.projectId)
        return threads.writePlan(thread.id, plan, authorOf(caller))
      // One worktree's plan must not replace the project's.
      const own = threads.create(worktree.projectId, worktree.title)
      threads.join(own.id, worktree.id)
      return threads.writePlan(own.id, plan, authorOf(caller))
    },
    'threads.planVersions': (scope) => threads.planVersions(threadFor(deps, scope).id),
    'threads.readPlanVersion': ({ version, ...scope }) =>
      threads.planVersion(threadFor(deps, scope).id, version),
    'threads.restorePlan'({ version, ...scope }, { caller }) {
      const { id } = threadFor(deps, scope)
      return threads.writePlan(id, threads.planVersion(id, version).plan, authorOf(caller))
    },
    async 'threads.commit'({ path: asked, ...scope }) {
      const thread = threadFor(deps, scope)
      const path = asked ?? `docs/plans/${suggestBranch(thread.title, [])}.md`
      const text = readThread(deps, { ...scope, threadId: thread.id })
      const message = `Write down the plan: ${thread.title}`
      return {
        path,
        commit: await gate.change(scope.worktreeId, (held) => commitFile(held, path, text, message)),
      }
    },
    'tasks.list': (scope) => tasksOnOffer(deps, scope),
    'tasks.all': ({ projectId }) => allTasks(deps, projectId),
    'tasks.add': ({ worktreeId, threadId, ...fields }) =>
      tasks.describe(tasks.add(threadFor(deps, { worktreeId, threadId }), fields)),
    'tasks.claim'({ id: asked, ...scope }, { caller }) {
      const id = asked ?? tasksOnOffer(deps, scope).find(({ free }) => free)?.id
      if (id === undefined)
        throw new SpinneyError(
          'nothing-to-claim',
          'No task is free.',
          'The rest are done, claimed, or wait for another.',
        )
      return tasks.describe(tasks.claim(taskFor({ ...scope, id }), holderOf(caller), scope.worktreeId))
    },
    'tasks.update'({ worktreeId, id, reopen, before, ...fields }, { caller }) {
      const task = tasks.requireAccess(taskFor({ worktreeId, id }), holderOf(caller))
      const changes: Partial<StoredTask> = {
        ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)),
        ...(reopen && { done: false, holder: null }),
        ...(before !== undefined && { position: tasks.positionBefore(task.projectId, before) }),
      }
      return tasks.describe(tasks.update(task, changes))
    },
    'tasks.finish'({ worktreeId, id, summary }, { caller }) {
      if (caller.kind === 'agent' && deps.finishJob(caller.agentId, id, summary)) return null
      const holder = holderOf(caller)
      const [task, another] =
        id === undefined
          ? tasks.heldBy(holder).filter((held) => findTaskInReach(deps, worktreeId, held.id))
          : [taskFor({ worktreeId, id })]
      if (!task || another)
        throw new SpinneyError(
          'task-not-found',
          `You hold ${another ? 'several tasks' : 'no task'}.`,
          'Name the one that is finished.',
        )
      const finished = tasks.update(tasks.requireAccess(task, holder), { done: true, holder: null })
      if (summary.trim())
        threads.addNote(task.threadId, `Finished “${task.title}”. ${summary}`, authorOf(caller))
      return tasks.describe(finished)
    },
    'tasks.remove': (input) => tasks.remove(tasks.requireAccess(taskFor(input), USER)),
    async 'tasks.start'({ worktreeId, id, ...choice }, { emit }) {
      // Claimed before anything is awaited, so that two clicks make one worktree.
      const placeholder: Holder = { kind: 'worktree', id, label: 'a new worktree' }
      const task = tasks.claim(taskFor({ worktreeId, id }), placeholder, null)
      const { projectId, title, detail } = task
      const finish = `This is task ${id} of Spinney's backlog, and it is claimed for you. When it is done, call finish_task, or run \`spinney task done ${id}\`.`
      const onChange = (worktree: Worktree): void => {
        for (const held of tasks.heldBy(placeholder)) {
          threads.join(task.threadId, worktree.id)
          tasks.update(held, {
            worktreeId: worktree.id,
            holder: { kind: 'worktree', id: worktree.id, label: title },
          })
        }
        emit(worktree)
      }
      const request = {
        agent: task.agent ?? undefined,
        ...choice,
        projectId,
        title,
        carryChanges: false,
        with: task.repositories?.map((other) => ({ projectId: other.projectId, readOnly: false })),
      }
      return creation
        .create({ ...request, task: [title, detail, finish].filter(Boolean).join('\n\n') }, onChange)
        .finally(() => tasks.release(placeholder))
    },
    'notes.list': (scope) => notesIn(deps, scope),
    'notes.all': ({ projectId }) => threads.notes(projectId),
    'notes.add': ({ text, ...scope }, { caller }) =>
      threads.addNote(threadFor(deps, scope).id, text, authorOf(caller)),
    'notes.remove': ({ id }) => threads.removeNote(id),
  }
}
