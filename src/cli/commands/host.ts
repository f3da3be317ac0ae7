import { setTimeout as delay } from 'node:timers/promises'
import type { Call, Output } from '../../shared/contract.ts'
import { messageOf } from '../../shared/errors.ts'
import type { Diagnosis } from '../../shared/methods/host.ts'
import { runningHost } from '../connect.ts'
import type { Context, Register } from '../context.ts'
import { hangUpTerminals } from '../end-terminals.ts'
import { safe, styled, warn } from '../format.ts'

const EXIT_LIMIT_MS = 5000
const MARKS = { ok: ['green', '✓'], warning: ['yellow', '!'], failed: ['red', '✗'] } as const

async function untilGone(pid: number): Promise<void> {
  const deadline = Date.now() + EXIT_LIMIT_MS
  try {
    while (process.kill(pid, 0) && Date.now() < deadline) await delay(10)
  } catch {
    // It is gone.
  }
}

async function statusHere(): Promise<Output<'host.status'> | null> {
  const link = await runningHost()
  return link && (link.call as Call)('host.status', {}).finally(link.close)
}

function describe({ name, state, detail, fix }: Diagnosis): string {
  const [colour, mark] = MARKS[state]
  return `${styled(colour, mark)} ${safe(`${name}: ${detail}`)}${fix ? `\n  ${safe(fix)}` : ''}`
}

/** It prints each result as it comes. Ctrl+C skips to the tidying. */
async function runSelfTest(context: Context): Promise<Diagnosis[]> {
  const interrupt = new AbortController()
  // Its terminal may be gone by then.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => {
      warn('It finishes this step, then tidies up.')
      process.exitCode = 130
      interrupt.abort()
    })
  const { selfTest } = await import('../self-test/run.ts')
  return selfTest(interrupt.signal, (result) => context.json || process.stdout.write(`${describe(result)}\n`))
}

export const register: Register = (program, context) => {
  const host = program.command('host').description('the process that runs Spinney, with or without a window')
  host
    .command('status')
    .description('whether a host runs, and what it is running')
    .action(async () => {
      const status = await (context.machine ? context.call('host.status', {}) : statusHere())
      context.print(status ?? { pid: null }, () =>
        status
          ? [
              `Running as process ${status.pid}.`,
              ...(status.serving ? [`Serving at ${status.serving}.`] : []),
              ...status.running.map((work) => `  ${safe(work)}`),
            ].join('\n')
          : 'No host is running.',
      )
    })
  host
    .command('stop')
    .description('stop the host; agents and terminals go on')
    .option('--all', 'end every terminal too')
    .action(async ({ all }: { all?: boolean }) => {
      if (context.machine) {
        await context.call('host.stop', { all })
        return context.print({ pid: null }, () => 'Stopped. Another starts when it is needed.')
      }
      const link = await runningHost()
      link?.close()
      // Terminals can outlive their host, and it takes one to end all that they started.
      if (link || all) {
        const status = await context.call('host.status', {}).catch(async (error: unknown) => {
          if (link || process.env.SPINNEY_AGENT_TOKEN) throw error
          await hangUpTerminals()
          warn(
            `${messageOf(error)} So the terminals were hung up, and a program that ignores that may still run.`,
          )
        })
        if (status) {
          await context.call('host.stop', { all })
          await untilGone(status.pid)
        }
      }
      context.print({ pid: null }, () => (link || all ? 'Stopped.' : 'No host is running.'))
    })

  program
    .command('doctor')
    .description('check this machine, and say how to fix what is missing')
    .option(
      '--self-test',
      'try the main job in a throwaway repository, and print a report with nothing private in it',
    )
    .action(async ({ selfTest }: { selfTest?: boolean }) => {
      if (selfTest && context.machine) {
        process.exitCode = await context.runThere(context.machine, ['doctor', '--self-test'])
        return
      }
      const checks = await (selfTest ? runSelfTest(context) : context.call('host.doctor', {}))
      if (checks.some(({ state }) => state === 'failed')) process.exitCode = 1
      context.print(checks, () => (selfTest ? '' : checks.map(describe).join('\n')))
    })
}
