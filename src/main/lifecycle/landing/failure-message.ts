import { SpinneyError } from '../../../shared/errors.ts'
import { MAX_TASK_BYTES } from '../../../shared/limits.ts'
import { inRepository } from '../../../shared/members.ts'
import { checksIn } from '../../../shared/pull-requests.ts'
import { fitted, quoted } from '../../../shared/quoting.ts'
import { failingChecksMessage } from '../../shipping/forge/index.ts'
import type { QueuedLanding } from './entries.ts'
import type { AttemptDeps } from './steps.ts'

/** What the agent that wrote a branch is told when it does not land. */
export async function failureMessage(
  { forges, pullRequests, worktrees }: AttemptDeps,
  entries: QueuedLanding[],
): Promise<string> {
  const [{ state, detail, output, passed, checked, joint, ...own }] = entries as [QueuedLanding]
  const base = joint ? 'the bases' : own.base
  const update = `Bring in ${base} first, with the update_from_base tool or \`spinney update .\`.`
  if (state === 'conflict')
    return `Your branch did not land. ${detail}\n\n${update} Then resolve the conflicts, run the tests and commit.`
  if (state !== 'checks-failed')
    throw new SpinneyError(
      'nothing-to-send',
      'Its landing has met no conflict and no failed check.',
      'There is nothing to send back.',
    )

  const onForge = entries.filter((entry) => entry.onForge && !entry.hasLanded)
  if (onForge.length > 0 && !output && (passed !== null || !checked)) {
    const messages: string[] = []
    for (const { worktreeId, projectId } of onForge) {
      const worktree = worktrees.get(worktreeId)
      const pull = await pullRequests.requireOpen(worktree)
      if (joint && checksIn(pull, 'failed').length === 0) continue
      messages.push(
        inRepository(worktree, await failingChecksMessage((await forges.require(projectId)).forge, pull)),
      )
    }
    return fitted(messages.join('\n\n') || detail, MAX_TASK_BYTES)
  }
  const tested = joint
    ? 'Each repository was merged onto its latest base, and all were tested side by side.'
    : `It was merged onto the latest ${base} and tested there.`
  const cause = joint
    ? 'A change in one repository may need one in another, or fail only together with what has landed since.'
    : 'Your branch may pass by itself, and fail only together with what has landed since.'
  return [
    `Your branch did not land. ${tested} ${detail}`,
    `${cause} ${update} Then fix the failure and commit. The end of the output:`,
    joint ? fitted(quoted(output), MAX_TASK_BYTES / 2) : quoted(output),
  ].join('\n\n')
}
