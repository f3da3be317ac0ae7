import type { Handlers } from '../../shared/method.ts'
import type { Project } from '../../shared/methods/projects.ts'
import { SetupDraft, type setupMethods, type SetupView } from '../../shared/methods/setup.ts'
import type { Foundations } from '../system/foundations.ts'
import { approvalOf, digestOf } from './approval.ts'
import { proposeSetup } from './propose.ts'
import type { Setup } from './setup.ts'
import type { Setups } from './setups.ts'

export function setupHandlers(
  setups: Setups,
  { git, projects }: Foundations & { projects: { get: (id: string) => Project } },
): Handlers<typeof setupMethods> {
  const viewOf = (project: Project, setup: Setup): SetupView => ({
    ...SetupDraft.parse(setup),
    patterns: [...setup.patterns, ...setup.worktreeInclude],
    source: setup.source,
    warnings: setup.warnings,
    approval: approvalOf(setup),
    digest: digestOf(setup),
    trusted: setups.isTrusted(project, setup),
  })
  return {
    async 'setup.show'({ projectId }) {
      const project = projects.get(projectId)
      return viewOf(project, await setups.load(project))
    },
    'setup.trust': ({ projectId, digest }) => setups.trust(projects.get(projectId), digest),
    'setup.propose': ({ projectId }) => proposeSetup(git, projects.get(projectId).path),
    async 'setup.save'({ projectId, draft, where }) {
      const project = projects.get(projectId)
      return viewOf(project, await setups.save(project, draft, where))
    },
    'setup.forgetLocal': ({ projectId }) => setups.forgetLocal(projects.get(projectId)),
  }
}
