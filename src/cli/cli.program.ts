import { CommanderError } from 'commander'
import { toFailure } from '../shared/errors.ts'
import type { Failure } from '../shared/failure.ts'
import { plainText } from '../shared/text.ts'
import { endWithLogin } from './end-with-login.ts'
import { aimed, styled } from './format.ts'
import { createProgram } from './program.ts'

const WRONG_USAGE = 2

const { program, context } = createProgram()

function report({ code, message, hint }: Failure, exitCode: number): void {
  const failure = { code, message, hint: aimed(hint) }
  process.exitCode = exitCode
  if (context.json) return context.print({ error: failure }, () => '')
  process.stderr.write(
    `${styled('red', 'error:', process.stderr)} ${plainText(failure.message)}\n${plainText(failure.hint)}\n`,
  )
}

endWithLogin()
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
