import { SpinneyError } from '../../../shared/errors.ts'
import { isNews, ROLES } from '../../../shared/kinds.ts'
import type { Handlers } from '../../../shared/method.ts'
import type { Group, groupMethods } from '../../../shared/methods/groups.ts'
import { abortable } from '../../platform/system/index.ts'
import type { Inbox } from '../../running/inbox/index.ts'
import type { Groups } from './groups.ts'
import { submitPlan, submitVerdicts } from './hand-ins.ts'
import { landAll } from './land-all.ts'
import type { GroupState } from './model.ts'
import type { Outside } from './outside.ts'
import { startFile, startGoal, startVariations, type StartDeps } from './starting.ts'
import { describeGroup, waitsForUser, type ViewDeps } from './view.ts'

type Deps = StartDeps & ViewDeps & { groups: Groups; outside: Outside; inbox: Inbox }

export function groupHandlers(deps: Deps): Handlers<typeof groupMethods> {
  const { journal, groups, runner, roles, outside, agents, inbox, events, threads, pullRequests } = deps
  const describe = (group: GroupState): Group => describeGroup(deps, group)
  const inProject = (projectId: string): GroupState[] =>
    journal.all().filter((group) => group.projectId === projectId)

  journal.changed.on(({ projectId }) => events.changed('groups', { projectId }))
  // A group's description tells of its agents, its landings and the room that the settings leave it.
  for (const signal of [agents.changed, deps.landing.changed, deps.settingsChanged])
    signal.on(() => journal.all().length > 0 && events.changed('groups'))
  threads.removalGuards.push((id) => {
    if (journal.all().some(({ threadId }) => threadId === id))
      throw new SpinneyError('thread-in-use', 'A group runs on this thread.', 'Clean the group up first.')
  })

  return {
    'groups.orchestrate': async (request) => describe(await startGoal(deps, request)),
    'groups.parallel': async (request) => describe(await startFile(deps, request)),
    'groups.vary': async (request) => describe(await startVariations(deps, request)),
    async 'groups.list'({ projectId, refresh }) {
      const open = inProject(projectId).some(({ lanes }) =>
        lanes.some(({ stage, pullRequest }) => stage === 'ready' && pullRequest),
      )
      // Offline, what was last heard will do.
      if (refresh && open) await pullRequests.refresh(projectId).catch(() => {})
      if (refresh) await Promise.allSettled(inProject(projectId).map(({ id }) => outside.look(id)))
      return inProject(projectId).map(describe)
    },
    'groups.wait'({ groupId, untilQuestion }, { caller, signal, emit }) {
      const over = Promise.withResolvers<Group>()
      let last = describe(journal.get(groupId))
      emit(last)
      const stop = runner.settled.on(() => {
        const group = journal.find(groupId)
        if (!group) return over.resolve({ ...last, state: 'stopped' })
        const now = describe(group)
        if (JSON.stringify(now) !== JSON.stringify(last)) emit(now)
        last = now
        const asks = inbox
          .list()
          .some(
            (item) => !isNews(item) && item.choices.length > 0 && now.agentIds.includes(item.agentId ?? ''),
          )
        if (waitsForUser(deps, group) || (untilQuestion && asks)) over.resolve(now)
      })
      runner.soon()
      const result = abortable(over.promise, signal).finally(stop)
      return caller.kind === 'agent' ? agents.slots.lendWhile(caller.agentId, result) : result
    },
    'groups.approve': ({ groupId }) => groups.approve(groupId),
    'groups.shelve': ({ groupId }) => groups.shelve(groupId),
    'groups.resume': ({ groupId }) => groups.resume(groupId),
    'groups.stop': ({ groupId }) => groups.stop(groupId),
    'groups.setBudget': ({ groupId, budget }) => void journal.record(groupId, { type: 'budget', budget }),
    'groups.lane': ({ groupId, lane, action }) => groups.act(groupId, lane, action),
    'groups.landAll': (request, { signal }) => landAll(deps, request, signal),
    'groups.clean': ({ groupId }) => groups.clean(groupId),
    'groups.submitPlan': ({ plan, tasks }, { caller }) => submitPlan(deps, caller, plan, tasks),
    'groups.submitVerdicts': ({ verdicts }, { caller }) => submitVerdicts(deps, caller, verdicts),
    'roles.list': ({ projectId }) => Promise.all(ROLES.map((name) => roles.get(projectId, name))),
    'roles.update': ({ projectId, name, ...changes }) => roles.update(projectId, name, changes),
  }
}
