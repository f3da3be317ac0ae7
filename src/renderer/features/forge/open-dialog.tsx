import { useState, type ReactNode } from 'react'
import type { Proposal } from '../../../shared/methods/forge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { call } from '../../host/client.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Checkbox } from '../../ui/toggles.tsx'
import { useWork } from '../../ui/use-work.ts'

function OpenDialog({
  worktree,
  proposal,
  close,
}: {
  worktree: Worktree
  proposal: Proposal
  close: () => void
}): ReactNode {
  const [request, setRequest] = useState({ ...proposal, draft: false })
  const work = useWork()
  return (
    <Dialog
      wide
      title="Open a pull request"
      onSubmit={() =>
        work.start(() => call('forge.open', { worktreeId: worktree.id, ...request }).then(() => close()))
      }
      actions={
        <Button type="submit" variant="primary" busy={work.busy} disabled={!request.title.trim()}>
          {request.draft ? 'Open as a draft' : 'Open pull request'}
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
          {worktree.branch} into {worktree.base}
        </span>
      </div>
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}

export async function openPullRequestDialog(worktree: Worktree): Promise<void> {
  const proposal = await call('forge.propose', { worktreeId: worktree.id })
  await showDialog((close) => <OpenDialog worktree={worktree} proposal={proposal} close={close} />)
}
