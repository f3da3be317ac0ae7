import { Argument } from 'commander'
import { PERMISSION_MODES, type PermissionMode } from '../../shared/permission-modes.ts'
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
    .command('mode')
    .description('show or set the permission mode that this project’s agents start in')
    .addArgument(new Argument('[mode]').choices(PERMISSION_MODES))
    .action(async (wanted: PermissionMode | undefined) => {
      const { id: projectId } = await context.project()
      if (wanted) await context.call('agents.setDefaultMode', { projectId, mode: wanted })
      const shown = await context.call('agents.defaultMode', { projectId })
      context.print(shown, () => shown.mode)
    })
  agent
    .command('list')
    .description('list the agents, which are installed, and what their versions lack')
    .action(async () => {
      const versions = await context.call('agents.versions', {})
      const programs = (await context.call('agents.programs', {})).map((each) => {
        const { version = null, missing = [] } = versions.find(({ name }) => name === each.name) ?? {}
        return { ...each, version, missing }
      })
      const rows = programs.map(({ name, installed, isDefault, version, command, install }) => [
        name,
        isDefault ? 'default' : installed ? 'installed' : 'not installed',
        version ?? '',
        command?.join(' ') ?? (installed ? '' : (install ?? '')),
      ])
      const lacks = programs.flatMap(({ name, missing }) => missing.map((lack) => safe(`${name}: ${lack}`)))
      context.print(programs, () =>
        [table(['Agent', 'State', 'Version', 'Command, or how to get it'], rows), ...lacks].join('\n'),
      )
    })
}
