import { useState, type ReactNode } from 'react'
import type { Discussion } from '../../../shared/methods/forge.ts'
import { placeOf } from '../../../shared/pull-requests.ts'
import { fetchHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { DialogFrame, showDialog } from '../../ui/dialog.tsx'
import { Checkbox } from '../../ui/toggles.tsx'
import { DiscussionNote } from './discussion-note.tsx'
import { sendDiscussions, useWasSent } from './sent-discussions.ts'
import { useDiscussions } from './use-forge.ts'

const TITLE = 'Comments on the pull request'

interface DiscussionsDialogProps {
  worktreeId: string
  close: (toSend?: Discussion[]) => void
}

function DiscussionsDialog({ worktreeId, close }: DiscussionsDialogProps): ReactNode {
  const discussions = useDiscussions(worktreeId)
  const wasSent = useWasSent(worktreeId)
  // Worked out once, so that what arrives while the user reads is not ticked for them.
  const [unsent] = useState(() => discussions.filter((each) => !wasSent(each)).map(({ id }) => id))
  const [choices, setChoices] = useState<Record<string, boolean>>({})
  const isChosen = ({ id, resolved }: Discussion): boolean =>
    choices[id] ?? (!resolved && unsent.includes(id))
  const chosen = discussions.filter(isChosen)
  return (
    <DialogFrame label={TITLE} wide>
      <h2 className="px-5 pt-4 pb-3 text-[15px] font-semibold">{TITLE}</h2>
      <ul className="relative flex min-h-0 flex-col gap-2 overflow-y-auto border-y border-line px-5 py-3">
        {discussions.map((discussion) => (
          <li key={discussion.id} className="flex items-start gap-2.5">
            <span className="flex pt-2">
              <Checkbox
                hideLabel
                label={`Send to agent: ${discussion.remarks[0]?.author}, ${placeOf(discussion)}`}
                checked={isChosen(discussion)}
                onChange={(checked) => setChoices({ ...choices, [discussion.id]: checked })}
              />
            </span>
            <DiscussionNote worktreeId={worktreeId} discussion={discussion} showsPlace sendsItself={false} />
          </li>
        ))}
        {discussions.length === 0 && <li className="text-muted">Nobody has written a comment.</li>}
      </ul>
      <div className="flex items-center justify-end gap-2 px-5 pt-3 pb-4">
        {discussions.length > 0 && (
          <p className="flex-1 text-xs text-muted">Tick those that the agent should address.</p>
        )}
        <Button onClick={() => close()}>Close</Button>
        {discussions.length > 0 && (
          <Button variant="primary" disabled={chosen.length === 0} onClick={() => close(chosen)}>
            {chosen.length > 0 ? `Send ${chosen.length} to agent` : 'Send to agent'}
          </Button>
        )}
      </div>
    </DialogFrame>
  )
}

export async function openDiscussions(worktreeId: string): Promise<void> {
  await fetchHost('forge.discussions', { worktreeId })
  const chosen = await showDialog<Discussion[]>((close) => (
    <DiscussionsDialog worktreeId={worktreeId} close={close} />
  ))
  if (chosen) await sendDiscussions(worktreeId, chosen)
}
