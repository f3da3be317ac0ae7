/// <reference types="vite/types/importMeta.d.ts" />
import { Command, CommanderError } from 'commander'
import { version } from '../../package.json'
import { toFailure } from '../shared/errors.ts'
import type { Failure } from '../shared/failure.ts'
import { plainText } from '../shared/text.ts'
import { Context, type Register } from './context.ts'
import { styled } from './format.ts'

const WRONG_USAGE = 2

const program = new Command('spinney')
  .description('Run many AI coding agents at once, each in its own Git worktree.')
  .version(version)
  .option('-C <dir>', 'the repository; by default, that of the current folder')
  .option('--json', 'print one JSON value')
  .configureHelp({ showGlobalOptions: true, sortSubcommands: true })
  .configureOutput({ outputError: () => {} })
  .exitOverride()
const context = new Context(program)
for (const register of Object.values(
  import.meta.glob<Register>('./commands/*.ts', { eager: true, import: 'register' }),
)) {
  register(program, context)
}

function report(failure: Failure, exitCode: number): void {
  process.exitCode = exitCode
  if (context.json) return context.print({ error: failure }, () => '')
  process.stderr.write(
    `${styled('red', 'error:', process.stderr)} ${plainText(failure.message)}\n${plainText(failure.hint)}\n`,
  )
}

// A reader such as `head` may leave early.
process.stdout.on('error', () => process.exit())
try {
  await program.parseAsync(process.argv.slice(2), { from: 'user' })
} catch (error) {
  if (!(error instanceof CommanderError)) report(toFailure(error), 1)
  else if (error.exitCode !== 0) {
    const message =
      error.code === 'commander.help' ? 'A subcommand is missing.' : error.message.replace(/^error: /, '')
    report(
      { code: 'usage', message, hint: 'Run `spinney --help`, or `spinney <command> --help`.' },
      WRONG_USAGE,
    )
  }
} finally {
  await context.disconnect()
}
