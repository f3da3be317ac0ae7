// What is said of the deletion of a task with several repositories.
import type { Output } from '../../../shared/contract.ts'
import { SpinneyError, toFailure } from '../../../shared/errors.ts'
import { aboutMember, failureIn, memberName } from '../../../shared/members.ts'
import type { Removal } from '../../../shared/methods/cleanup.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { listSome } from '../../../shared/text.ts'
import { tidyFolder } from '../../checkouts/bundles/index.ts'

export interface Removed {
  /** As it was before any member had gone. */
  worktree: Worktree
  removal: Removal
}

/** For a member that could not be moved to the trash. */
export function stoppedAt(worktree: Worktree, removed: Removed[], error: unknown): unknown {
  const [first] = removed
  if (!first) return failureIn(memberName(worktree), error)
  const { code, message, hint } = toFailure(error)
  const names = listSome(removed.map((each) => memberName(each.worktree)))
  return new SpinneyError(
    code,
    `Only ${names} went to the trash. ${aboutMember(worktree, message)}`,
    `${hint} Or undo it with \`spinney restore ${first.removal.id}\`.`,
  )
}

export function removalOfTask(askedId: string, removed: Removed[]): Output<'cleanup.remove'> {
  const own = removed.find(({ worktree }) => worktree.id === askedId) ?? (removed[0] as Removed)
  const { folder, members } = own.worktree
  if (!folder || !members) return own.removal
  const staying = members.filter(
    ({ worktreeId }) => !removed.some(({ worktree }) => worktree.id === worktreeId),
  )
  const loose = staying.length === 0 ? tidyFolder(folder) : []
  return {
    id: own.removal.id,
    branchDeleted: removed.every(({ removal }) => removal.branchDeleted),
    remoteDeleted: removed.some(({ removal }) => removal.remoteDeleted),
    notes: [
      ...removed.flatMap(({ worktree, removal }) => removal.notes.map((note) => aboutMember(worktree, note))),
      ...staying
        .filter(({ state }) => state === 'missing')
        .map(({ name }) => `${name} is missing, and stays.`),
      ...(loose.length > 0 ? [`What belongs to no repository stays in ${folder}: ${listSome(loose)}.`] : []),
    ],
    members: removed.map(({ worktree, removal }) => ({ ...removal, name: memberName(worktree) })),
  }
}
