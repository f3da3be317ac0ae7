import { useEffect, useState, type ReactNode } from 'react'
import type { SshQuestion } from '../../../shared/methods/machines.ts'
import { here } from '../../host/client.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { toastFailure } from '../../ui/toast.ts'

interface QuestionProps {
  question: SshQuestion
  /** It was answered elsewhere, or its login has ended. */
  withdrawn: AbortSignal
  close: (answer?: string) => void
}

function QuestionDialog({ question: { machine, kind, prompt }, withdrawn, close }: QuestionProps): ReactNode {
  const [text, setText] = useState('')
  useEffect(() => {
    const leave = (): void => close()
    if (withdrawn.aborted) leave()
    withdrawn.addEventListener('abort', leave)
    return () => withdrawn.removeEventListener('abort', leave)
  }, [withdrawn, close])
  return (
    <Dialog
      wide
      title={`Logging in to ${machine}`}
      onSubmit={() => close(text)}
      actions={
        <>
          {/* Never by Enter, which the user may have meant for what they were typing in. */}
          {kind === 'confirm' && (
            <Button variant="primary" onClick={() => close('yes')}>
              Yes, connect
            </Button>
          )}
          {kind === 'secret' && (
            <Button type="submit" variant="primary" disabled={!text}>
              Log in
            </Button>
          )}
        </>
      }
    >
      <p className="font-mono text-xs whitespace-pre-wrap wrap-anywhere select-text">{prompt}</p>
      {kind === 'secret' && (
        <input
          autoFocus
          type="password"
          aria-label="Your answer"
          className="input shrink-0"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      )}
    </Dialog>
  )
}

/** From now on, each question of ssh's is a dialog. */
export function askWhatSshAsks(): void {
  const asked = new Map<string, AbortController>()
  async function put(question: SshQuestion): Promise<void> {
    const withdrawn = new AbortController()
    asked.set(question.id, withdrawn)
    const answer = await showDialog<string>((close) => (
      <QuestionDialog question={question} withdrawn={withdrawn.signal} close={close} />
    ))
    if (!withdrawn.signal.aborted)
      await here.call('machines.answer', { id: question.id, answer: answer ?? null })
  }
  function follow(questions: SshQuestion[]): void {
    for (const [id, withdrawn] of asked) {
      if (questions.some((question) => question.id === id)) continue
      withdrawn.abort()
      asked.delete(id)
    }
    for (const question of questions) if (!asked.has(question.id)) put(question).catch(toastFailure)
  }
  here.subscribe('machines.questions', {}, follow, toastFailure)
}
