import { CircleHelp } from 'lucide-react'
import { memberIds } from '../../../shared/members.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { useHost } from '../../host/queries.ts'
import type { Status } from '../../ui/status.tsx'
import { useInbox } from '../inbox/index.ts'
import { LANDING_STATUS } from '../landing/index.ts'
import { worktreeStatus } from '../worktree-actions/index.ts'

const ASKS: Status = { icon: CircleHelp, tone: 'attention', word: 'Needs you' }

/** Why a worktree cannot go on without the user, if it cannot. It starts no Git, since it is asked of every row. */
export function useNeeds(projectId: string): (worktree: Worktree) => Status | undefined {
  const agents = useHost('agents.list', { projectId }).data ?? []
  const landings = useHost('landing.list', { projectId }).data ?? []
  const { questions } = useInbox()
  return (worktree) => {
    const isItsOwn = ({ worktreeId }: { worktreeId: string }): boolean =>
      memberIds(worktree).includes(worktreeId)
    const landing = landings.find(isItsOwn)
    return [
      !worktree.missing && worktreeStatus(worktree, agents.filter(isItsOwn)),
      questions.some(isItsOwn) && ASKS,
      landing && LANDING_STATUS[landing.state],
    ].find((status): status is Status => Boolean(status && ['attention', 'failed'].includes(status.tone)))
  }
}
