import type { Register } from '../context.ts'
import { safe, table } from '../format.ts'
import { toListed, type Listed } from '../listing.ts'

function stateOf({ missing, locked, managed, rebasing, state, agents }: Listed): string {
  if (missing) return 'missing'
  if (state !== 'ready') return state
  const notes = [
    ...agents.map((agent) => `${agent.name} ${agent.state}${agent.detail && ` (${agent.detail})`}`),
    ...(rebasing ? ['rebasing'] : []),
    ...(locked ? ['locked'] : []),
    ...(managed ? [] : ['made outside Spinney']),
  ]
  return notes.join(', ') || 'ready'
}

export const register: Register = (program, context) => {
  program
    .command('list')
    .description('list the repository’s worktrees')
    .option('--all', 'the main checkout too')
    .action(async ({ all }: { all?: boolean }) => {
      const { id: projectId } = await context.project()
      const [worktrees, agents] = await Promise.all([
        context.call('worktrees.list', { projectId }),
        context.call('agents.list', { projectId }),
      ])
      const rows = worktrees
        .filter(({ isMain }) => all || !isMain)
        .map((worktree) => toListed(worktree, agents))
      context.print(rows, () =>
        table(
          ['Branch', 'Base', 'Ports', 'State', 'Path'],
          rows.map((row) => [
            row.branch ?? row.rebasing ?? '(detached)',
            row.base,
            row.ports?.first ?? '',
            stateOf(row),
            row.path,
          ]),
          'No worktrees yet. Make one with `spinney new --task "…"`.',
        ),
      )
    })

  program
    .command('env')
    .description('print a worktree’s variables')
    .argument('[wt]', 'a worktree’s branch or path; by default, the current one')
    .action(async (name: string | undefined) => {
      const variables = await context.call('worktrees.environment', {
        worktreeId: (await context.worktree(name)).id,
      })
      const quoted = (value: string): string =>
        /^[\w@%+=:,./-]*$/.test(value) ? value : `'${safe(value).replaceAll("'", `'\\''`)}'`
      context.print(variables, () =>
        Object.entries(variables)
          .map(([key, value]) => `${safe(key)}=${quoted(value)}`)
          .join('\n'),
      )
    })
}
