import { messageOf } from '../../../shared/errors.ts'
import { memberName } from '../../../shared/members.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Environments } from '../../checkouts/environments/index.ts'
import type { Isolation } from '../../checkouts/isolation/index.ts'
import { isPresentMember, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'

export type PointingDeps = Pick<Foundations, 'events'> & {
  worktrees: Worktrees
  environments: Environments
  isolation: Isolation
}

/** Brings the other members' dotenv files up to date, once `member` has joined their task or left it. */
export async function pointOthers(deps: PointingDeps, member: Worktree, change: string): Promise<void> {
  const { worktrees, environments, isolation, events } = deps
  const others = worktrees.membersOf(member).filter((each) => each.id !== member.id && isPresentMember(each))
  for (const other of others) {
    const point = async (): Promise<string[]> =>
      isolation.point(other, await environments.usableSetup(other.projectId), { makeMissingFiles: true })
    // The change has happened, whatever comes of this.
    const warnings = await point().catch((error: unknown) => [
      `Its dotenv files were not updated after ${memberName(member)} ${change}. ${messageOf(error)}`,
    ])
    if (worktrees.exists(other.id)) worktrees.warn(other.id, warnings)
    events.changed('apps', { worktreeId: other.id })
  }
}
