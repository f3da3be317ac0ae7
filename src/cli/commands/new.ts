import { Option, type Command } from 'commander'
import { SpinneyError } from '../../shared/errors.ts'
import { memberIds } from '../../shared/members.ts'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import { approveSetup, approveSetups, TRUST_HELP } from '../approval.ts'
import type { Register } from '../context.ts'
import { safe } from '../format.ts'
import { listed } from '../listing.ts'
import { chooseMembers, collect } from '../members.ts'
import { followPreparation } from '../preparation.ts'
import { readAttachments, readTaskFile } from '../task-input.ts'

interface Options {
  task?: string
  taskFile?: string
  attach?: string[]
  agent?: string
  model?: string
  permissionMode?: string
  base?: string
  issue?: string
  pr?: string
  trustFork?: boolean
  carry?: boolean
  with?: string[]
  withReadOnly?: string[]
  set?: string
  order?: string
  trust?: boolean
}

const TRUST_FORK_HELP = 'let a fork’s pull request have your ignored files, and run its code'

export const register: Register = (program, context) => {
  const print = async (worktree: Worktree): Promise<void> =>
    context.print(await listed(context, worktree), () => safe(worktree.folder ?? worktree.path))

  program
    .command('new')
    .description('create a worktree, prepare it, and start an agent on the task')
    .argument('[branch]', 'a new or an existing branch; by default, a name made from the task')
    .option('--task <text>', 'what the agent should do')
    .addOption(
      new Option('--task-file <file>', 'the task from a file, or - for standard input').conflicts([
        'task',
        'issue',
        'pr',
      ]),
    )
    .addOption(
      new Option('--attach <file>', 'a file or image that goes with the task; repeat it for more')
        .argParser((file, earlier: string[] = []) => [...earlier, file])
        .conflicts(['issue', 'pr']),
    )
    .option('--agent <name>', 'which agent, or "none"')
    .option('--model <name>', 'the agent’s model')
    .option('--permission-mode <mode>', 'ask, edits, auto or bypass; by default, the project’s')
    .option('--base <ref>', 'what to start from and merge into')
    .addOption(new Option('--issue <number>', 'start from this issue, by number or link').conflicts('pr'))
    .option('--pr <number>', 'check out this pull request, by number or link')
    .option('--trust-fork', TRUST_FORK_HELP)
    .option('--carry', 'copy the main checkout’s uncommitted changes into it')
    .option('--with <dir>', 'another repository for the same task; repeat it for more', collect)
    .option('--with-read-only <dir>', 'one that the task only reads and runs', collect)
    .option('--set <name>', 'the repositories of a saved set')
    .option(
      '--order <names>',
      'the order in which they land, with commas between; by default, as they are given',
    )
    .option('--trust', TRUST_HELP)
    .action(async (branch: string | undefined, given: Options, command: Command) => {
      const {
        carry,
        trust,
        taskFile,
        attach = [],
        with: others,
        withReadOnly,
        set,
        order,
        ...options
      } = given
      const words = taskFile === undefined ? options.task : await readTaskFile(context, taskFile)
      if (attach.length > 0 && !words?.trim()) command.error('--attach needs a task to go with.')
      const saveAttachments = await readAttachments(context, attach)
      const project = await context.project()
      const { projects, ...bundle } = await chooseMembers(context, project, {
        others,
        withReadOnly,
        set,
        order,
      })
      await approveSetups(context, projects, { trust })
      const task = words && [words, ...(await saveAttachments())].join('\n')
      const request = { projectId: project.id, branch, carryChanges: carry, ...options, ...bundle, task }
      await print(
        await followPreparation(context, (onItem) => context.call('creation.create', request, { onItem })),
      )
    })

  program
    .command('cancel')
    .description('cancel a worktree’s preparation')
    .argument('<wt>', 'a worktree’s branch or path')
    .action(async (name: string) => {
      const { id: worktreeId, projectId, title } = await context.worktree(name)
      if (!(await context.call('creation.cancel', { worktreeId })))
        throw new SpinneyError(
          'not-preparing',
          `${title} is not being prepared.`,
          'There is nothing to cancel.',
        )
      const kept = (await context.call('worktrees.list', { projectId })).some(({ id }) => id === worktreeId)
      context.print({ cancelled: true, kept }, () =>
        kept
          ? 'Cancelled. The worktree is kept: retry it, or remove it.'
          : 'Cancelled, and the worktree was taken back.',
      )
    })

  program
    .command('retry')
    .description('prepare a worktree that failed again, then start the agent')
    .argument('<wt>', 'a worktree’s branch or path')
    .option('--trust-fork', TRUST_FORK_HELP)
    .option('--anyway', 'skip the setup, and start the agent')
    .option('--trust', TRUST_HELP)
    .action(async (name: string, options: { anyway?: boolean; trustFork?: boolean; trust?: boolean }) => {
      const asked = await context.worktree(name)
      const members = await Promise.all(
        memberIds(asked).map(async (id) => (id === asked.id ? asked : context.worktree(id))),
      )
      const failed = members.filter(({ preparation }) => preparation.state === 'failed')
      const method = options.trustFork ? 'creation.trustFork' : 'creation.retry'
      for (const { id: worktreeId, projectId } of failed.length > 0 ? failed : [asked]) {
        if (options.anyway) await context.call('creation.startAnyway', { worktreeId })
        else {
          await approveSetup(context, { id: projectId }, options)
          await followPreparation(context, (onItem) => context.call(method, { worktreeId }, { onItem }))
        }
      }
      await print(await context.worktree(asked.id))
    })
}
