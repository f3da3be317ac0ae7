import { relative } from 'node:path'
import { InvalidArgumentError, type Command } from 'commander'
import { SpinneyError } from '../../shared/errors.ts'
import type { Group } from '../../shared/methods/groups.ts'
import type { Project } from '../../shared/methods/projects.ts'
import { listSome, plainText } from '../../shared/text.ts'
import { approveSetup, approveSetups, TRUST_HELP } from '../approval.ts'
import type { Register } from '../context.ts'
import { describeGroup, followGroup } from '../follow-group.ts'
import { aimed, safe, table, warn } from '../format.ts'
import { collect } from '../members.ts'

interface RunOptions {
  agent?: string
  model?: string
  permissionMode?: string
  max?: number
  budget?: number
  trust?: boolean
}

const GROUP = ['[id]', 'a group; by default, the latest'] as const
const LANE_ACTIONS = {
  land: 'send a ready lane to the landing queue; lanes land in dependency order',
  pr: 'open a ready lane’s pull request, once what it depends on has merged',
  retry: 'run a failed or skipped lane again; after a conflict, on the base as it is now',
  stop: 'stop a lane and its agent',
  skip: 'leave out a lane, and those that depend on it',
  keep: 'keep this variation, and delete the others’ worktrees',
} as const

function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give a whole number above 0.')
}

function withRunOptions(command: Command): Command {
  return command
    .option('--agent <name>', 'the coder, and every role that names no agent of its own')
    .option('--model <name>', 'that agent’s model')
    .option('--permission-mode <mode>', 'ask, edits, auto or bypass; by default, the project’s')
    .option('--max <count>', 'how many lanes may work at once', wholeNumber)
    .option('--budget <tokens>', 'stop once this many tokens are used', wholeNumber)
    .option('--trust', TRUST_HELP)
}

