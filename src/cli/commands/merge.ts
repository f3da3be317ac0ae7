import { Option } from 'commander'
import { SpinneyError } from '../../shared/errors.ts'
import type { MergeMethod } from '../../shared/methods/forge.ts'
import type { Paused, Resolution } from '../../shared/methods/paused.ts'
import type { Member, Worktree } from '../../shared/methods/worktrees.ts'
import { count } from '../../shared/text.ts'
import type { Context, Register } from '../context.ts'
import { safe, warn } from '../format.ts'
import { collect, lines, ONLY_HELP } from '../members.ts'

interface Committing {
  commit?: boolean
  message?: string
}

interface UpdateOptions extends Committing {
  rebase?: boolean
  remote?: boolean
  continue?: boolean
  abort?: boolean
  only?: boolean
  mine?: string[]
  theirs?: string[]
  resolved?: string[]
}

interface MergeOptions extends Committing {
  squash?: boolean
  method?: MergeMethod
  head?: string
  local?: boolean
  reconcile?: boolean
}

const SETUP_RAN = ' The setup ran again, for its dependencies and migrations.'

function settling(flag: string, description: string): Option {
  return new Option(`${flag} <file>`, description).argParser(collect).conflicts('abort')
}

/** A name that is not UTF-8 reaches a program with its odd bytes replaced. */
function conflictNamed(paused: Paused | null, name: string): string {
  const all = paused?.conflicts ?? []
  const exact = all.find(({ paths }) => paths.includes(name))
  const alike = all.filter(({ path }) => Buffer.from(path).toString() === name)
  const conflict = exact ?? (alike.length === 1 ? alike[0] : undefined)
  if (conflict) return conflict.path
  throw new SpinneyError(
    'no-conflict',
    `There is no conflict in ${name}.`,
    'Name a file as `spinney update <wt> --continue` lists it.',
  )
}

/** Returns the folders that hold the files as they were. */
async function settle(
  context: Context,
  worktreeId: string,
  choices: [Resolution, string][],
): Promise<string[]> {
  const paused = await context.call('review.paused', { worktreeId })
  const requests = choices.map(([take, name]) => ({ worktreeId, take, path: conflictNamed(paused, name) }))
  const folders: string[] = []
  for (const request of requests) {
    const { keptIn, warnings } = await context.call('merge.resolve', request)
    warnings.forEach(warn)
    if (keptIn) folders.push(keptIn)
  }
  return folders
}

/** The worktree itself, or else the first member of its task in which something is paused. */
async function pausedMember(context: Context, { id, members = [] }: Worktree): Promise<string> {
  const paused: Member[] = []
  for (const member of members.filter(({ state }) => state !== 'missing'))
    if ((await context.call('review.summary', { worktreeId: member.worktreeId })).paused) paused.push(member)
  return (paused.find(({ worktreeId }) => worktreeId === id) ?? paused[0])?.worktreeId ?? id
}

function describeKept(folders: string[]): string {
  return folders.length > 0
    ? ` The files as they were are kept for 30 days in ${safe(folders.join(', '))}.`
    : ''
}

