import { spawn } from 'node:child_process'
import type { Readable, Writable } from 'node:stream'
import { hasCode, SpinneyError } from '../../../shared/errors.ts'
import type { Environment } from './environment.ts'
import { resolveArgv } from './executables.ts'

const MAX_OUTPUT_CHARS = 32_000_000
const QUESTION_LIMIT_MS = 30_000
/** A daemon that the program started may keep its pipes open for good. */
const DRAIN_MS = 1000

export interface ProgramOptions {
  env: Environment
  limitMs: number
  cwd?: string
  signal?: AbortSignal
  input?: string | Readable
  /** Takes the standard output, which is then not collected. */
  output?: Writable
}

export interface ProgramResult {
  /** Null if it was ended, as when it ran out of time. */
  code: number | null
  stdout: string
  stderr: string
}

/** Runs a program without a shell, to its end or its time limit. Rejects only if it is missing or cancelled. */
export async function runProgram(
  command: string[],
  { env, limitMs, cwd, signal, input = '', output }: ProgramOptions,
): Promise<ProgramResult> {
  signal?.throwIfAborted()
  const [program, ...args] = resolveArgv(command, env, cwd) ?? []
  if (!program)
    throw new SpinneyError('program-not-found', `${command[0]} is not on the PATH.`, 'Install it first.')
  const child = spawn(program, args, { cwd, env, windowsHide: true })
  const result: ProgramResult = { code: null, stdout: '', stderr: '' }
  const collect = (stream: 'stdout' | 'stderr'): void =>
    void child[stream].setEncoding('utf8').on('data', (chunk: string) => {
      result[stream] = (result[stream] + chunk).slice(-MAX_OUTPUT_CHARS)
    })
  collect('stderr')
  if (output) child.stdout.pipe(output)
  else collect('stdout')
  // It may end without reading its input.
  child.stdin.on('error', () => {})
  if (typeof input === 'string') child.stdin.end(input)
  else input.pipe(child.stdin)

  const kill = (): void => {
    child.kill('SIGKILL')
    child.stdout.destroy()
  }
  const limit = setTimeout(kill, limitMs)
  signal?.addEventListener('abort', kill)
  try {
    await new Promise<void>((resolve, reject) => {
      child.once('error', reject).once('close', () => resolve())
      if (!output) child.once('exit', () => setTimeout(resolve, DRAIN_MS).unref())
    })
  } finally {
    clearTimeout(limit)
    signal?.removeEventListener('abort', kill)
  }
  signal?.throwIfAborted()
  return { ...result, code: child.exitCode }
}

/** What a program prints to its standard output, whatever its exit code. Empty if it is not installed. */
export async function outputOf(
  command: string[],
  env: Environment = process.env as Environment,
): Promise<string> {
  try {
    return (await runProgram(command, { env, limitMs: QUESTION_LIMIT_MS })).stdout.trim()
  } catch (error) {
    if (hasCode(error, 'program-not-found')) return ''
    throw error
  }
}
