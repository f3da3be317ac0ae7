import { isAbsolute } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import { isReadOnly, memberIds, memberName, memberNamed } from '../../../shared/members.ts'
import type { CallContext, Caller, Handlers } from '../../../shared/method.ts'
import { memberMethods } from '../../../shared/methods/bundles.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Member, Worktree } from '../../../shared/methods/worktrees.ts'
import { quoted } from '../../../shared/quoting.ts'
import { listSome, revealed } from '../../../shared/text.ts'
import type { Environments } from '../../checkouts/environments/index.ts'
import type { Isolation } from '../../checkouts/isolation/index.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import { approvalOf, digestOf, type Setups } from '../../checkouts/setup/index.ts'
import { setOrder, setReadOnly, type CheckoutGate, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { Agents } from '../../running/agents/index.ts'
import type { Inbox } from '../../running/inbox/index.ts'
import { commitAll, refuseOperation } from '../../shipping/branches/index.ts'
import { refuseJoining, type Creation } from '../creation/index.ts'
import { isInQueue } from '../landing/index.ts'
import { inEach } from './across.ts'
import { pointOthers } from './pointing.ts'
type Deps = Foundations & {
  projects: Projects
  worktrees: Worktrees
  setups: Setups
  environments: Environments
  isolation: Isolation
  gate: CheckoutGate
  agents: Agents
  inbox: Inbox
  creation: Creation
}

/** An agent can name only a repository that the user has added. */
async function projectNamed({ projects }: Deps, text: string, { kind }: Caller): Promise<Project> {
  const known = projects.list()
  const named = known.filter(({ id, name, path }) => [id, name, path].includes(text))
  if (named.length === 1) return named[0] as Project
  if (kind === 'user' && isAbsolute(text)) return projects.add(text)
  throw new SpinneyError(
    'project-not-found',
    named.length > 1 ? `Several projects are named ${text}.` : `Spinney has no project ${text}.`,
    `Choose from ${listSome(named.length > 1 ? named.map(({ path }) => path) : known.map(({ name }) => name), 20)}.`,
  )
}

/** Allowing it also approves the repository's setup, so what is not approved yet is shown. */
async function askToAdd(
  { setups, inbox }: Deps,
  project: Project,
  { readOnly, reason }: { readOnly: boolean; reason: string },
  { caller, signal }: Pick<CallContext, 'caller' | 'signal'>,
): Promise<void> {
  if (caller.kind === 'user') return
  const setup = await setups.load(project)
  const commands = setups.isTrusted(project, setup)
    ? []
    : approvalOf(setup).map(({ label, text }) => `${label}\n${revealed(text)}`)
  const note = [
    `It gets a worktree of ${project.path}, with its ignored files, and the task’s grants hold there too.`,
    ...(commands.length > 0
      ? ['Allowing this also approves the commands of its setup, which are shown.']
      : []),
  ].join(' ')
  const title = `Add ${project.name} to this task${readOnly ? ', read-only' : ''}?`
  const why = reason.trim() ? [`The agent’s reason\n${quoted(reason.trim())}`] : []
  await inbox.approve(caller, { title, detail: [...commands, ...why].join('\n\n'), note }, signal)
  if (commands.length > 0) await setups.trust(project, digestOf(setup))
}

/** Points the others at the newcomer, and tells the agents that did not ask for it. */
async function welcome(deps: Deps, id: string, caller: Caller): Promise<void> {
  const { worktrees, agents } = deps
  const added = worktrees.get(id)
  const name = memberName(added)
  await pointOthers(deps, added, 'was added')
  const limit = isReadOnly(added) ? ' It is read-only: change nothing there.' : ''
  const news = `The user has added the repository ${name} to this task, in ${added.path}.${limit} Read its AGENTS.md or CLAUDE.md before you work there. Do nothing else about this now.`
  for (const agent of agents.list({ worktreeId: id }))
    if (
      !agent.job &&
      agent.resumable &&
      !agent.asleep &&
      (caller.kind === 'user' || agent.id !== caller.agentId)
    )
      agents.tell(agent.id, news)
}

function bundled(worktree: Worktree): Member[] {
  if (worktree.members) return worktree.members
  throw new SpinneyError('one-repository', `${worktree.title} has only one repository.`, 'Add another first.')
}

export function memberHandlers(deps: Deps): Handlers<typeof memberMethods> {
  const { store, worktrees, gate, creation } = deps

  function refuseLanding(worktree: Worktree): void {
    if (!memberIds(worktree).some((id) => isInQueue(store, id))) return
    throw new SpinneyError(
      'in-queue',
      `${worktree.title} is in the landing queue.`,
      'Wait for that, or cancel it.',
    )
  }

  return {
    async 'members.add'({ worktreeId, project: text, ...terms }, context) {
      const project = await projectNamed(deps, text, context.caller)
      refuseJoining(deps, worktrees.get(worktreeId), project)
      await askToAdd(deps, project, terms, context)
      refuseLanding(worktrees.get(worktreeId))
      const member = { projectId: project.id, readOnly: terms.readOnly }
      try {
        return await creation.addMember(worktreeId, member, context.emit)
      } finally {
        // Also where its setup has failed, since it is kept.
        const added = worktrees.taskOf(worktreeId).find(({ projectId }) => projectId === project.id)
        if (added) await welcome(deps, added.worktreeId, context.caller)
      }
    },
    'members.update'({ worktreeId, readOnly }) {
      const worktree = worktrees.get(worktreeId)
      bundled(worktree)
      refuseLanding(worktree)
      setReadOnly(store, worktreeId, readOnly)
      worktrees.announce(worktree.projectId)
    },
    'members.order'({ worktreeId, names }) {
      const worktree = worktrees.get(worktreeId)
      const members = bundled(worktree)
      refuseLanding(worktree)
      const named = names.map((name) => memberNamed(members, name))
      setOrder(
        store,
        [...new Set([...named, ...members])].map((member) => member.worktreeId),
      )
      worktrees.announce(worktree.projectId)
    },
    async 'members.commit'({ worktreeId, message, shown }) {
      const members = (await worktrees.presentMembers(worktreeId)).filter(({ id }) =>
        Object.hasOwn(shown, id),
      )
      await inEach(members, 'Committed', ({ id }) =>
        gate.change(id, async (held) => {
          await refuseOperation(held)
          await commitAll(held, { commit: true, message, shown })
        }),
      )
    },
  }
}
