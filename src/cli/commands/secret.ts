import type { Command } from 'commander'
import type { Input } from '../../shared/contract.ts'
import { hasCode, SpinneyError } from '../../shared/errors.ts'
import type { Secret } from '../../shared/methods/secrets.ts'
import { count, plainText } from '../../shared/text.ts'
import type { Context, Register } from '../context.ts'
import { parseDuration } from '../duration.ts'
import { safe, table, warn } from '../format.ts'
import { readValue } from '../secret-input.ts'
import { withSecretQuestions } from '../secret-questions.ts'

const WORKTREE_HELP = 'a worktree’s branch or path'
const when = (time: number): string => new Date(time).toLocaleString('sv')

interface SetOptions {
  global?: boolean
  origin?: string
  header?: string
  format?: string
  methods?: string
  paths?: string
}

/** Outside a repository there is no project, and only shared secrets apply. */
function projectHere(context: Context): Promise<string | undefined> {
  return context.project().then(
    ({ id }) => id,
    (error: unknown) => (hasCode(error, 'not-a-repository') ? undefined : Promise.reject(error)),
  )
}

async function usable(context: Context): Promise<Secret[]> {
  const projectId = await projectHere(context)
  return (await context.call('secrets.list', { projectId })).filter(
    (secret) => projectId || !secret.projectId,
  )
}

async function named(context: Context, name: string): Promise<Secret> {
  const secret = (await usable(context)).find((one) => one.name === name)
  if (secret) return secret
  throw new SpinneyError(
    'secret-not-found',
    `There is no secret named ${name} here.`,
    'See `spinney secret list`.',
  )
}

function registerStorage(secret: Command, context: Context): void {
  secret
    .command('set')
    .description('store or replace a key in the keychain; the value is read from standard input')
    .argument('<NAME>', 'the variable that commands get it as')
    .option('--global', 'for all projects')
    .option('--origin <url>', 'the one API that the gateway sends it to')
    .option('--header <name>', 'the header that carries it (Authorization)')
    .option('--format <text>', 'that header’s text ("Bearer {value}")')
    .option('--methods <list>', 'allow only these, such as GET,POST')
    .option('--paths <list>', 'allow only these and what is below them, such as /v1/charges')
    .action(
      async (
        name: string,
        { global, origin, header, format, methods, paths }: SetOptions,
        command: Command,
      ) => {
        if (!origin && (header ?? format ?? methods ?? paths)) command.error('The API options need --origin.')
        const api = origin
          ? { origin, header, format, methods: methods?.split(','), paths: paths?.split(',') }
          : undefined
        const projectId = global ? null : ((await projectHere(context)) ?? null)
        const change: Input<'secrets.set'> = { name, projectId, api, value: await readValue(name) }
        const result = await context.call('secrets.set', change)
        result.warnings.forEach(warn)
        context.print(result, () => `Stored ${name} for ${projectId ? 'this project' : 'all projects'}.`)
      },
    )
  secret
    .command('list')
    .description('the names and grants of the keys that this project can use')
    .action(async () => {
      const secrets = await usable(context)
      const rows = secrets.map(({ name, projectId, api, grants }) => [
        name,
        projectId ? 'project' : 'all',
        api?.origin ?? '-',
        grants.map(({ holder }) => holder).join(', ') || '-',
      ])
      context.print(secrets, () =>
        table(
          ['Name', 'For', 'API', 'Granted to'],
          rows,
          'No secrets. Add one with `spinney secret set NAME`.',
        ),
      )
    })
  secret
    .command('delete')
    .description('delete a key from the keychain')
    .argument('<NAME>')
    .action(async (name: string) => {
      await context.call('secrets.delete', { id: (await named(context, name)).id })
      context.print({ name }, () => `Deleted ${name}.`)
    })
  secret
    .command('import')
    .description('move entries of a dotenv file to the keychain; with no names, list them')
    .argument('[file]', 'from the main checkout’s root')
    .argument('[NAME...]', 'the entries to move')
    .option('--rewrite', 'also cut them from the original')
    .action(async (file: string | undefined, names: string[], { rewrite }: { rewrite?: boolean }) => {
      const { id: projectId } = await context.project()
      if (file && names.length > 0) {
        const result = await context.call('secrets.import', { projectId, file, names, rewrite })
        result.warnings.forEach(warn)
        return context.print(result, () => `Moved ${count(names.length, 'key')} to the keychain.`)
      }
      const files = (await context.call('secrets.keyFiles', { projectId })).filter(
        (one) => one.file === (file ?? one.file),
      )
      const rows = files.flatMap((one) =>
        one.entries.map(({ name, looksSecret, imported }) => [
          one.file,
          name,
          imported ? 'imported' : looksSecret ? 'looks like a key' : '',
        ]),
      )
      context.print(files, () =>
        table(['File', 'Entry', ''], rows, 'The main checkout has no such ignored dotenv file.'),
      )
    })
}

