import { cancelled } from '../../shared/errors.ts'
import type { SetupView, Trial } from '../../shared/methods/setup.ts'
import { plainText } from '../../shared/text.ts'
import { approveSetup, describeApproval, TRUST_HELP } from '../approval.ts'
import type { Register } from '../context.ts'
import { aimed, safe, styled, warn } from '../format.ts'
import { listed } from '../listing.ts'
import { followPreparation } from '../preparation.ts'
import { confirm } from '../prompt.ts'
import { withSecretQuestions } from '../secret-questions.ts'

function describe(setup: SetupView): string {
  if (setup.source === null)
    return aimed('This repository has no setup. `spinney setup propose` suggests one.')
  const includes = setup.include.map(({ path, link }) => `    ${safe(path)}${link ? ' (link)' : ''}`)
  return [
    `From ${setup.source === 'local' ? 'this machine' : safe(setup.source)}`,
    ...(includes.length > 0 ? ['Includes', ...includes] : []),
    describeApproval(setup),
    ...setup.warnings.map((warning) => `Warning: ${safe(warning)}`),
    setup.trusted ? '' : aimed('Not approved yet. Approve it with `spinney trust`.'),
  ]
    .filter(Boolean)
    .join('\n')
}

function describeStep({ name, ok, detail }: Trial['steps'][number]): string {
  const lines = detail ? `${plainText(detail).replace(/^/gm, '    ')}\n` : ''
  return `${styled(ok ? 'green' : 'red', ok ? '✓' : '✗')} ${safe(name)}\n${lines}`
}

export const register: Register = (program, context) => {
  const setup = program.command('setup').description('see, propose and try how new worktrees are prepared')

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
    .description('print a .spinney/worktree.json worked out from manifests, scripts and ignored files')
    .option('--save', 'also keep it on this machine, and approve it')
    .action(async ({ save }: { save?: boolean }) => {
      const { id: projectId } = await context.project()
      const { draft, notes } = await context.call('setup.propose', { projectId })
      context.print(draft, () => JSON.stringify(draft, null, 2))
      notes.forEach(warn)
      if (!save) return
      const replaced = await context.call('setup.adopt', { projectId, draft })
      if (replaced) warn(`It replaced this machine’s earlier setup, which is kept in ${replaced}.`)
      const { warnings } = await context.call('setup.show', { projectId })
      warnings.forEach(warn)
      process.stderr.write(
        aimed(`Saved on ${context.machine ?? 'this machine'}. \`spinney setup verify\` tries it.\n`),
      )
    })

  setup
    .command('verify')
    .description('try the setup: prepare two scratch worktrees, run the apps in both, and the checks in one')
    .option('--trust', TRUST_HELP)
    .action(async (options: { trust?: boolean }) => {
      const project = await context.project()
      await approveSetup(context, project, options)
      let shown = 0
      const show = ({ steps }: Trial): void => {
        if (!context.json) for (const step of steps.slice(shown)) process.stdout.write(describeStep(step))
        shown = steps.length
      }
      const main = await context.worktree(project.path)
      const trial = await withSecretQuestions(
        context,
        (id) => id === main.id,
        () => context.call('setup.verify', { projectId: project.id }, { onItem: show }),
      )
      show(trial)
      context.print(trial, () => (trial.ok ? 'The setup works.' : 'The setup does not work yet.'))
      if (!trial.ok) process.exitCode = 1
    })

  setup
    .command('rerun')
    .description('bring in the files that a worktree lacks, and run the setup and the migrations again')
    .argument('<wt>', 'a worktree’s branch or path')
    .option('--trust', TRUST_HELP)
    .action(async (name: string, options: { trust?: boolean }) => {
      const { id: worktreeId, projectId } = await context.worktree(name)
      await approveSetup(context, { id: projectId }, options)
      const worktree = await followPreparation(context, (onItem) =>
        context.call('creation.rerun', { worktreeId }, { onItem }),
      )
      context.print(await listed(context, worktree), () => safe(worktree.path))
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
