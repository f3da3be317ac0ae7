import { useState, type ReactNode } from 'react'
import type { Input } from '../../../shared/contract.ts'
import { cancelled } from '../../../shared/errors.ts'
import { gravestFirst, isGrave, labelOf } from '../../../shared/evidence.ts'
import type { Dossier } from '../../../shared/methods/evidence.ts'
import { count, listSome } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { fetchHost } from '../../host/queries.ts'
import { boardKey, saveView, useView, useViews } from '../../host/views.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { attempt } from '../../ui/toast.ts'
import { Checkbox } from '../../ui/toggles.tsx'
import { sendToAgent } from '../agents/index.ts'

type Message = Required<Input<'evidence.sendBack'>>

/** The note is kept until it has arrived. */
const noteKey = (worktreeId: string): string => boardKey(worktreeId, 'send-back')

/** The files in whose diffs a comment is still being written. */
function useUnaddedComments(worktreeId: string): string[] {
  const prefix = boardKey(worktreeId, 'comment', '')
  return Object.entries(useViews())
    .filter(([key, draft]) => key.startsWith(prefix) && draft && JSON.parse(draft).text.trim())
    .map(([key]) => key.slice(prefix.length))
}

interface DialogProps {
  dossier: Dossier
  waitingComments: number
  close: (message: Message) => void
}

function SendBackDialog({
  dossier: { worktreeId, checks, flags: found },
  waitingComments,
  close,
}: DialogProps): ReactNode {
  const hasFailed = Boolean(checks?.current && checks.result === 'failed')
  const [note, setNote] = useView(noteKey(worktreeId))
  const [failure, setFailure] = useState(hasFailed)
  const [comments, setComments] = useState(waitingComments > 0)
  const [flags, setFlags] = useState(
    found.filter((flag) => isGrave(flag) && !flag.outdated).map(({ kind }) => kind),
  )
  const unadded = useUnaddedComments(worktreeId)
  const saysSomething = note.trim() !== '' || failure || comments || flags.length > 0
  function submit(): void {
    if (saysSomething) close({ worktreeId, note, failure, comments, flags })
  }
  return (
    <Dialog
      title="Send back to the agent"
      onSubmit={submit}
      actions={
        <Button type="submit" variant="primary" disabled={!saysSomething}>
          Send back
        </Button>
      }
    >
      <textarea
        aria-label="Note"
        placeholder="What should it do?"
        autoFocus
        maxLength={10_000}
        className="input field-sizing-content max-h-60 min-h-16 shrink-0 resize-none"
        value={note}
        onChange={({ target }) => setNote(target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
          event.preventDefault()
          submit()
        }}
      />
      <div className="flex flex-col items-start gap-2 empty:hidden">
        {hasFailed && (
          <Checkbox label="The failed checks, with their output" checked={failure} onChange={setFailure} />
        )}
        {waitingComments > 0 && (
          <Checkbox
            label={count(waitingComments, 'line comment')}
            checked={comments}
            onChange={setComments}
          />
        )}
        {gravestFirst(found).map((flag) => (
          <Checkbox
            key={flag.kind}
            label={labelOf(flag)}
            checked={flags.includes(flag.kind)}
            onChange={(on) =>
              setFlags(on ? [...flags, flag.kind] : flags.filter((kind) => kind !== flag.kind))
            }
          />
        ))}
      </div>
      {unadded.length > 0 && (
        <p className="text-xs text-attention wrap-anywhere">
          Your comment in {listSome(unadded)} has not been added yet, so it is not sent.
        </p>
      )}
    </Dialog>
  )
}

/** Resolves once the message is on its way, since the agent may have to wait for a slot. */
export async function openSendBack(dossier: Dossier): Promise<void> {
  const { worktreeId } = dossier
  const comments = await fetchHost('comments.list', { worktreeId })
  const waiting = comments.filter(({ suggested }) => !suggested).length
  const message = await showDialog<Message>((close) => (
    <SendBackDialog dossier={dossier} waitingComments={waiting} close={close} />
  ))
  if (!message) throw cancelled()
  attempt(async () => {
    await sendToAgent(worktreeId, 'the review', async () => {
      const delivery = await call('evidence.sendBack', message)
      saveView(noteKey(worktreeId), undefined)
      return delivery
    })
  })
}
