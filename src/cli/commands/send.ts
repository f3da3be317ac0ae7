import { Option, type Command } from 'commander'
import { fromFailure, SpinneyError } from '../../shared/errors.ts'
import { memberIds } from '../../shared/members.ts'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import { describeReceipt, sendMessage } from '../../shared/send-message.ts'
import type { Context, Register } from '../context.ts'
import { safe, table } from '../format.ts'

/** A group gives its own agents their turns, so a message for everyone passes them by. */
async function withAgents(context: Context): Promise<Worktree[]> {
  const projectId = (await context.project()).id
  const [worktrees, agents, groups] = await Promise.all([
    context.call('worktrees.list', { projectId }),
    context.call('agents.list', { projectId }),
    context.call('groups.list', { projectId }),
  ])
  const free = agents.filter(({ id }) => !groups.some(({ agentIds }) => agentIds.includes(id)))
  const found = worktrees.filter((worktree) =>
    free.some(({ worktreeId }) => memberIds(worktree).includes(worktreeId)),
  )
  if (found.length > 0) return found
  throw new SpinneyError(
    'agent-not-found',
    'This project has no agent outside a group.',
    'Name a worktree instead.',
  )
}

async function sendToEach(context: Context, worktrees: Worktree[], text: string): Promise<void> {
  const receipts = await Promise.all(
    worktrees.map(async ({ id: worktreeId, branch, path }) => {
      const receipt = await sendMessage(context.call, { worktreeId, text })
      // A busy agent can keep the result waiting for minutes.
      if (!context.json) process.stderr.write(`${safe(branch ?? path)}: ${receipt.delivery}\n`)
      return { branch, path, ...receipt }
    }),
  )
  const rows = receipts.map((each) => [
    each.branch ?? each.path,
    each.delivery,
    each.delivery === 'delivered' ? '' : describeReceipt(each),
  ])
  context.print(receipts, () => table(['Worktree', 'Delivery', 'Detail'], rows))
  if (receipts.some(({ error }) => error)) process.exitCode = 1
}

export const register: Register = (program, context) => {
  program
    .command('send')
    .description(
      'give the agent of each worktree a message once it can take one; it is resumed or started if need be',
    )
    .usage('[options] <wt...> <text>')
    .argument('<words...>')
    .option('--to <id>', 'which of one worktree’s agents; by default, the latest')
    .addOption(
      new Option(
        '--all',
        'every worktree of the project that has an agent, except those of groups',
      ).conflicts('to'),
    )
    .action(async (words: string[], { to, all }: { to?: string; all?: boolean }, command: Command) => {
      const [names, text = ''] = [words.slice(0, -1), words.at(-1)]
      if (all && names.length > 0) command.error('With --all, give only the message, in quotes.')
      if (!all && names.length === 0) command.error('Give a worktree, and then the message.')
      if (to && names.length > 1) command.error('--to goes with one worktree.')
      if (all || names.length > 1)
        return sendToEach(context, await (all ? withAgents(context) : context.worktrees(names)), text)
      const worktreeId = (await context.worktree(names[0])).id
      const receipt = await sendMessage(context.call, { worktreeId, agentId: to, text })
      if (receipt.error) throw fromFailure(receipt.error)
      context.print(receipt, () => describeReceipt(receipt))
    })
}
