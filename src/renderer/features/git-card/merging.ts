import type { Input } from '../../../shared/contract.ts'
import { cancelled } from '../../../shared/errors.ts'
import type { Merged } from '../../../shared/methods/merge.ts'
import { call } from '../../host/client.ts'
import { ask } from '../../ui/dialog.tsx'

/** Stops to ask whenever the host has a reason against it that the user has not seen. Fails with `cancelled` on a no. */
export async function mergeOrAsk(request: Input<'merge.run'>, despite: string[] = []): Promise<Merged> {
  const merged = await call('merge.run', { ...request, despite })
  const { stoppedAt, warnings, pullRequest, branch, base } = merged
  if (!stoppedAt) return merged
  const title = `Merge ${pullRequest ? `#${pullRequest}` : branch} into ${base} anyway?`
  if (!(await ask(title, warnings.join('\n'), { 'Merge anyway': 'danger' }))) throw cancelled()
  const stillToCommit = request.commit && stoppedAt === request.head
  return mergeOrAsk({ ...request, head: stoppedAt, commit: stillToCommit }, warnings)
}
