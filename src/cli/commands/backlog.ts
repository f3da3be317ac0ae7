import type { AgentChoice } from '../../shared/methods/programs.ts'
import { InvalidArgumentError } from 'commander'
import { MAX_PLAN_CHARS } from '../../shared/limits.ts'
import type { BacklogTask } from '../../shared/methods/threads.ts'
import { plainText } from '../../shared/text.ts'
import { approveSetup, TRUST_HELP } from '../approval.ts'
import type { Register } from '../context.ts'
import { safe, table } from '../format.ts'
import { listed } from '../listing.ts'
import { followPreparation } from '../preparation.ts'
import { readInputText } from '../standard-input.ts'

const THREAD = ['--thread <id>', 'by default, that of the current worktree'] as const
const AFTER = [
  '--after <ids>',
  'the tasks that must be done first, with commas between',
  (ids: string): string[] => ids.split(',').filter(Boolean),
] as const

interface Options {
  thread?: string
  title?: string
  detail?: string
  after?: string[]
}

function parseVersion(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text))
    throw new InvalidArgumentError('Give a number from `spinney plan history`.')
  return Number(text)
}

const stateOf = ({ state, free, claimedBy }: BacklogTask): string =>
  state === 'claimed' ? `claimed by ${claimedBy}` : state === 'open' && !free ? 'waiting' : state

