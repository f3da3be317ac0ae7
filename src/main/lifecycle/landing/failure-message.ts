import { SpinneyError } from '../../../shared/errors.ts'
import { quoted } from '../../../shared/quoting.ts'
import { failingChecksMessage } from '../../shipping/forge/index.ts'
import type { AttemptDeps } from './attempt.ts'
import type { QueuedLanding } from './entries.ts'

/** What the agent that wrote a branch is told when it does not land. */
export async function failureMessage(
  { forges, pullRequests, worktrees }: AttemptDeps,
  { worktreeId, projectId, base, state, detail, output, onForge, passed, checked }: QueuedLanding,
): Promise<string> {
  const update = `Bring in ${base} first, with the update_from_base tool or \`spinney update .\`.`
  if (state === 'conflict')
    return `Your branch did not land. ${detail}\n\n${update} Then resolve the conflicts, run the tests and commit.`
  if (state !== 'checks-failed')
    throw new SpinneyError(
      'nothing-to-send',
      'Its landing has met no conflict and no failed check.',
      'There is nothing to send back.',
    )
  const failedOnForge = onForge && !output && (passed !== null || !checked)
  if (failedOnForge)
    return failingChecksMessage(
      (await forges.require(projectId)).forge,
      await pullRequests.requireOpen(worktrees.get(worktreeId)),
    )
  return [
    `Your branch did not land. It was merged onto the latest ${base} and tested there. ${detail}`,
    `Your branch may pass by itself, and fail only together with what has landed since. ${update} Then fix the failure and commit. The end of the output:`,
    quoted(output),
  ].join('\n\n')
}
