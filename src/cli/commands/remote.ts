import { resolve } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { Machine } from '../../shared/methods/machines.ts'
import { firstLine } from '../../shared/text.ts'
import type { Register } from '../context.ts'
import { safe, table } from '../format.ts'

/** A machine that takes longer is listed as connecting. */
const LOOK_MS = 10_000

interface AddOptions {
  sshConfig?: string
  forwardAgent?: boolean
}

function summaryOf({ name, destination, state, system, forwardAgent, failure }: Machine): object {
  return { name, destination, state, system, forwardAgent, failure }
}

export const register: Register = (program, context) => {
  const remote = program
    .command('remote')
    .description('other machines, reached over SSH; `--on` runs a command on one')
  remote
    .command('add')
    .description('install Spinney under your home folder there, and keep the machine')
    .argument('<name>', 'what to call it here')
    .argument('<destination>', 'what you would give to ssh')
    .option('--ssh-config <file>', 'use this file, and not ~/.ssh/config')
    .option('--forward-agent', 'let what runs there use your SSH agent while you are connected')
    .action(async (name: string, destination: string, { sshConfig, forwardAgent }: AddOptions) => {
      const request = { name, destination, forwardAgent, sshConfig: sshConfig && resolve(sshConfig) }
      const onItem = (step: string): void => void (context.json || process.stderr.write(`${safe(step)}\n`))
      const machine = await context.loggingIn(name, () =>
        context.callHere('machines.add', request, { onItem }),
      )
      context.print(
        summaryOf(machine),
        () => `Added ${name}. Next: spinney --on ${name} -C <repository there> list`,
      )
    })
  remote
    .command('list')
    .description('list them, and whether each can be reached now')
    .action(async () => {
      const tries = (await context.callHere('machines.list', {})).map(({ name }) =>
        context.callHere('machines.connect', { name }),
      )
      await Promise.race([Promise.allSettled(tries), delay(LOOK_MS, null, { ref: false })])
      const machines = await context.callHere('machines.list', {})
      const rows = machines.map(({ name, destination, state, failure }) => [
        name,
        destination,
        state,
        failure ? firstLine(failure.message) : '',
      ])
      context.print(machines.map(summaryOf), () =>
        table(['Name', 'Destination', 'State', ''], rows, 'No other machine yet.'),
      )
    })
  remote
    .command('remove')
    .description('forget a machine; nothing there is stopped or deleted')
    .argument('<name>')
    .action(async (name: string) => {
      const machine = await context.callHere('machines.remove', { name })
      context.print(
        { ...summaryOf(machine), state: 'removed' },
        () => `Removed ${name}. Its work is as it was, and adding it again brings that back.`,
      )
    })
}