export const register: Register = (program, context) => {
  program
    .command('update')
    .description('fetch, and bring the base’s new commits into a worktree')
    .argument('<wt>', 'a worktree’s branch or path')
    .option('--rebase', 'rebase instead of merging')
    .option('--remote', 'take in what others pushed to this branch instead')
    .option('--commit', 'commit uncommitted changes first')
    .option('-m, --message <text>', 'the message of that commit')
    .option('--only', ONLY_HELP)
    .addOption(new Option('--continue', 'go on after resolving conflicts').conflicts('abort'))
    .option('--abort', 'give up an update that stopped at conflicts')
    .addOption(settling('--mine', 'settle a conflict with this branch’s side, also in a rebase'))
    .addOption(settling('--theirs', 'settle a conflict with the other side'))
    .addOption(settling('--resolved', 'settle a conflict with the file as it is now'))
    .action(
      async (
        name: string,
        { remote, abort, continue: goOn, mine, theirs, resolved, ...options }: UpdateOptions,
      ) => {
        const isSettling = abort || goOn || mine || theirs || resolved
        const asked = await context.worktree(name)
        const worktreeId = isSettling && !options.only ? await pausedMember(context, asked) : asked.id
        if (abort) {
          const { keptIn } = await context.call('merge.abort', { worktreeId })
          const kept = describeKept(keptIn ? [keptIn] : [])
          return context.print({ aborted: true, keptIn }, () => `The update was taken back.${kept}`)
        }
        const taking = (take: Resolution, files: string[] = []): [Resolution, string][] =>
          files.map((file) => [take, file])
        const choices = [...taking('mine', mine), ...taking('theirs', theirs), ...taking('file', resolved)]
        const kept = choices.length > 0 ? await settle(context, worktreeId, choices) : []
        if (goOn) {
          const caughtUp = await context.call('merge.continue', { worktreeId }).catch((error: unknown) => {
            if (kept.length > 0) warn(describeKept(kept).trim())
            throw error
          })
          caughtUp.warnings.forEach(warn)
          return context.print(
            { aborted: false, ...caughtUp, kept },
            () => `Updated.${caughtUp.prepared ? SETUP_RAN : ''}${describeKept(kept)}`,
          )
        }
        if (choices.length > 0)
          return context.print(
            { settled: choices.length, kept },
            () => `Settled ${count(choices.length, 'conflict')}.${describeKept(kept)}`,
          )
        const updated = await context.call('merge.update', {
          worktreeId,
          from: remote ? 'remote' : 'base',
          ...options,
        })
        updated.warnings.forEach(warn)
        context.print(updated, () =>
          lines(updated, ({ branch, from, commits, prepared }) =>
            safe(
              commits > 0
                ? `${branch} took in ${count(commits, 'commit')} from ${from}.${prepared ? SETUP_RAN : ''}`
                : `${branch} is up to date with ${from}.`,
            ),
          ),
        )
      },
    )

  program
    .command('push')
    .description('push a worktree’s branch')
    .argument('<wt>', 'a worktree’s branch or path')
    .option('--force', 'after a rebase or an amend; it never replaces someone else’s commits')
    .option('--only', ONLY_HELP)
    .action(async (name: string, options: { force?: boolean; only?: boolean }) => {
      const pushed = await context.call('merge.push', {
        worktreeId: (await context.worktree(name)).id,
        ...options,
      })
      context.print(pushed, () =>
        lines(pushed, ({ branch, remote }) => safe(`Pushed ${branch} to ${remote}.`)),
      )
    })

  program
    .command('merge')
    .description('merge a worktree’s branch: through its pull request if it has one, else locally')
    .argument('<wt>', 'a worktree’s branch or path')
    .option('--squash', 'as one commit')
    .addOption(
      new Option('--method <method>', 'how a pull request is merged')
        .choices(['merge', 'squash', 'rebase'])
        .conflicts('squash'),
    )
    .option('--head <commit>', 'refuse unless the branch is at this full commit id')
    .option('--local', 'merge here, even if there is a pull request')
    .option('--commit', 'commit uncommitted changes first')
    .option('-m, --message <text>', 'the message of the commits that this makes')
    .option('--reconcile', 'if the base and its remote have diverged, merge them first')
    .action(async (name: string, { reconcile, ...options }: MergeOptions) => {
      const { id: worktreeId } = await context.worktree(name)
      if (reconcile) await context.call('merge.reconcileBase', { worktreeId })
      const merged = await context.call('merge.run', { worktreeId, ...options })
      merged.warnings.forEach(warn)
      const what = merged.pullRequest ? `#${merged.pullRequest} (${merged.branch})` : merged.branch
      context.print(merged, () =>
        safe(
          merged.commit
            ? `Merged ${what} into ${merged.base} as ${merged.commit.slice(0, 7)}.`
            : `${what} is in the merge queue of ${merged.base}.`,
        ),
      )
    })
}
