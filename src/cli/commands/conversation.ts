import { Option } from 'commander'
import { clockTime } from '../../shared/clock-time.ts'
import { SpinneyError } from '../../shared/errors.ts'
import type { Agent } from '../../shared/methods/agents.ts'
import { count } from '../../shared/text.ts'
import type { Context, Register } from '../context.ts'
import { safe } from '../format.ts'

const WT = 'a worktree’s branch or path'

async function latestAgent(context: Context, name: string | undefined): Promise<Agent> {
  const { id: worktreeId, title } = await context.worktree(name)
  const agent =
    (await context.call('agents.list', { worktreeId })).at(-1) ??
    (await context.call('agents.list', { worktreeId, closed: true })).at(-1)
  if (agent) return agent
  throw new SpinneyError(
    'agent-not-found',
    `${title} has no agent.`,
    'Start one with `spinney send <wt> <text>`.',
  )
}

export const register: Register = (program, context) => {
  program
    .command('resume')
    .description('bring back the conversation of an agent that has exited, is asleep or was closed')
    .argument('[wt]', `${WT}; by default, the current one`)
    .option('--all', 'every exited agent that is not asleep, in every project')
    .addOption(new Option('--at-reset', 'have it go on when its usage limit is reset').conflicts('all'))
    .action(async (name: string | undefined, { all, atReset }: { all?: boolean; atReset?: boolean }) => {
      if (atReset) {
        const { id: agentId, label, limit } = await latestAgent(context, name)
        await context.call('agents.resumeAtReset', { agentId, resumes: true })
        const resetsAt = limit?.resetsAt ?? Date.now()
        return context.print({ agentId, resetsAt }, () => `${safe(label)} goes on at ${clockTime(resetsAt)}.`)
      }
      const agents = all
        ? (await context.call('agents.list', {})).filter(
            ({ pid, resumable, asleep }) => !pid && resumable && !asleep,
          )
        : [await latestAgent(context, name)]
      const resumed = await Promise.all(
        agents.map(({ id }) => context.call('agents.resume', { agentId: id })),
      )
      context.print(resumed, () => `Resumed ${count(resumed.length, 'agent')}.`)
    })

  program
    .command('sleep')
    .description('end an idle agent’s program to free its memory; resuming it or sending to it wakes it')
    .argument('[wt]', `${WT}; by default, the current one`)
    .action(async (name: string | undefined) => {
      const { id: agentId, label } = await latestAgent(context, name)
      await context.call('agents.sleep', { agentId })
      context.print({ agentId }, () => `${safe(label)} is asleep.`)
    })
}
