import { existsSync } from 'node:fs'
import { hasCode } from '../../shared/errors.ts'
import { runningHost } from '../connect.ts'
import type { Register } from '../context.ts'

export const register: Register = (program, context) => {
  program
    .argument('[dir]', 'open the app on this repository')
    .helpCommand(true)
    .addHelpText(
      'after',
      `
Examples:
  spinney .                                  open the app on this repository
  spinney new --task "Export orders as CSV"  make a worktree and start an agent
  spinney merge export-orders-csv --squash   land it
  spinney remove export-orders-csv           delete its worktree`,
    )
    .action(async (dir: string | undefined) => {
      const path = context.resolve(dir ?? '.')
      const isThere = async (): Promise<boolean> =>
        context.machine ? context.call('folders.list', { path }).then(Boolean, () => false) : existsSync(path)
      if (dir !== undefined && !/[\\/]/.test(dir) && !(await isThere()))
        program.error(`“${dir}” is neither a command nor a folder.`)
      if (program.args.length > 1) program.error(`“${dir}” is no command, and only one folder can be opened.`)
      const wasRunning = await runningHost()
      wasRunning?.close()
      const project = await context.call('projects.add', { path }).catch((error: unknown) => {
        if (dir === undefined && hasCode(error, 'not-a-repository')) return null
        throw error
      })
      if (!(await context.callHere('host.show', { projectId: project?.id }))) {
        // The app is lighter with its own host than beside one that was started only for this check.
        if (!wasRunning && (await context.call('host.status', {})).running.length === 0)
          await context.call('host.stop', {})
        const { launchApp } = await import('../installation.ts')
        launchApp(project && !context.machine ? [`--open=${project.path}`] : [])
      }
      context.print({ path: project?.path ?? null }, () => '')
    })
}
