import { setTimeout as delay } from 'node:timers/promises'
import { InvalidArgumentError } from 'commander'
import { hasCode } from '../../shared/errors.ts'
import type { Admission, HeavyJob, HeavyLoad } from '../../shared/methods/heavy.ts'
import { count } from '../../shared/text.ts'
import type { Context, Register } from '../context.ts'
import { table } from '../format.ts'
import { runAttached } from '../run-attached.ts'

const MAX_LABEL_CHARS = 200
/** The host that went may be handing over to another. */
const RECONNECT_AFTER_MS = 500

function parseCap(text: string): number {
  if (text === 'auto') return 0
  if (/^([1-9]\d?|100)$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give a whole number from 1 to 100, or auto.')
}

function describeLoad({ cap, automatic, running, waiting }: HeavyLoad): string {
  const row = (state: string) => (job: HeavyJob) => [state, job.worktree ?? '', job.label]
  const rows = [...running.map(row('running')), ...waiting.map(row('waiting'))]
  const places = `${count(cap, 'place')}${automatic ? ', from the cores and the memory' : ''}.`
  return [places, table(['State', 'Worktree', 'Job'], rows)].filter(Boolean).join('\n')
}

async function runInPlace(context: Context, command: string[]): Promise<number> {
  const admitted = Promise.withResolvers<string>()
  const ended = new AbortController()
  const { signal } = ended
  let resumes: string | undefined
  function onItem({ place, why }: Admission): void {
    if (place === null) return void process.stderr.write(`${why}.\n`)
    resumes = place
    admitted.resolve(place)
  }
  const request = {
    label: command.join(' ').slice(0, MAX_LABEL_CHARS),
    cwd: context.cwd,
    pid: process.pid,
    within: process.env.SPINNEY_HEAVY,
  }
  /** The queue is in the host's memory, so each new host is asked again. */
  async function hold(): Promise<void> {
    try {
      await context.call('heavy.hold', { ...request, resumes }, { signal, onItem })
    } catch (error) {
      if (!hasCode(error, 'host-lost')) throw error
      await delay(RECONNECT_AFTER_MS, null, { signal })
      await hold()
    }
  }
  hold().catch(admitted.reject)
  try {
    return await runAttached(command, context.cwd, { ...process.env, SPINNEY_HEAVY: await admitted.promise })
  } finally {
    ended.abort()
  }
}

export const register: Register = (program, context) => {
  program
    .command('heavy')
    .description(
      'run a build or a test suite once the machine has a free place; with no command, show the queue',
    )
    .argument('[command...]', 'the program and its arguments, after --')
    .option('--cap <n>', 'set how many jobs run at once, or `auto`', parseCap)
    .action(async (command: string[], { cap }: { cap?: number }) => {
      if (cap !== undefined) await context.call('settings.update', { heavyCap: cap })
      if (command.length > 0) {
        process.exitCode = await (context.machine
          ? context.runThere(context.machine, ['heavy', '--', ...command])
          : runInPlace(context, command))
        return
      }
      const load = await context.call('heavy.list', {})
      context.print(load, () => describeLoad(load))
    })
}
