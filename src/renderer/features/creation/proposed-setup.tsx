import { Info } from 'lucide-react'
import { Fragment, type ReactNode } from 'react'
import type { Proposal, SetupDraft } from '../../../shared/methods/setup.ts'
import { describeDatabases } from '../../../shared/setup-lines.ts'
import { revealed } from '../../../shared/text.ts'
import { fetchHost, useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Checkbox } from '../../ui/toggles.tsx'

/** One line for each thing that a setup does; none if it does nothing. */
export function describeDraft(draft: SetupDraft): { label: string; text: string }[] {
  const { include, setup, migrate = [], run, checks, dotenv = {}, compose } = draft
  const addresses = Object.entries(dotenv).map(
    ([file, values]) => `${Object.keys(values).join(', ')} in ${file}`,
  )
  return [
    { label: 'Copy', text: include.map(({ path }) => path).join(', ') },
    { label: 'Own addresses', text: [...addresses, ...(compose ? [compose] : [])].join('\n') },
    { label: 'Own data', text: describeDatabases(draft) },
    { label: 'Set up', text: [...setup, ...migrate].join('\n') },
    ...run.map(({ name, steps, stop }) => ({ label: `App ${name}`, text: [...steps, ...stop].join('\n') })),
    { label: 'Check', text: checks.join('\n') },
  ].filter(({ text }) => text)
}

/** A setup worth offering, for a repository that has none. `isPending` until that is known. */
export function useProposedSetup(projectId: string): { proposal: Proposal | undefined; isPending: boolean } {
  const setup = useHost('setup.show', { projectId })
  const hasNone = setup.data?.source === null
  const { data, isPending } = useHost('setup.propose', hasNone ? { projectId } : null)
  return {
    proposal: data && describeDraft(data.draft).length > 0 ? data : undefined,
    isPending: setup.isPending || (hasNone && isPending),
  }
}

export async function hasProposal(projectId: string): Promise<boolean> {
  if ((await fetchHost('setup.show', { projectId })).source !== null) return false
  return describeDraft((await fetchHost('setup.propose', { projectId })).draft).length > 0
}

/** Accepting a proposal approves it, so every command in it is shown. */
export function ProposedSetup({
  proposal: { draft, notes },
  accepted,
  onAccept,
  onEdit,
  name,
}: {
  proposal: Proposal
  accepted: boolean
  onAccept: (accepted: boolean) => void
  onEdit?: () => void
  /** Whose it is, in a task with several repositories. */
  name?: string
}): ReactNode {
  return (
    <div className="rounded-lg border border-line p-3">
      <div className="flex items-center justify-between">
        <Checkbox
          label={`Use this setup${name ? ` for ${name}` : ''}, worked out from the repository`}
          checked={accepted}
          onChange={onAccept}
        />
        {onEdit && (
          <Button variant="link" onClick={onEdit}>
            Edit it first
          </Button>
        )}
      </div>
      <dl className="mt-2 grid grid-cols-[auto_1fr] gap-x-4 gap-y-1 pl-5.5 text-xs phone:pl-0">
        {describeDraft(draft).map(({ label, text }) => (
          <Fragment key={label}>
            <dt className="text-muted">{label}</dt>
            <dd className="font-mono whitespace-pre-wrap wrap-anywhere select-text">{revealed(text)}</dd>
          </Fragment>
        ))}
      </dl>
      {notes.map((note) => (
        <p key={note} className="mt-2 flex gap-2 text-xs text-muted select-text">
          <Info className="mt-px" />
          {note}
        </p>
      ))}
    </div>
  )
}
