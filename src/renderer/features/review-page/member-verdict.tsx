import type { ReactNode } from 'react'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { useHost } from '../../host/queries.ts'
import { LineCounts } from '../../ui/status.tsx'
import { EvidenceBadge, saysSomething } from '../evidence/index.ts'

/** Beside a repository's name: its size, and how its own checks stand. */
export function MemberVerdict({ member }: { member: Worktree }): ReactNode {
  const dossier = useHost('evidence.get', { worktreeId: member.id, only: true }).data
  if (!dossier) return null
  return (
    <>
      {dossier.changes.files > 0 && <LineCounts {...dossier.changes} />}
      {saysSomething(dossier) && (
        <span className="text-xs font-normal">
          <EvidenceBadge evidence={dossier} />
        </span>
      )}
    </>
  )
}
