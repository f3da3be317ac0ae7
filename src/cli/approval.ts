import { naming } from '../shared/members.ts'
import type { Project } from '../shared/methods/projects.ts'
import type { SetupView } from '../shared/methods/setup.ts'
import { revealed } from '../shared/text.ts'
import type { Context } from './context.ts'
import { safe } from './format.ts'
import { confirm } from './prompt.ts'

export const TRUST_HELP = 'approve the commands in the repository’s setup'

/** Control characters are spelled out, since what is shown must be all that will run. */
export function describeApproval({ approval }: SetupView): string {
  return approval
    .map(({ label, text }) => `${safe(label)}\n${revealed(text).replace(/^/gm, '    ')}`)
    .join('\n')
}

/** Approves the setup if `--trust` was given or the user says yes. Otherwise the host will refuse to run it. */
export async function approveSetup(
  context: Context,
  project: Pick<Project, 'id'>,
  { trust }: { trust?: boolean },
  whose: string = 'This repository',
): Promise<void> {
  if (!trust && !context.interactive) return
  const setup = await context.call('setup.show', { projectId: project.id })
  if (setup.trusted) return
  if (!trust) {
    process.stderr.write(
      `${safe(whose)}’s setup (${safe(setup.source ?? '')}) runs:\n\n${describeApproval(setup)}\n\n`,
    )
    if (!(await confirm('Approve it?'))) return
  }
  await context.call('setup.trust', { projectId: project.id, digest: setup.digest })
}

/** A failure names the repository, if it is one of several. */
export function setupOf(
  context: Context,
  { id, name = '' }: { id: string; name?: string },
): Promise<SetupView> {
  return naming(name, () => context.call('setup.show', { projectId: id }))
}

export async function approveSetups(
  context: Context,
  projects: { id: string; name?: string }[],
  options: { trust?: boolean },
): Promise<void> {
  for (const project of projects)
    await naming(project.name ?? '', () => approveSetup(context, project, options, project.name))
}
