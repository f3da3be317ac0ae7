import { useState, type ReactNode } from 'react'
import { call } from '../../host/client.ts'
import { fetchHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { useWork } from '../../ui/use-work.ts'

interface AmendProps {
  worktreeId: string
  last: string
  dirty: boolean
  close: () => void
}

function AmendDialog({ worktreeId, last, dirty, close }: AmendProps): ReactNode {
  const [message, setMessage] = useState(last)
  const work = useWork()
  return (
    <Dialog
      title="Amend the last commit"
      onSubmit={() => work.start(() => call('review.amend', { worktreeId, message }).then(() => close()))}
      actions={
        <Button type="submit" variant="primary" busy={work.busy} disabled={!message.trim()}>
          Amend
        </Button>
      }
    >
      <textarea
        aria-label="Message"
        autoFocus
        className="input field-sizing-content max-h-60 min-h-20 resize-none"
        value={message}
        onChange={({ target }) => setMessage(target.value)}
      />
      {dirty && (
        <p className="text-xs text-muted">What is staged goes into it, or everything if nothing is.</p>
      )}
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}

export async function openAmendDialog(worktreeId: string, dirty: boolean): Promise<void> {
  const [{ subject = '', body = '' } = {}] = await fetchHost('review.history', { worktreeId, limit: 1 })
  await showDialog((close) => (
    <AmendDialog worktreeId={worktreeId} last={`${subject}\n\n${body}`.trim()} dirty={dirty} close={close} />
  ))
}