export const register: Register = (program, context) => {
  const here = async ({ thread }: Options = {}): Promise<{ worktreeId: string; threadId?: string }> => ({
    worktreeId: (await context.worktree()).id,
    threadId: thread,
  })
  const show = (shown: BacklogTask): void =>
    context.print(shown, () => `${shown.id}\t${safe(stateOf(shown))}\t${safe(shown.title)}`)

  const task = program.command('task').description('the backlog: tasks that any agent can take')
  task
    .command('add')
    .description('add a task')
    .argument('<title>')
    .option('--detail <text>', 'its requirements')
    .option(...AFTER)
    .option(...THREAD)
    .action(async (title: string, options: Options) =>
      show(
        await context.call('tasks.add', {
          ...(await here(options)),
          title,
          detail: options.detail,
          dependsOn: options.after,
        }),
      ),
    )
  task
    .command('list')
    .description('list the tasks, in order')
    .option(...THREAD)
    .action(async (options: Options) => {
      const tasks = await context.call('tasks.list', await here(options))
      const rows = tasks.map((each) => [each.id, stateOf(each), each.title])
      context.print(tasks, () =>
        table(['Id', 'State', 'Task'], rows, 'No tasks. Add one with `spinney task add <title>`.'),
      )
    })
  task
    .command('claim')
    .description('take a task, so that nobody else does')
    .argument('[id]', 'by default, the first that is free')
    .option(...THREAD)
    .action(async (id: string | undefined, options: Options) =>
      show(await context.call('tasks.claim', { ...(await here(options)), id })),
    )
  task
    .command('release')
    .description('give a task back, or reopen one that is done')
    .argument('<id>')
    .action(async (id: string) =>
      show(await context.call('tasks.update', { ...(await here()), id, reopen: true })),
    )
  task
    .command('update')
    .description('change a task')
    .argument('<id>')
    .option('--title <text>')
    .option('--detail <text>', 'its requirements')
    .option(...AFTER)
    .option('--before <id>', 'move it in front of this task')
    .action(async (id: string, { after, ...changes }: Options) =>
      show(await context.call('tasks.update', { ...(await here()), id, ...changes, dependsOn: after })),
    )
  task
    .command('done')
    .description('say that a task is finished')
    .argument('[id]', 'by default, the one that you hold')
    .option('--summary <text>', 'a note for whoever comes next')
    .action(async (id: string | undefined, { summary }: { summary?: string }) => {
      const finished = await context.call('tasks.finish', { ...(await here()), id, summary })
      if (finished) show(finished)
      else context.print({ accepted: true }, () => 'Accepted.')
    })
  task
    .command('remove')
    .description('delete a task')
    .argument('<id>')
    .action(async (id: string) => {
      await context.call('tasks.remove', { ...(await here()), id })
      context.print({ id }, () => 'Deleted.')
    })
  task
    .command('start')
    .description('start a task in a new worktree')
    .argument('<id>')
    .option('--agent <name>', 'which agent')
    .option('--model <name>', 'its model')
    .option('--permission-mode <mode>', 'how much it may do without asking')
    .option('--trust', TRUST_HELP)
    .action(async (id: string, { trust, ...choice }: AgentChoice & { trust?: boolean }) => {
      await approveSetup(context, await context.project(), { trust })
      const request = { ...(await here()), id, ...choice }
      const worktree = await followPreparation(context, (onItem) =>
        context.call('tasks.start', request, { onItem }),
      )
      context.print(await listed(context, worktree), () => safe(worktree.path))
    })

  const note = program.command('note').description('notes that outlive a conversation')
  note
    .command('add')
    .description('leave a note')
    .argument('<text>')
    .option(...THREAD)
    .action(async (words: string, options: Options) => {
      const added = await context.call('notes.add', { ...(await here(options)), text: words })
      context.print(added, () => added.id)
    })
  note
    .command('list')
    .description('list the notes, oldest first')
    .option(...THREAD)
    .action(async (options: Options) => {
      const notes = await context.call('notes.list', await here(options))
      context.print(notes, () =>
        table(
          ['Id', 'By', 'Note'],
          notes.map((each) => [each.id, each.author, each.text]),
          'No notes.',
        ),
      )
    })

  const plan = program.command('plan').description('a thread’s plan')
  plan
    .command('show')
    .description('print the plan, tasks and notes as Markdown')
    .argument('[version]', 'print only this version of the plan', parseVersion)
    .option(...THREAD)
    .action(async (version: number | undefined, options: Options) => {
      if (version !== undefined) {
        const earlier = await context.call('threads.readPlanVersion', { ...(await here(options)), version })
        return context.print(earlier, () => plainText(earlier.plan).trimEnd())
      }
      const markdown = await context.call('threads.read', await here(options))
      context.print(markdown, () => plainText(markdown).trimEnd())
    })
  plan
    .command('write')
    .description('replace the plan with standard input')
    .option(...THREAD)
    .action(async (options: Options) => {
      const thread = await context.call('threads.writePlan', {
        ...(await here(options)),
        plan: await readInputText('The plan', MAX_PLAN_CHARS),
      })
      context.print(thread, () => `Wrote the plan of “${safe(thread.title)}”.`)
    })
  plan
    .command('history')
    .description('list the plan’s versions, newest first')
    .option(...THREAD)
    .action(async (options: Options) => {
      const versions = await context.call('threads.planVersions', await here(options))
      const rows = versions.map(({ version, author, writtenAt, firstLine }) => [
        version,
        author ?? 'unknown',
        writtenAt === null ? 'unknown' : new Date(writtenAt).toLocaleString(),
        firstLine,
      ])
      context.print(versions, () =>
        table(['Version', 'By', 'When', 'Begins'], rows, 'No plan yet. Write one with `spinney plan write`.'),
      )
    })
  plan
    .command('restore')
    .description('make an earlier version the plan again; the current one is kept too')
    .argument('<version>', 'a number from `spinney plan history`', parseVersion)
    .option(...THREAD)
    .action(async (version: number, options: Options) => {
      const thread = await context.call('threads.restorePlan', { ...(await here(options)), version })
      context.print(thread, () => `Restored version ${version} of the plan of “${safe(thread.title)}”.`)
    })
  plan
    .command('commit')
    .description('write the plan into the current checkout as Markdown, and commit that file')
    .argument('[path]', 'from the checkout’s root; by default, in docs/plans')
    .option(...THREAD)
    .action(async (path: string | undefined, options: Options) => {
      const written = await context.call('threads.commit', { ...(await here(options)), path })
      context.print(written, () => `Committed ${safe(written.path)}.`)
    })

  const thread = program
    .command('thread')
    .description('pieces of work, each with a plan, tasks, notes, worktrees and keys')
  thread
    .command('list')
    .description('list the threads')
    .action(async () => {
      const threads = await context.call('threads.list', { projectId: (await context.project()).id })
      context.print(threads, () =>
        table(
          ['Id', 'Worktrees', 'Thread'],
          threads.map((each) => [each.id, each.worktreeIds.length, each.title]),
        ),
      )
    })
  thread
    .command('new')
    .description('start a thread')
    .argument('<title>')
    .action(async (title: string) => {
      const created = await context.call('threads.create', { projectId: (await context.project()).id, title })
      context.print(created, () => created.id)
    })
  thread
    .command('join')
    .description('move a worktree into a thread, whose granted keys it may then use')
    .argument('<id>')
    .argument('<wt>', 'a worktree’s branch or path')
    .action(async (threadId: string, name: string) => {
      const joined = { threadId, worktreeId: (await context.worktree(name)).id }
      await context.call('threads.join', joined)
      context.print(joined, () => 'Joined.')
    })
}
