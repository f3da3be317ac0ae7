// Keeps the evidence in step with the agents, the files and the setup.
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Setups } from '../../checkouts/setup/index.ts'
import { hasFiles, isPresentMember, type Watcher, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { Agents } from '../../running/agents/index.ts'
import type { TurnSnapshots } from '../../shipping/review/index.ts'
import type { Checking } from './checking.ts'
import type { EvidenceRecords } from './records.ts'

type Deps = Foundations & {
  projects: Projects
  worktrees: Worktrees
  watcher: Watcher
  setups: Setups
  agents: Agents
  turnSnapshots: TurnSnapshots
  records: EvidenceRecords
  checking: Checking
}

/** Returns how to take up the runs that the last host left. */
export function followWork(deps: Deps): () => void {
  const { projects, worktrees, watcher, setups, agents, turnSnapshots, records, checking } = deps
  const { events, background } = deps
  const all = (): Worktree[] => projects.list().flatMap(({ id }) => worktrees.known(id))

  watcher.changed.on((worktree) => {
    // The setup is read from the main checkout.
    if (worktree.isMain) events.changed('evidence', { projectId: worktree.projectId })
    else records.announce(worktree)
  })
  setups.changed.on((projectId) => events.changed('evidence', { projectId }))
  worktrees.changed.on((projectId) => events.changed('evidence', { projectId }))
  projects.changed.on(() => events.changed('evidence'))
  agents.changed.on(({ worktreeId, projectId }) => records.announce({ id: worktreeId, projectId }))

  agents.turnEnded.on(({ worktreeId, projectId, job, turn }) => {
    if (job !== null || turn === 'interrupted') return
    for (const each of worktrees.taskOf(worktreeId))
      records.update(
        { id: each.worktreeId, projectId: each.projectId ?? projectId },
        { finishedAt: Date.now(), reviewed: false },
      )
  })
  // Its edits would void the result.
  agents.onWorkStart(async ({ worktreeId, job }) => {
    if (job !== 'review')
      for (const each of worktrees.taskOf(worktreeId)) checking.cancel(each.worktreeId, 'turn')
  })
  turnSnapshots.changedFiles.on((worktree) => {
    const own = agents.list({ worktreeId: worktree.id }).filter(({ job }) => job === null)
    const hasFinished = own.some(({ turn }) => turn === 'finished')
    const goesOn = own.some(({ turn }) => turn === 'open' || turn === 'expected')
    if (!hasFinished || goesOn) return
    // A change in one member outdates every member's result. Each is checked if its own project says so.
    for (const member of worktrees.membersOf(worktree).filter(isPresentMember)) {
      const { afterTurn } = records.automationOf(member.projectId)
      if (afterTurn !== 'checks' && afterTurn !== 'deep') continue
      if (member.members && checking.isUnderwayAfterTurn(member.id)) continue
      checking.start(member, { deep: afterTurn === 'deep' && !member.isMain, by: 'turn' })
    }
  })

  background.signal.addEventListener('abort', () => {
    if (!background.forGood) return
    for (const worktree of all())
      if (checking.activityOf(worktree.id)) records.update(worktree, { wanted: null })
  })
  return () => {
    for (const { id } of records.wanting()) {
      const [worktree, { wanted }] = [worktrees.get(id), records.of(id)]
      if (wanted && hasFiles(worktree))
        checking.start(worktree, {
          deep: wanted.deep,
          again: wanted.again,
          by: wanted.automatic ? 'turn' : 'user',
        })
    }
  }
}
