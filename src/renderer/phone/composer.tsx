import { ArrowUp } from 'lucide-react'
import type { ReactNode } from 'react'
import { hasCode } from '../../shared/errors.ts'
import type { Agent } from '../../shared/methods/agents.ts'
import { MaybeSent, whileSending } from '../features/agents/index.ts'
import { openPage } from '../features/navigation/index.ts'
import { call } from '../host/client.ts'
import { boardKey, readView, saveView, useView } from '../host/views.ts'
import { Button } from '../ui/button.tsx'
import { FailureNote } from '../ui/failure-note.tsx'
import { leaveFocus } from '../ui/focus.ts'
import { toast, toastFailure } from '../ui/toast.ts'
import { useWork } from '../ui/use-work.ts'
import { AttachButton } from './attach-button.tsx'
import { FOOT_BAR } from './screen.tsx'

/** With no agent, the message starts one. */
export function Composer({ worktreeId, agent }: { worktreeId: string; agent?: Agent }): ReactNode {
  const key = boardKey(worktreeId, 'reply', agent?.id ?? '')
  const [text, setText] = useView(key)
  const work = useWork()

  /** The field keeps the text until the host has stored it, and not longer, or it could be sent twice. */
  function send(): Promise<void> {
    return new Promise((resolve, reject) => {
      let isAccepted = false
      function accept(): void {
        if (!isAccepted) saveView(key, readView(key)?.replace(text, '').trimStart() || undefined)
        isAccepted = true
        resolve()
      }
      function giveBack(error: unknown): void {
        // The next host delivers it.
        if (hasCode(error, 'host-lost')) return
        saveView(key, [text, readView(key)].filter(Boolean).join('\n\n'))
        toastFailure(error)
      }
      call('agents.send', { worktreeId, agentId: agent?.id, text, lasting: true }, { onItem: accept }).then(
        ({ agentId, delivery }) => {
          accept()
          if (delivery !== 'pasted') return
          openPage('terminal', agentId)
          toast(
            'Your message is in its terminal',
            'Spinney cannot read this program, so look, then press Enter.',
          )
        },
        (error: unknown) => (isAccepted ? giveBack(error) : reject(error)),
      )
    })
  }
  return (
    <>
      <FailureNote className="mx-3 mb-3" failure={work.failure} onDismiss={work.dismiss} />
      <MaybeSent textKey={key} className="px-3 pb-2" />
      <div className={FOOT_BAR}>
        <AttachButton place={{ worktreeId }} textKey={key} work={work} />
        <textarea
          rows={1}
          aria-label="Message"
          placeholder={agent ? `Message ${agent.label}` : 'Give an agent a task here'}
          className="input field-sizing-content max-h-40 flex-1 resize-none py-2.25!"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <Button
          aria-label="Send"
          variant="primary"
          icon={ArrowUp}
          className="w-11 px-0!"
          busy={work.busy}
          disabled={!text.trim()}
          onMouseDown={leaveFocus}
          onClick={() => work.start(() => whileSending(key, send))}
        />
      </div>
    </>
  )
}
