import { hasCode, messageOf } from '../../shared/errors.ts'
import { isOver } from '../../shared/kinds.ts'
import type { Landing } from '../../shared/methods/landing.ts'
import { count, listSome, plainText } from '../../shared/text.ts'
import { approveSetups, setupOf, TRUST_HELP } from '../approval.ts'
import type { Context, Register } from '../context.ts'
import { aimed, safe, table, warn } from '../format.ts'
import { ONLY_HELP, projectsOf } from '../members.ts'

interface Options {
  squash?: boolean
  commit?: boolean
  message?: string
  update?: boolean
  push?: boolean
  cancel?: boolean
  only?: boolean
  trust?: boolean
}

/** A base that has moved, and in a task with several repositories whose it is. */
interface Moved {
  projectId: string
  base: string
  name?: string
}

const tell = (line: string): void => void process.stderr.write(`${aimed(safe(line))}\n`)

/** The queue outlives its host, and so does the wait for it. */
async function follow(context: Context, open: Set<string>, ended: Map<string, Landing>): Promise<void> {
  const wait = async (worktreeId: string): Promise<void> => {
    let last = ''
    const onItem = ({ branch, state, detail }: Landing): void => {
      if (detail && detail !== last && (!context.json || state === 'waiting'))
        tell(`${branch}: ${state === 'waiting' ? 'Waiting. ' : ''}${detail}`)
      last = detail
    }
    ended.set(worktreeId, await context.call('landing.wait', { worktreeId }, { onItem }))
    open.delete(worktreeId)
  }
  await Promise.all([...open].map(wait)).catch(async (error: unknown) => {
    if (!hasCode(error, 'host-lost')) throw error
    await context.disconnect()
    await follow(context, open, ended)
  })
}

/** Ctrl+C takes those that have not ended out of the queue. */
async function land(context: Context, worktreeIds: string[], options: Options): Promise<Landing[]> {
  if (process.env.SPINNEY_AGENT_TOKEN)
    return Promise.all(
      worktreeIds.map((worktreeId) => context.call('landing.request', { worktreeId, ...options })),
    )
  const queued = await context.call('landing.add', { worktreeIds, ...options })
  const [open, ended] = [new Set(queued.map(({ worktreeId }) => worktreeId)), new Map<string, Landing>()]
  const cancel = (): void => {
    for (const worktreeId of [...open].reverse())
      context.call('landing.cancel', { worktreeId }).catch(() => {})
  }
  process.once('SIGINT', cancel)
  await follow(context, open, ended).finally(() => process.off('SIGINT', cancel))
  return queued.map((landing) => ended.get(landing.worktreeId) ?? landing)
}

async function followUp(
  context: Context,
  { projectId, base, name }: Moved,
  { update, push }: Options,
): Promise<void> {
  const place = { projectId, base }
  const say = (line: string): void => tell(name ? `${name}: ${line}` : line)
  if (update)
    for (const { branch, skipped } of await context.call('landing.updateOthers', place))
      say(skipped ? `${branch} was not updated. ${skipped}` : `Updated ${branch}.`)
  const { behind, unpushed } = await context.call('landing.offers', place)
  if (push && unpushed > 0)
    say(`Pushed ${place.base} to ${(await context.call('landing.pushBase', place)).remote}.`)
  if (context.json) return
  if (!update && behind > 0)
    say(`${count(behind, 'worktree')} behind ${place.base}: \`spinney update <wt>\`, or --update next time.`)
  if (!push && unpushed > 0)
    say(`${count(unpushed, 'commit')} on ${place.base} to push: \`git push\`, or --push next time.`)
}

export const register: Register = (program, context) => {
  program
    .command('conflicts')
    .description('list the worktrees that would conflict, and suggest a landing order')
    .action(async () => {
      const { pairs, order, skipped } = await context.call('conflicts.forecast', {
        projectId: (await context.project()).id,
      })
      for (const { branch, why } of skipped) warn(`${branch} was left out. ${why}`)
      context.print({ pairs: pairs.map(({ a, b, files }) => ({ a, b, files })), order }, () =>
        [
          table(
            ['Branch', 'Conflicts with', 'In'],
            pairs.map(({ a, b, files }) => [a, b, listSome(files)]),
            'No conflict is coming.',
          ),
          order.length > 1 && safe(`Landing order: ${order.join(', ')}`),
        ]
          .filter(Boolean)
          .join('\n'),
      )
    })

  program
    .command('land')
    .description('test each worktree merged onto its base, in turn, and land those that pass')
    .argument('<wt...>', 'worktrees, by branch or path')
    .option('--squash', 'each as one commit')
    .option('--commit', 'commit uncommitted changes first')
    .option('-m, --message <text>', 'the message of the commits that this makes')
    .option('--update', 'afterwards, update the other worktrees')
    .option('--push', 'afterwards, push the base')
    .option('--cancel', 'take them out of the queue instead')
    .option('--only', ONLY_HELP)
    .option('--trust', TRUST_HELP)
    .action(async (names: string[], { trust, cancel, ...options }: Options) => {
      const worktrees = await context.worktrees(names)
      const worktreeIds = worktrees.map(({ id }) => id)
      if (cancel) {
        const projectIds = new Set(worktrees.map(({ projectId }) => projectId))
        const lists = await Promise.all(
          [...projectIds].map((projectId) => context.call('landing.list', { projectId })),
        )
        const queued = lists.flat().filter((each) => worktreeIds.includes(each.worktreeId) && !isOver(each))
        for (const { worktreeId } of queued.toReversed()) await context.call('landing.cancel', { worktreeId })
        return context.print(
          queued.map(({ branch }) => ({ branch, result: 'cancelled' })),
          () => `Took ${count(queued.length, 'worktree')} out of the queue.`,
        )
      }
      for (const worktree of worktrees) {
        const projects = projectsOf(worktree)
        const setups = await Promise.all(projects.map((project) => setupOf(context, project)))
        if (trust || setups.some(({ checks }) => checks.length > 0))
          await approveSetups(context, projects, { trust })
      }
      const ended = await land(context, worktreeIds, options)
      if (ended.some(({ state }) => state !== 'landed')) process.exitCode = 1
      if (ended.some(({ checked }) => !checked))
        warn('No checks are configured. Add `checks` to the setup, in Settings or .spinney/worktree.json.')
      const moved = ended
        .filter(({ state }) => state === 'landed')
        .flatMap(
          (landing): Moved[] => landing.members?.filter(({ result }) => result === 'landed') ?? [landing],
        )
      const bases = new Map(moved.map((each) => [`${each.projectId} ${each.base}`, each]))
      for (const base of process.env.SPINNEY_AGENT_TOKEN ? [] : bases.values())
        await followUp(context, base, options).catch((error: unknown) => {
          warn(messageOf(error))
          process.exitCode = 1
        })
      context.print(
        ended.map(({ branch, state, detail, commit, output, members }) => ({
          branch,
          result: state,
          detail,
          commit,
          output,
          members: members?.map(({ name, base, result, commit }) => ({ name, base, result, commit })),
        })),
        () =>
          ended
            .map(({ branch, detail, output }) =>
              [safe(`${branch}: ${detail}`), output && plainText(output).replace(/^/gm, '    ')]
                .filter(Boolean)
                .join('\n'),
            )
            .join('\n'),
      )
    })
}
