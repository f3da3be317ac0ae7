import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { constants } from 'node:os'
import { pipeline } from 'node:stream/promises'
import { hasCode } from '../shared/errors.ts'
import { safe } from './format.ts'

/** What a shell exits with for a program that is not there. */
const NOT_FOUND = 127

function after(mark: string): (chunks: AsyncIterable<Buffer>) => AsyncIterable<Buffer> {
  return async function* (chunks) {
    let before: Buffer | null = Buffer.alloc(0)
    for await (const chunk of chunks) {
      if (!before) {
        yield chunk
        continue
      }
      before = Buffer.concat([before.subarray(-mark.length), chunk])
      if (!before.includes(mark)) continue
      yield before.subarray(before.indexOf(mark) + mark.length)
      before = null
    }
  }
}

/**
 * Runs a command on this one's input and output. Resolves with the exit code that a shell would report. With
 * `outputMark`, what it prints up to that is left out.
 */
export async function runAttached(
  [program = '', ...args]: string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
  outputMark?: string,
): Promise<number> {
  const child = spawn(program, args, {
    cwd,
    env,
    stdio: ['inherit', outputMark ? 'pipe' : 'inherit', 'inherit'],
  })
  const passed =
    outputMark &&
    child.stdout &&
    pipeline(child.stdout, after(outputMark), process.stdout, { end: false }).catch(() => {})
  // The terminal sends Ctrl+C to the command itself, which decides whether to end.
  process.on('SIGINT', () => process.stdin.isTTY || child.kill('SIGINT'))
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal))
  try {
    await once(child, 'exit')
    await passed
    return child.exitCode ?? 128 + constants.signals[child.signalCode ?? 'SIGKILL']
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'EACCES')) throw error
    process.stderr.write(
      `error: ${safe(program)} is no program that can be run in ${safe(cwd)}.\nGive the program and each argument apart; no shell splits them.\n`,
    )
    return NOT_FOUND
  }
}
