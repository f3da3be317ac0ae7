import { useState, type ReactNode } from 'react'
import type { Proposal } from '../../../shared/methods/forge.ts'
import type { Member, Worktree } from '../../../shared/methods/worktrees.ts'
import { listSome } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { fetchHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Checkbox } from '../../ui/toggles.tsx'
import { useWork } from '../../ui/use-work.ts'

function OpenDialog({
  worktree,
  proposal,
  names,
  close,
}: {
  worktree: Worktree
  proposal: Proposal
  /** In a task with several repositories, those that get one. */
  names: string[]
  close: () => void
}): ReactNode {
  const [request, setRequest] = useState({ ...proposal, draft: false })
  const work = useWork()
  // Left as it is, each repository gets a description from its own commits and template.
  const body = names.length > 1 && request.body === proposal.body ? undefined : request.body
  return (
    <Dialog
      wide
      title={names.length > 1 ? `Open ${names.length} linked pull requests` : 'Open a pull request'}
      onSubmit={() =>
        work.start(() =>
          call('forge.open', { worktreeId: worktree.id, ...request, body }).then(() => close()),
        )
      }
      actions={
        <Button type="submit" variant="primary" busy={work.busy} disabled={!request.title.trim()}>
          {request.draft ? 'Open as a draft' : names.length > 1 ? 'Open pull requests' : 'Open pull request'}
        </Button>
      }
    >
      <input
        aria-label="Title"
        autoFocus
        maxLength={255}
        className="input shrink-0"
        value={request.title}
        onChange={({ target }) => setRequest({ ...request, title: target.value })}
      />
      <textarea
        aria-label="Description"
        placeholder="Description"
        className="input field-sizing-content max-h-80 min-h-32 shrink-0 resize-none"
        value={request.body}
        onChange={({ target }) => setRequest({ ...request, body: target.value })}
      />
      <div className="flex items-center justify-between gap-4">
        <Checkbox
          label="Draft"
          checked={request.draft}
          onChange={(draft) => setRequest({ ...request, draft })}
        />
        <span className="truncate text-xs text-muted">
          {worktree.branch} {names.length > 0 ? `in ${listSome(names)}` : `into ${worktree.base}`}
        </span>
      </div>
      {names.length > 1 && (
        <p className="text-xs text-muted">
          This is the description for {names[0]}. If you change it, they all get it. Each also links the
          others.
        </p>
      )}
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}

export async function openPullRequestDialog(worktree: Worktree): Promise<void> {
  const changed: Member[] = []
  for (const member of worktree.members?.filter(({ readOnly, state }) => !readOnly && state !== 'missing') ??
    []) {
    const { ahead, merged } = await fetchHost('review.summary', { worktreeId: member.worktreeId })
    if (ahead > 0 && !merged) changed.push(member)
  }
  const proposal = await call('forge.propose', { worktreeId: changed[0]?.worktreeId ?? worktree.id })
  const names = changed.map(({ name }) => name)
  await showDialog((close) => (
    <OpenDialog worktree={worktree} proposal={proposal} names={names} close={close} />
  ))
}