function registerGrants(secret: Command, context: Context): void {
  secret
    .command('grant')
    .description('let a worktree, and the others of its thread, use a key for a time')
    .argument('<NAME>')
    .argument('<wt>', WORKTREE_HELP)
    .option('--only', 'this worktree alone, and not its thread')
    .option('--always', 'do not ask before each command')
    .option('--for <time>', 'such as 30m or 7d (1h)', parseDuration)
    .action(
      async (name: string, worktree: string, options: { only?: boolean; always?: boolean; for?: number }) => {
        const { id: worktreeId, projectId } = await context.worktree(worktree)
        const grant = await context.call('secrets.grant', {
          worktreeId,
          name,
          only: options.only,
          always: options.always,
          seconds: options.for,
        })
        const threads = options.only ? [] : await context.call('threads.list', { projectId })
        const shared = threads.some(({ worktreeIds }) => worktreeIds.includes(worktreeId))
        const holder = shared ? `every worktree of the thread “${grant.holder}”` : grant.holder
        context.print(
          { name, ...grant },
          () => `Granted ${name} to ${safe(holder)} until ${when(grant.expiresAt)}.`,
        )
      },
    )
  secret
    .command('revoke')
    .description('take a key’s grants back, and end what is using it')
    .argument('<NAME>')
    .argument('[wt]', 'only this worktree’s')
    .action(async (name: string, worktree: string | undefined) => {
      const worktreeId = worktree && (await context.worktree(worktree)).id
      const result = await context.call('secrets.revoke', { id: (await named(context, name)).id, worktreeId })
      context.print({ name, ...result }, () => `Revoked ${count(result.revoked, 'grant')}.`)
    })
  secret
    .command('request')
    .description('ask the user to grant keys to the worktree of the current folder')
    .argument('<NAME[,NAME…]>')
    .option('--reason <text>', 'what they are for', '')
    .action(async (list: string, { reason }: { reason: string }) => {
      const { id: worktreeId } = await context.worktree()
      const names = list.split(',')
      await withSecretQuestions(
        context,
        (id) => id === worktreeId,
        () => context.call('secrets.request', { worktreeId, names, reason }),
      )
      context.print({ names }, () => 'Granted.')
    })
  secret
    .command('log')
    .description('the latest uses and refusals')
    .action(async () => {
      const entries = await context.call('secrets.log', {})
      const rows = entries
        .toReversed()
        .map(({ at, who, worktree, names, purpose, outcome }) => [
          when(at),
          who,
          worktree,
          names,
          purpose,
          outcome,
        ])
      context.print(entries, () =>
        table(['When', 'Who', 'Worktree', 'Key', 'For', 'Outcome'], rows, 'No key has been used.'),
      )
    })
}

function registerUses(secret: Command, context: Context): void {
  secret
    .command('run')
    .description('run a command with keys in its environment, and print its masked output')
    .argument('<NAME[,NAME…]>')
    .argument('<command...>', 'after --; no shell reads it')
    .option('--timeout <time>', 'end it after this long (2m)', parseDuration)
    .option('--wait <time>', 'how long to wait for the user’s answer (5m)', parseDuration)
    .action(
      async (list: string, command: string[], { timeout, wait }: { timeout?: number; wait?: number }) => {
        const { id: worktreeId } = await context.worktree()
        const request = {
          worktreeId,
          names: list.split(','),
          command,
          cwd: context.cwd,
          timeoutSeconds: timeout,
          waitSeconds: wait,
        }
        const result = await withSecretQuestions(
          context,
          (id) => id === worktreeId,
          () => context.call('secrets.run', request),
        )
        process.exitCode = result.exitCode
        if (context.json) return context.print(result, () => '')
        for (const name of ['stdout', 'stderr'] as const)
          process[name].write(process[name].isTTY ? plainText(result[name]) : result[name])
        if (result.truncated) warn('The output was cut at 1 MiB.')
        if (result.timedOut) warn('It ran past its time limit, and was ended. Allow more with --timeout.')
      },
    )
  secret
    .command('api')
    .description('print a base URL and a placeholder token that stand in for a key’s API')
    .argument('<NAME>')
    .action(async (name: string) => {
      const endpoint = await context.call('secrets.endpoint', {
        worktreeId: (await context.worktree()).id,
        name,
      })
      context.print(endpoint, () => `${endpoint.baseUrl}\n${endpoint.token}`)
    })
}

export const register: Register = (program, context) => {
  const secret = program.command('secret').description('keys that agents use without holding')
  registerStorage(secret, context)
  registerGrants(secret, context)
  registerUses(secret, context)
}
