import { useState, type ReactNode } from 'react'
import type { Input } from '../../../shared/contract.ts'
import { cancelled } from '../../../shared/errors.ts'
import { gravestFirst, isGrave, labelOf } from '../../../shared/evidence.ts'
import { memberIds, pathInTask } from '../../../shared/members.ts'
import type { Dossier } from '../../../shared/methods/evidence.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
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
function useUnaddedComments({ id, members }: Worktree): string[] {
  const views = Object.entries(useViews())
  return memberIds({ id, members }).flatMap((each) => {
    const prefix = boardKey(each, 'comment', '')
    return views
      .filter(([key, draft]) => key.startsWith(prefix) && draft && JSON.parse(draft).text.trim())
      .map(([key]) => pathInTask({ id: each, members }, key.slice(prefix.length)))
  })
}

interface DialogProps {
  worktree: Worktree
  dossier: Dossier
  waitingComments: number
  close: (message: Message) => void
}

function SendBackDialog({
  worktree,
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
  const unadded = useUnaddedComments(worktree)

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
export async function openSendBack(worktree: Worktree, dossier: Dossier): Promise<void> {
  const { worktreeId } = dossier
  const lists = memberIds(worktree).map((id) => fetchHost('comments.list', { worktreeId: id }))
  const comments = (await Promise.all(lists)).flat()
  const waiting = comments.filter(({ suggested }) => !suggested).length
  const message = await showDialog<Message>((close) => (
    <SendBackDialog worktree={worktree} dossier={dossier} waitingComments={waiting} close={close} />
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
