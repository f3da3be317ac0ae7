import { Option } from 'commander'
import type { Discussion, ForgeKind, PullRequest } from '../../shared/methods/forge.ts'
import { placeOf, standingOf } from '../../shared/pull-requests.ts'
import { quoted } from '../../shared/quoting.ts'
import { count } from '../../shared/text.ts'
import type { Register } from '../context.ts'
import { safe, table, warn } from '../format.ts'
import { lines, ONLY_HELP } from '../members.ts'
import { readInputText } from '../standard-input.ts'

/** Well over any forge's, which the host checks. */
const MAX_TOKEN_CHARS = 2000

interface Options {
  title?: string
  body?: string
  draft?: boolean
  ready?: boolean
  status?: boolean
  only?: boolean
}

/** Every line of a remark is quoted, so that none passes for Spinney's own. */
function describeDiscussion(discussion: Discussion): string {
  return [
    placeOf(discussion) + (discussion.resolved ? ' (resolved)' : ''),
    ...discussion.remarks.map(({ author, body }) => `${safe(author)} wrote:\n${quoted(body)}`),
  ].join('\n')
}

function describe(pull: PullRequest | null): string {
  if (!pull) return 'It has no pull request.'
  const summary = [
    `#${pull.number} ${pull.title}: ${standingOf(pull).text}`,
    ...pull.checks.map(({ name, state, optional }) => `${name}: ${state}${optional ? ' (optional)' : ''}`),
    ...(pull.hiddenChecks ? ['The token may not read all of its checks.'] : []),
    ...pull.reviews.map(({ author, state }) => `${author}: ${state}`),
    ...(pull.unresolved > 0 ? [count(pull.unresolved, 'unresolved comment')] : []),
    pull.url,
  ]
  return [summary.map(safe).join('\n'), ...(pull.discussions ?? []).map(describeDiscussion)].join('\n\n')
}

export const register: Register = (program, context) => {
  program
    .command('pr')
    .description('push a worktree’s branch and open its pull request')
    .argument('<wt>', 'a worktree’s branch or path')
    .option('--title <text>', 'by default, from the task or the commit')
    .option('--body <text>', 'by default, from the task, the commits and the repository’s template')
    .option('--draft', 'open it as a draft')
    .addOption(
      new Option('--ready', 'make its draft ready for review').conflicts([
        'title',
        'body',
        'draft',
        'status',
      ]),
    )
    .addOption(
      new Option('--status', 'only show its checks, reviews and comments').conflicts([
        'title',
        'body',
        'draft',
      ]),
    )
    .option('--only', ONLY_HELP)
    .action(async (name: string, { ready, status, ...options }: Options) => {
      const { id: worktreeId, members = [] } = await context.worktree(name)
      const pull = await context.call(
        status ? 'forge.pullRequest' : ready ? 'forge.markReady' : 'forge.open',
        { worktreeId, ...options },
      )
      const writable = members.filter(
        ({ state, readOnly }) => state !== 'missing' && !readOnly && !options.only,
      )
      for (const each of status || ready ? [] : writable.length > 0 ? writable : [{ worktreeId, name: '' }]) {
        const left = (await context.call('review.summary', { worktreeId: each.worktreeId })).uncommitted
        if (left > 0) warn(`It lacks ${count(left, 'uncommitted file')}${each.name && ` of ${each.name}`}.`)
      }
      context.print(pull, () => (pull ? lines(pull, describe) : describe(pull)))
    })

  const account = program.command('account').description('the tokens for GitHub, Gitea and Forgejo')
  account
    .command('add')
    .description('check the token on standard input, and keep it in the keychain')
    .argument('<url>', 'the forge’s address, such as https://github.com')
    .addOption(
      new Option('--kind <kind>', 'gitea stands for Forgejo too')
        .choices(['github', 'gitea'])
        .makeOptionMandatory(),
    )
    .action(async (url: string, { kind }: { kind: ForgeKind }) => {
      if (process.stdin.isTTY) process.stderr.write('Paste the token, then press Enter and Ctrl+D.\n')
      const token = await readInputText('The token', MAX_TOKEN_CHARS)
      const added = await context.call('accounts.add', { url, kind, token })
      context.print(added, () => safe(`Signed in to ${added.url} as ${added.login}.`))
    })
  account
    .command('list')
    .description('list the forges whose token is in the keychain')
    .action(async () => {
      const accounts = await context.call('accounts.list', {})
      context.print(accounts, () =>
        table(
          ['Forge', 'Kind', 'User'],
          accounts.map(({ url, kind, login }) => [url, kind, login]),
          'No token is kept.',
        ),
      )
    })
  account
    .command('remove')
    .description('forget a forge’s token')
    .argument('<url>')
    .action(async (url: string) => {
      await context.call('accounts.remove', { url })
      context.print({ url }, () => safe(`Forgot the token for ${url}.`))
    })
}
