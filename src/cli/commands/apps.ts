import type { AppStatus } from '../../shared/methods/apps.ts'
import { plainText } from '../../shared/text.ts'
import { approveSetup, TRUST_HELP } from '../approval.ts'
import type { Register } from '../context.ts'
import { safe, table, warn } from '../format.ts'
import { withSecretQuestions } from '../secret-questions.ts'

const WORKTREE_HELP = 'a worktree’s branch or path'
const APP_HELP = 'one app; by default, all that the setup starts'

interface RunOptions {
  restart?: boolean
  move?: boolean
  trust?: boolean
}

export const register: Register = (program, context) => {
  const print = (apps: AppStatus[]): void =>
    context.print(apps, () =>
      table(
        ['App', 'Port', 'State', 'Page'],
        apps.map(({ name, port, state, exitCode, url }) => [
          name,
          port,
          exitCode ? `${state} (${exitCode})` : state,
          url,
        ]),
        'This project has no apps.',
      ),
    )

  program
    .command('run')
    .description('start a worktree’s apps on its own ports')
    .argument('<wt>', WORKTREE_HELP)
    .argument('[app]', APP_HELP)
    .option('--restart', 'stop those that run first')
    .option('--move', 'take over an app that can run in only one worktree')
    .option('--trust', TRUST_HELP)
    .action(async (worktree: string, name: string | undefined, { restart, move, trust }: RunOptions) => {
      const { id: worktreeId, projectId } = await context.worktree(worktree)
      await approveSetup(context, { id: projectId }, { trust })
      if (restart && move) await context.call('apps.stop', { worktreeId, name })
      const apps = await withSecretQuestions(
        context,
        (id) => id === worktreeId,
        () => context.call(restart && !move ? 'apps.restart' : 'apps.start', { worktreeId, name, move }),
      )
      print(apps)
      for (const { name, trouble } of apps) {
        if (!trouble) continue
        const mends = await context.call('apps.mends', { worktreeId, name })
        warn([`${trouble.text} To mend it:`, ...mends.map(({ detail }) => `  - ${detail}`)].join('\n'))
        if (trouble.kind === 'port-in-use') process.exitCode = 1
      }
      // A watcher stays alive when the server under it has crashed.
      for (const app of apps.filter((app) => app.state === 'starting' && !app.trouble)) {
        const output = await context.call('apps.logs', { worktreeId, name: app.name, lines: 10 })
        process.stderr.write(
          `${safe(app.name)} does not listen yet. Its output ends:\n${plainText(output)}\n`,
        )
      }
      for (const app of apps.filter((app) => app.exitCode && app.name === (name ?? app.name))) {
        const output = await context.call('apps.logs', { worktreeId, name: app.name, lines: 20 })
        process.stderr.write(`${safe(app.name)} exited with code ${app.exitCode}:\n${plainText(output)}\n`)
        process.exitCode = 1
      }
    })

  program
    .command('stop')
    .description('stop a worktree’s apps and all that they started')
    .argument('<wt>', WORKTREE_HELP)
    .argument('[app]', APP_HELP)
    .option('--trust', TRUST_HELP)
    .action(async (worktree: string, name: string | undefined, options: { trust?: boolean }) => {
      const { id: worktreeId, projectId } = await context.worktree(worktree)
      if (options.trust) await approveSetup(context, { id: projectId }, options)
      print(await context.call('apps.stop', { worktreeId, name }))
    })

  program
    .command('logs')
    .description('print the end of an app’s output')
    .argument('<wt>', WORKTREE_HELP)
    .argument('<app>', 'its name')
    .action(async (worktree: string, name: string) => {
      const output = await context.call('apps.logs', {
        worktreeId: (await context.worktree(worktree)).id,
        name,
      })
      context.print(output, () => plainText(output))
    })
}
