import { formatBytes } from '../../shared/text.ts'
import { approveSetups, setupOf, TRUST_HELP } from '../approval.ts'
import type { Register } from '../context.ts'
import { aimed, safe, table, warn } from '../format.ts'
import { refuseRemovingFromInside } from '../held-folder.ts'
import { listed } from '../listing.ts'
import { lines, ONLY_HELP, projectsOf, warnOfOutdatedIn } from '../members.ts'
import { followPreparation } from '../preparation.ts'

interface RemoveOptions {
  force?: boolean
  remote?: boolean
  skipCleanup?: boolean
  only?: boolean
  trust?: boolean
}

export const register: Register = (program, context) => {
  program
    .command('remove')
    .description('delete a worktree, and its branch if the base holds it; `restore` undoes it')
    .argument('<wt>', 'a worktree’s branch or path')
    .option('--force', 'keep unsaved work in the trash, and go on')
    .option('--remote', 'delete the remote branch too, if the remote base holds it')
    .option('--skip-cleanup', 'do not run the clean-up steps')
    .option('--only', ONLY_HELP)
    .option('--trust', TRUST_HELP)
    .action(async (name: string, { trust, ...options }: RemoveOptions) => {
      const worktree = await context.worktree(name)
      const { id: worktreeId, title, branch } = worktree
      const folders = (options.only ? [worktree] : (worktree.members ?? [worktree])).map(({ path }) => path)
      // An agent is closed with its worktree, and so lets go of it.
      if (!context.machine && !process.env.SPINNEY_AGENT_TOKEN)
        refuseRemovingFromInside(folders, process.cwd(), process.platform)
      for (const project of options.skipCleanup ? [] : projectsOf(worktree, options.only))
        if ((await setupOf(context, project)).cleanup.length > 0)
          await approveSetups(context, [project], { trust })
      const callerPid = context.machine ? undefined : process.pid
      const removal = await context.call('cleanup.remove', { worktreeId, callerPid, ...options })
      const gone = lines(removal, ({ branchDeleted, remoteDeleted }) => {
        const parts = [
          `Deleted ${title}`,
          branchDeleted && `the branch ${branch}`,
          remoteDeleted && 'the remote branch',
        ]
        return safe(`${parts.filter(Boolean).join(' and ')}.`)
      })
      context.print(removal, () =>
        [gone, ...[...removal.notes, aimed(`To undo: spinney restore ${removal.id}`)].map(safe)].join('\n'),
      )
      const staying = options.only && worktree.members?.find((member) => member.worktreeId !== worktreeId)
      if (staying) await warnOfOutdatedIn(context, staying.worktreeId)
    })

  program
    .command('proof')
    .description('whether the base holds all of a branch’s changes')
    .argument('<branch>')
    .option('--base <ref>', 'by default, its worktree’s base or the project’s')
    .action(async (branch: string, { base }: { base?: string }) => {
      const proof = await context.call('cleanup.proof', {
        projectId: (await context.project()).id,
        branch,
        base,
      })
      context.print(proof, () => safe(`${proof.verdict}: ${proof.reason}`))
    })

  program
    .command('stale')
    .description('list the worktrees that look done')
    .action(async () => {
      const { id: projectId } = await context.project()
      const assessments = await context.call('cleanup.assess', { projectId, fetch: true })
      const candidates = (await context.call('worktrees.list', { projectId })).flatMap(
        ({ id, branch, path }) => {
          const reason = assessments.find(({ worktreeId }) => worktreeId === id)?.reason
          return reason
            ? [
                context
                  .call('sizes.worktree', { worktreeId: id })
                  .then(({ bytes }) => ({ branch, path, reason, bytes })),
              ]
            : []
        },
      )
      const rows = await Promise.all(candidates)
      context.print(rows, () =>
        table(
          ['Branch', 'Why', 'Size', 'Path'],
          rows.map((row) => [row.branch ?? '(detached)', row.reason, formatBytes(row.bytes), row.path]),
          'No worktree looks done.',
        ),
      )
    })

  program
    .command('trash')
    .description('list the deleted worktrees that can be restored')
    .option('--drop <id>', 'delete this entry for good, to free its space')
    .action(async ({ drop }: { drop?: string }) => {
      if (drop !== undefined) await context.call('trash.drop', { id: drop })
      const entries = await context.call('trash.list', { projectId: (await context.project()).id })
      context.print(entries, () =>
        table(
          ['Id', 'Branch', 'Deleted', 'Size'],
          entries.map((entry) => [
            entry.id,
            `${entry.branch ?? '(detached)'}${entry.members ? ` (${entry.members.join(' + ')})` : ''}`,
            entry.deletedAt,
            entry.bytes === null ? '…' : formatBytes(entry.bytes),
          ]),
          'The trash is empty.',
        ),
      )
    })

  program
    .command('restore')
    .description('bring a deleted worktree back')
    .argument('<id>', 'from `spinney trash`')
    .option('--only', ONLY_HELP)
    .option('--trust', TRUST_HELP)
    .action(async (id: string, { trust, only }: { trust?: boolean; only?: boolean }) => {
      const entry =
        trust &&
        (await context.call('trash.list', { projectId: (await context.project()).id })).find(
          (each) => each.id === id,
        )
      if (entry)
        await approveSetups(
          context,
          (entry.projectIds ?? [entry.projectId]).map((each) => ({ id: each })),
          { trust },
        )
      const worktree = await followPreparation(context, (onItem) =>
        context.call('trash.restore', { id, only }, { onItem }),
      )

      if (worktree.preparation.state === 'failed')
        warn('Its files are back, but its setup did not finish. Run `spinney retry <wt>`.')
      if (worktree.members) await warnOfOutdatedIn(context, worktree.id)
      context.print(await listed(context, worktree), () => safe(worktree.folder ?? worktree.path))
    })
}
