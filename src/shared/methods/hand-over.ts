import { Id, InWorktree, Word, type Methods } from '../method.ts'
import { Agent } from './agents.ts'
import { AgentChoice } from './programs.ts'

export const handOverMethods = {
  'agents.predecessor': {
    description: 'The agent that a hand-over would replace, if there is one.',
    input: InWorktree.extend({ agentId: Id.optional() }),
    output: Agent.nullable(),
  },
  'agents.handOver': {
    description:
      'Stops an agent, and gives another its claims, task, plans, notes, last exchanges and the state of its diff.',
    input: InWorktree.extend({
      ...AgentChoice.shape,
      agent: Word.describe('The agent that takes over.'),
      agentId: Id.optional().describe(
        'The one to replace. By default the one with a lane’s job or a task, else the latest.',
      ),
    }),
    /** Null for a lane that has no job for an agent now. Its next one goes to the new agent. */
    output: Agent.nullable(),
  },
} satisfies Methods
