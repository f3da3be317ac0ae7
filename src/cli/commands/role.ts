import { Argument } from 'commander'
import { ROLES } from '../../shared/kinds.ts'
import type { AgentChoice } from '../../shared/methods/programs.ts'
import type { RoleName } from '../../shared/methods/groups.ts'
import type { Register } from '../context.ts'
import { table } from '../format.ts'

export const register: Register = (program, context) => {
  async function list(): Promise<void> {
    const roles = await context.call('roles.list', { projectId: (await context.project()).id })
    const rows = roles.map(({ name, choice, source }) => [
      name,
      choice.agent ?? 'the group’s',
      choice.model ?? '',
      source,
    ])
    context.print(roles, () => table(['Role', 'Agent', 'Model', 'Prompt'], rows))
  }
  const role = program.command('role').description('who does what in a group')
  role
    .command('list')
    .description('list the roles, with their agents and where their prompts come from')
    .action(list)
  role
    .command('set')
    .description('give a role an agent of its own')
    .addArgument(new Argument('<role>').choices(ROLES))
    .argument('[agent]', 'leave it out to use the group’s again')
    .option('--model <name>', 'that agent’s model')
    .option('--permission-mode <mode>', 'by default, the group’s')
    .action(async (name: RoleName, agent: string | undefined, options: AgentChoice) => {
      const choice = agent ? { agent, ...options } : {}
      await context.call('roles.update', { projectId: (await context.project()).id, name, choice })
      await list()
    })
}
