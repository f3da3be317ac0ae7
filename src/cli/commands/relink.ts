import type { Register } from '../context.ts'
import { safe } from '../format.ts'

export const register: Register = (program, context) => {
  program
    .command('relink')
    .description('after moving or renaming a repository, bring its worktrees, plans and trash along')
    .option('--as-new', 'it is a copy: add it as a project of its own')
    .action(async ({ asNew }: { asNew?: boolean }) => {
      const project = await context.call('projects.relink', { path: context.cwd, asNew })
      context.print(project, () => safe(`The project ${project.name} is at ${project.path}.`))
    })
}