export const register: Register = (program, context) => {
  const all = async (): Promise<Group[]> =>
    context.call('groups.list', { projectId: (await context.project()).id, refresh: true })
  async function find(id: string | undefined): Promise<Group> {
    const group = (await all()).findLast((each) => (id ?? each.id) === each.id)
    if (group) return group
    throw new SpinneyError(
      'group-not-found',
      `There is no group${id ? ` ${id}` : ''}.`,
      'Start one with `spinney orchestrate` or `spinney parallel`.',
    )
  }
  async function trusted(trust: boolean | undefined): Promise<string> {
    const project = await context.project()
    await approveSetup(context, project, { trust })
    return project.id
  }
  async function follow(started: Group): Promise<void> {
    const group = await followGroup(context, started)
    context.print(group, () => describeGroup(group))
  }
  /** All that were interrupted; if none was, the latest. */
  async function resume(id: string | undefined): Promise<void> {
    const latest = await find(id)
    const interrupted = id ? [] : (await all()).filter(({ state }) => state === 'paused')
    for (const { id: groupId } of interrupted.length > 0 ? interrupted : [latest])
      await context.call('groups.resume', { groupId })
    for (const earlier of interrupted.slice(0, -1)) await followGroup(context, earlier)
    await follow(interrupted.at(-1) ?? latest)
  }

  withRunOptions(program.command('orchestrate'))
    .description(
      'plan a goal, then code, check and review its tasks in parallel; `orchestrate resume [id]` carries on after a stop',
    )
    .argument('<goal>')
    .argument('[id]', 'with `resume`, the group')
    .option('--auto', 'skip the plan’s approval, and land what passes its checks and its review')
    .option('--plan-only', 'leave the tasks in the backlog')
    .option('--base <branch>', 'what to start from and land on')
    .option(
      '--with <dir>',
      'another repository that the planner may give its tasks; repeat it for more',
      collect,
    )
    .action(
      async (
        goal: string,
        id: string | undefined,
        { trust, with: dirs, ...options }: RunOptions & { with?: string[] },
        command: Command,
      ) => {
        if (goal !== 'resume' && id !== undefined) command.error('Put the goal in quotes.')
        const projectId = await trusted(trust)
        if (goal === 'resume') return resume(id)
        const others: Project[] = []
        for (const dir of dirs ?? [])
          others.push(await context.call('projects.add', { path: context.resolve(dir) }))
        await approveSetups(context, others, { trust })
        const request = { projectId, goal, with: dirs && others.map((other) => other.id), ...options }
        await follow(await context.call('groups.orchestrate', request))
      },
    )

  withRunOptions(program.command('parallel'))
    .description('run a task file: each task goes Plan, Implement, Check, PR in its own worktree')
    .argument('[file]', 'by default, worktree.yaml in the main checkout')
    .action(async (given: string | undefined, { trust, ...options }: RunOptions) => {
      const file = given && relative((await context.project()).path, context.resolve(given))
      await follow(
        await context.call('groups.parallel', { projectId: await trusted(trust), file, ...options }),
      )
    })

  program
    .command('vary')
    .description('give one task to several agents, to compare and keep one')
    .argument('<task>')
    .argument('<agents...>', 'two to six, each as name or name:model')
    .option('--permission-mode <mode>', 'ask, edits, auto or bypass; by default, the project’s')
    .option('--trust', TRUST_HELP)
    .action(async (task: string, names: string[], { trust, permissionMode }: RunOptions) => {
      const agents = names
        .map((name) => name.split(/:(.*)/))
        .map(([agent, model]) => ({ agent, model, permissionMode }))
      await follow(await context.call('groups.vary', { projectId: await trusted(trust), task, agents }))
    })

  program
    .command('status')
    .description('list the groups, with each lane’s phase and branch')
    .action(async () => {
      const groups = await all()
      context.print(
        groups,
        () =>
          groups.map(describeGroup).join('\n\n') ||
          (process.stdout.isTTY ? aimed('No groups. Start one with `spinney orchestrate "<goal>"`.') : ''),
      )
    })

  const group = program.command('group').description('one run of a goal or a task file')
  group
    .command('run')
    .description('approve the plan, and run its open tasks')
    .argument(...GROUP)
    .action(async (id: string | undefined) => {
      const found = await find(id)
      await context.call('groups.approve', { groupId: found.id })
      await follow(found)
    })
  group
    .command('land')
    .description(
      'land all its ready lanes, in dependency order; exit with 1 if any lane has still not landed',
    )
    .argument(...GROUP)
    .action(async (id: string | undefined) => {
      const lanes = await context.call('groups.landAll', { groupId: (await find(id)).id })
      const rows = lanes.map((each) => [
        each.id,
        each.landed ? 'landed' : 'not landed',
        each.branch,
        each.reason,
      ])
      context.print(lanes, () => table(['Lane', 'Result', 'Branch', 'Why'], rows))
      if (lanes.some(({ landed }) => !landed)) process.exitCode = 1
    })
  group
    .command('stop')
    .description('stop it and its agents; it can be resumed')
    .argument(...GROUP)
    .action(async (id: string | undefined) => {
      const groupId = (await find(id)).id
      await context.call('groups.stop', { groupId })
      context.print(await find(groupId), () => 'Stopped.')
    })
  group
    .command('budget')
    .description('set its token budget')
    .argument('<id>')
    .argument('[tokens]', 'leave it out for no budget', wholeNumber)
    .action(async (groupId: string, budget: number | undefined) => {
      await context.call('groups.setBudget', { groupId, budget: budget ?? null })
      context.print(await find(groupId), () => 'Set.')
    })
  group
    .command('clean')
    .description('stop it and remove its worktrees; unmerged branches stay')
    .argument(...GROUP)
    .action(async (id: string | undefined) => {
      const result = await context.call('groups.clean', { groupId: (await find(id)).id })
      for (const why of result.keptWorktrees) warn(plainText(why))
      context.print(
        result,
        () =>
          `Cleaned up.${result.keptBranches.length > 0 ? ` Kept ${safe(listSome(result.keptBranches, 50))}.` : ''}`,
      )
    })

  const lane = program.command('lane').description('one task of a group')
  for (const [action, description] of Object.entries(LANE_ACTIONS) as [keyof typeof LANE_ACTIONS, string][]) {
    lane
      .command(action)
      .description(description)
      .argument('<lane>', 'its branch or id')
      .action(async (name: string) => {
        const groups = await all()
        const [found] = (['branch', 'id'] as const).flatMap((key) =>
          groups
            .toReversed()
            .flatMap((each) =>
              each.lanes.filter((candidate) => candidate[key] === name).map(({ id }) => ({ each, id })),
            ),
        )
        if (!found)
          throw new SpinneyError(
            'lane-not-found',
            `There is no lane ${name}.`,
            'Run `spinney status` to see them.',
          )
        await context.call('groups.lane', { groupId: found.each.id, lane: found.id, action })
        if (action === 'land' || action === 'pr' || action === 'retry') return follow(found.each)
        const now = await find(found.each.id)
        context.print(now, () => describeGroup(now))
      })
  }
}
