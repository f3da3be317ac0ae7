import type { SetupView } from '../../shared/methods/setup.ts'
import { describeApproval } from '../approval.ts'
import type { Register } from '../context.ts'
import { safe } from '../format.ts'
import { confirm } from '../prompt.ts'
import { cancelled } from '../../shared/errors.ts'

function describe(setup: SetupView): string {
  if (setup.source === null) return 'This repository has no setup. `spinney setup propose` suggests one.'
  const includes = setup.include.map(({ path, link }) => `    ${safe(path)}${link ? ' (link)' : ''}`)
  return [
    `From ${setup.source === 'local' ? 'this machine' : safe(setup.source)}`,
    ...(includes.length > 0 ? ['Includes', ...includes] : []),
    describeApproval(setup),
    ...setup.warnings.map((warning) => `Warning: ${safe(warning)}`),
    setup.trusted ? '' : 'Not approved yet. Approve it with `spinney trust`.',
  ]
    .filter(Boolean)
    .join('\n')
}

export const register: Register = (program, context) => {
  const setup = program.command('setup').description('see how new worktrees are prepared')

  setup
    .command('show')
    .description('print the repository’s setup, whichever file it comes from')
    .action(async () => {
      const view = await context.call('setup.show', { projectId: (await context.project()).id })
      const { approval, digest, patterns, ...shown } = view
      const include = [...view.include, ...patterns.map((path) => ({ path, link: false }))]
      context.print({ ...shown, include }, () => describe({ ...view, include }))
    })

  setup
    .command('propose')
    .description('print a .spinney/worktree.json worked out from lockfiles, scripts and ignored files')
    .action(async () => {
      const draft = await context.call('setup.propose', { projectId: (await context.project()).id })
      context.print(draft, () => JSON.stringify(draft, null, 2))
    })

  program
    .command('trust')
    .description('approve the commands in the repository’s setup')
    .action(async () => {
      const { id: projectId } = await context.project()
      const view = await context.call('setup.show', { projectId })
      const asks = context.interactive && !view.trusted
      if (asks) {
        process.stderr.write(`${describeApproval(view)}\n\n`)
        if (!(await confirm('Approve it?'))) throw cancelled()
      }
      await context.call('setup.trust', { projectId, digest: view.digest })
      context.print({ source: view.source, trusted: true, approved: view.approval }, () => {
        if (view.approval.length === 0) return 'The setup runs nothing, so there is nothing to approve.'
        return asks ? 'Approved.' : `Approved:\n${describeApproval(view)}`
      })
    })
}
