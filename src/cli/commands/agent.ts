import type { Register } from '../context.ts'
import { safe, table } from '../format.ts'

export const register: Register = (program, context) => {
  const agent = program.command('agent').description('list, register and forget agents')
  agent
    .command('add')
    .description('register any command as an agent; an argument {task} becomes the message')
    .usage('<name> -- <command…>')
    .argument('<name>')
    .argument('<command...>')
    .action(async (name: string, command: string[]) => {
      const added = await context.call('agents.register', { name, command })
      context.print(
        added,
        () =>
          `Registered ${safe(name)}.${added.installed ? '' : ` ${safe(command[0] ?? '')} is not on the PATH yet.`}`,
      )
    })
  agent
    .command('remove')
    .description('forget a registered command')
    .argument('<name>')
    .action(async (name: string) => {
      await context.call('agents.unregister', { name })
      context.print({ name }, () => `Forgot ${safe(name)}.`)
    })
  agent
    .command('cap')
    .description('show or set how many agents may work at once; further tasks wait in a queue')
    .argument('[count]')
    .action(async (count: string | undefined) => {
      const { maxAgents } = await (count === undefined
        ? context.call('settings.get', {})
        : context.call('settings.update', { maxAgents: Number(count) }))
      context.print({ maxAgents }, () => String(maxAgents))
    })
  agent
    .command('list')
    .description('list the agents, and which are installed')
    .action(async () => {
      const programs = await context.call('agents.programs', {})
      const rows = programs.map(({ name, installed, isDefault, command, install }) => [
        name,
        isDefault ? 'default' : installed ? 'installed' : 'not installed',
        command?.join(' ') ?? (installed ? '' : (install ?? '')),
      ])
      context.print(programs, () => table(['Agent', 'State', 'Command, or how to get it'], rows))
    })
}
