import { appLabel, memberIds } from '../../shared/members.ts'
import type { AppStatus } from '../../shared/methods/apps.ts'
import { plainText } from '../../shared/text.ts'
import { approveSetups, TRUST_HELP } from '../approval.ts'
import type { Register } from '../context.ts'
import { safe, table, warn } from '../format.ts'
import { ONLY_HELP, projectsOf, warnOfOutdated } from '../members.ts'
import { withSecretQuestions } from '../secret-questions.ts'

const WORKTREE_HELP = 'a worktree’s branch or path'
const APP_HELP = 'one app; by default, all that the setup starts'

interface RunOptions {
  restart?: boolean
  move?: boolean
  only?: boolean
  trust?: boolean
}

export const register: Register = (program, context) => {
  const print = (apps: AppStatus[]): void =>
    context.print(apps, () =>
      table(
        ['App', 'Port', 'State', 'Page'],
        apps.map(({ port, state, exitCode, url, ...app }) => [
          appLabel(app),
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
    .option('--only', ONLY_HELP)
    .option('--trust', TRUST_HELP)
    .action(
      async (worktree: string, name: string | undefined, { restart, move, only, trust }: RunOptions) => {
        const found = await context.worktree(worktree)
        const worktreeId = found.id
        await approveSetups(context, projectsOf(found, only), { trust })
        const placeOf = ({ name, member }: AppStatus): { worktreeId: string; name: string } => ({
          worktreeId: member?.worktreeId ?? worktreeId,
          name,
        })
        if (restart && move) await context.call('apps.stop', { worktreeId, name, only })
        const apps = await withSecretQuestions(
          context,
          (id) => memberIds(found).includes(id),
          () =>
            context.call(restart && !move ? 'apps.restart' : 'apps.start', { worktreeId, name, move, only }),
        )
        print(apps)
        warnOfOutdated(apps)
        for (const app of apps) {
          const { trouble } = app
          if (!trouble || trouble.kind === 'outdated') continue
          const mends = await context.call('apps.mends', placeOf(app))
          warn([`${trouble.text} To mend it:`, ...mends.map(({ detail }) => `  - ${detail}`)].join('\n'))
          if (trouble.kind === 'port-in-use') process.exitCode = 1
        }
        // A watcher stays alive when the server under it has crashed.
        for (const app of apps.filter((app) => app.state === 'starting' && !app.trouble)) {
          const output = await context.call('apps.logs', { ...placeOf(app), lines: 10 })
          process.stderr.write(
            `${safe(appLabel(app))} does not listen yet. Its output ends:\n${plainText(output)}\n`,
          )
        }
        for (const app of apps.filter(
          (app) => app.exitCode && [app.name, appLabel(app)].includes(name ?? app.name),
        )) {
          const output = await context.call('apps.logs', { ...placeOf(app), lines: 20 })
          process.stderr.write(
            `${safe(appLabel(app))} exited with code ${app.exitCode}:\n${plainText(output)}\n`,
          )
          process.exitCode = 1
        }
      },
    )

  program
    .command('stop')
    .description('stop a worktree’s apps and all that they started')
    .argument('<wt>', WORKTREE_HELP)
    .argument('[app]', APP_HELP)
    .option('--only', ONLY_HELP)
    .option('--trust', TRUST_HELP)
    .action(async (worktree: string, name: string | undefined, { only, trust }: RunOptions) => {
      const found = await context.worktree(worktree)
      if (trust) await approveSetups(context, projectsOf(found, only), { trust })
      print(await context.call('apps.stop', { worktreeId: found.id, name, only }))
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
