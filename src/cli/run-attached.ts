import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { constants } from 'node:os'
import { hasCode } from '../shared/errors.ts'
import { safe } from './format.ts'

/** What a shell exits with for a program that is not there. */
const NOT_FOUND = 127

/** Runs a command on this one's input and output. Resolves with the exit code that a shell would report. */
export async function runAttached(
  [program = '', ...args]: string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<number> {
  const child = spawn(program, args, { cwd, env, stdio: 'inherit' })
  // The terminal sends Ctrl+C to the command itself, which decides whether to end.
  process.on('SIGINT', () => process.stdin.isTTY || child.kill('SIGINT'))
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal))
  try {
    await once(child, 'exit')
    return child.exitCode ?? 128 + constants.signals[child.signalCode ?? 'SIGKILL']
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'EACCES')) throw error
    process.stderr.write(
      `error: ${safe(program)} is no program that can be run in ${safe(cwd)}.\nGive the program and each argument apart; no shell splits them.\n`,
    )
    return NOT_FOUND
  }
}
