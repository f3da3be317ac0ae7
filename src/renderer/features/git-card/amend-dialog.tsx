import { useState, type ReactNode } from 'react'
import { listSome } from '../../../shared/text.ts'
import { describeCommit, filesToCommit } from '../../../shared/uncommitted.ts'
import { call } from '../../host/client.ts'
import { fetchHost, useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { useWork } from '../../ui/use-work.ts'

interface AmendProps {
  worktreeId: string
  last: string
  close: () => void
}

function AmendDialog({ worktreeId, last, close }: AmendProps): ReactNode {
  const [message, setMessage] = useState(last)
  const work = useWork()
  const { files = [], digest } = useHost('review.uncommitted', { worktreeId }).data ?? {}
  const amend = async (): Promise<void> => {
    await call('review.amend', { worktreeId, message, shown: digest })
    close()
  }
  return (
    <Dialog
      title="Amend the last commit"
      onSubmit={() => work.start(amend)}
      actions={
        <Button type="submit" variant="primary" busy={work.busy} disabled={!message.trim() || !digest}>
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
      {files.length > 0 && (
        <p className="text-xs text-muted wrap-anywhere">
          Adds {describeCommit(files)}: {listSome(filesToCommit(files).map(({ path }) => path))}
        </p>
      )}
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}

export async function openAmendDialog(worktreeId: string): Promise<void> {
  const [{ subject = '', body = '' } = {}] = await fetchHost('review.history', { worktreeId, limit: 1 })
  await showDialog((close) => (
    <AmendDialog worktreeId={worktreeId} last={`${subject}\n\n${body}`.trim()} close={close} />
  ))
}
