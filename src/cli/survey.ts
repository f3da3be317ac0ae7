import { hasCode } from '../shared/errors.ts'
import type { Evidence } from '../shared/methods/evidence.ts'
import type { Context } from './context.ts'

/** The evidence of a project's worktrees. A host of an earlier release has none, and still lists them. */
export function surveyOf({ call }: Context, projectId: string, onlyToReview = false): Promise<Evidence[]> {
  return call('evidence.survey', { projectId, onlyToReview }).catch((error: unknown) => {
    if (hasCode(error, 'unknown-method')) return []
    throw error
  })
}
