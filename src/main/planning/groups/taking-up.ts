// A coder stays open after its job, and the user may give it more to do. Its lane is then no longer what was checked
// and reviewed, so it goes back to being implemented.
import type { Agents } from '../../running/agents/index.ts'
import type { Journal } from './journal.ts'
import { laneAgentId, type Stage } from './model.ts'
import { stepKeyOf } from './scheduler.ts'

/** Not `stack` and `open`, which must not be cut short and are soon over. */
const AFTER_ITS_JOB: Stage[] = ['check', 'verify', 'review', 'ready', 'land']

export function takeUpLanes(
  { journal, agents }: { journal: Journal; agents: Agents },
  groupId: string,
): void {
  const group = journal.get(groupId)
  if (group.halt) return
  for (const [index, lane] of group.lanes.entries()) {
    const coder = AFTER_ITS_JOB.includes(lane.stage) && agents.find(laneAgentId(group, lane, 'implement'))
    if (!coder || !(coder.turn === 'open' || coder.turn === 'expected' || coder.state === 'queued')) continue
    const { lanes } = journal.record(groupId, { type: 'taken-up', lane: lane.id })
    const turns = coder.turns - Number(coder.turn === 'open')
    journal.record(groupId, {
      type: 'briefed',
      agentId: coder.id,
      step: stepKeyOf(lanes[index] ?? lane),
      turns,
    })
  }
}
