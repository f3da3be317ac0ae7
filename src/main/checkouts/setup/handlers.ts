import type { Handlers } from '../../../shared/method.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import { SetupDraft, type setupMethods, type SetupView } from '../../../shared/methods/setup.ts'
import { approvalOf, digestOf } from './approval.ts'
import type { Setup } from './setup.ts'
import type { Setups } from './setups.ts'

export function setupHandlers(
  setups: Setups,
  { projects }: { projects: { get: (id: string) => Project } },
): Handlers<Omit<typeof setupMethods, 'setup.propose' | 'setup.verify'>> {
  const viewOf = (project: Project, setup: Setup): SetupView => ({
    ...SetupDraft.parse(setup),
    patterns: [...setup.patterns, ...setup.worktreeInclude],
    source: setup.source,
    hides: setup.hides,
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
    'setup.replacement': ({ projectId, draft }) => setups.replacement(projects.get(projectId), draft),
    async 'setup.save'({ projectId, draft, where, replaces }) {
      const project = projects.get(projectId)
      return viewOf(project, await setups.save(project, draft, where, replaces))
    },
    'setup.adopt': ({ projectId, draft }) => setups.adopt(projects.get(projectId), draft),
    'setup.forgetLocal': ({ projectId }) => setups.forgetLocal(projects.get(projectId)),
  }
}
