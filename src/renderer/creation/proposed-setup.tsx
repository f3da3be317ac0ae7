import { Fragment, type ReactNode } from 'react'
import type { SetupDraft } from '../../shared/methods/setup.ts'
import { useHost } from '../host/queries.ts'
import { describeDraft } from '../setup/draft.ts'
import { Button } from '../ui/button.tsx'
import { Checkbox } from '../ui/toggles.tsx'

/** A setup worth offering, for a repository that has none. */
export function useProposedSetup(projectId: string): SetupDraft | undefined {
  const hasNone = useHost('setup.show', { projectId }).data?.source === null
  const proposal = useHost('setup.propose', hasNone ? { projectId } : null).data
  return proposal && describeDraft(proposal).length > 0 ? proposal : undefined
}

/** Accepting a proposal approves it, so every command in it is shown. */
export function ProposedSetup({
  draft,
  accepted,
  onAccept,
  onEdit,
}: {
  draft: SetupDraft
  accepted: boolean
  onAccept: (accepted: boolean) => void
  onEdit: () => void
}): ReactNode {
  return (
    <div className="rounded-lg border border-line p-3">
      <div className="flex items-center justify-between">
        <Checkbox
          label="Use this setup, worked out from the repository"
          checked={accepted}
          onChange={onAccept}
        />
        <Button variant="link" onClick={onEdit}>
          Edit it first
        </Button>
      </div>
      <dl className="mt-2 grid grid-cols-[auto_1fr] gap-x-4 gap-y-1 pl-5.5 text-xs">
        {describeDraft(draft).map(({ label, text }) => (
          <Fragment key={label}>
            <dt className="text-muted">{label}</dt>
            <dd className="font-mono whitespace-pre-wrap wrap-anywhere select-text">{text}</dd>
          </Fragment>
        ))}
      </dl>
    </div>
  )
}
