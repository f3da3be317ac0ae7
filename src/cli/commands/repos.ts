import { Option } from 'commander'
import { departuresFrom, memberNamed, stateOfMember } from '../../shared/members.ts'
import { approveSetups, TRUST_HELP } from '../approval.ts'
import type { Context, Register } from '../context.ts'
import { table, warn } from '../format.ts'
import { warnOfOutdatedIn } from '../members.ts'
import { followPreparation } from '../preparation.ts'

interface Options {
  add?: string
  addReadOnly?: string
  readOnly?: string
  writable?: string
  order?: string
  reason?: string
  trust?: boolean
}

async function add(context: Context, worktreeId: string, dir: string, options: Options): Promise<void> {
  const isAgent = Boolean(process.env.SPINNEY_AGENT_TOKEN)
  // An agent names a project that the user has added, and the inbox shows its setup.
  const project = isAgent ? null : await context.call('projects.add', { path: context.resolve(dir) })
  if (project) await approveSetups(context, [project], options)
  const request = {
    worktreeId,
    project: project?.id ?? (/[\\/]/.test(dir) ? context.resolve(dir) : dir),
    readOnly: options.addReadOnly !== undefined,
    reason: options.reason,
  }
  await followPreparation(context, (onItem) => context.call('members.add', request, { onItem }))
}

export const register: Register = (program, context) => {
  program
    .command('repos')
    .description('list or change the repositories of a worktree’s task')
    .argument('[wt]', 'a worktree’s branch or path; by default, the current one')
    .addOption(new Option('--add <dir>', 'add this repository').conflicts('addReadOnly'))
    .option('--add-read-only <dir>', 'add one that the task only reads and runs')
    .option('--reason <text>', 'from an agent: why the task needs it')
    .option('--read-only <name>', 'land nothing of this one')
    .option('--writable <name>', 'take that back')
    .option('--order <names>', 'the order in which they land, with commas between')
    .option('--trust', TRUST_HELP)
    .action(async (name: string | undefined, options: Options) => {
      const { id } = await context.worktree(name)
      const dir = options.add ?? options.addReadOnly
      if (dir !== undefined) await add(context, id, dir, options)
      for (const [member, readOnly] of [
        [options.readOnly, true],
        [options.writable, false],
      ] as const) {
        if (member === undefined) continue
        const { members } = await context.worktree(id)
        const worktreeId = members ? memberNamed(members, member).worktreeId : id
        await context.call('members.update', { worktreeId, readOnly })
      }
      if (options.order !== undefined)
        await context.call('members.order', {
          worktreeId: id,
          names: options.order.split(',').map((each) => each.trim()),
        })

      const worktree = await context.worktree(id)
      const { folder = null, members = [] } = worktree
      departuresFrom(worktree).forEach(warn)
      if (dir !== undefined) await warnOfOutdatedIn(context, id)
      const rows = members.map((member) => [member.name, stateOfMember(member) || 'writable', member.path])
      context.print({ folder, members }, () =>
        table(['Repository', 'State', 'Path'], rows, 'It has one repository. Add another with --add <dir>.'),
      )
    })
}
