import type { Register } from '../context.ts'
import { safe } from '../format.ts'

interface Options {
  agent: string
  model?: string
  permissionMode?: string
  from?: string
}

export const register: Register = (program, context) => {
  program
    .command('handover')
    .description('stop a worktree’s agent, and give its work to another')
    .argument('<wt>', 'a worktree’s branch or path')
    .requiredOption('--agent <name>', 'the agent that takes over')
    .option('--model <name>', 'its model')
    .option('--permission-mode <mode>', 'by default, that of the agent before it')
    .option(
      '--from <id>',
      'which of its agents; by default the one with a lane’s job or a task, else the latest',
    )
    .action(async (name: string, { from, ...choice }: Options) => {
      const { id: worktreeId } = await context.worktree(name)
      const agent = await context.call('agents.handOver', { worktreeId, agentId: from, ...choice })
      context.print(agent, () => {
        if (!agent)
          return `This lane has no job for an agent now. Its next one goes to ${safe(choice.agent)}.`
        return `${safe(agent.label)} ${agent.state === 'queued' ? 'takes over once it has a slot' : 'has the work now, and is starting'}.`
      })
    })
}
