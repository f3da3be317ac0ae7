import { useState, type ReactNode } from 'react'
import { Button } from './button.tsx'
import { Dialog, showDialog } from './dialog.tsx'
import { FailureNote } from './failure-note.tsx'
import { useWork } from './use-work.ts'

interface Request {
  title: string
  label: string
  action: string
  value?: string
  /** Typing replaces the value, rather than adding to it. */
  isSuggestion?: boolean
  hint?: string
  /** A failure shows in the dialog, which then stays open. */
  save: (text: string) => Promise<unknown>
}

function TextDialog({
  title,
  label,
  action,
  value = '',
  isSuggestion,
  hint,
  save,
  close,
}: Request & { close: () => void }): ReactNode {
  const [text, setText] = useState(value)
  const work = useWork()
  return (
    <Dialog
      title={title}
      onSubmit={() => work.start(() => save(text.trim()).then(close))}
      actions={
        <Button type="submit" variant="primary" busy={work.busy}>
          {action}
        </Button>
      }
    >
      <input
        autoFocus
        onFocus={({ target }) => isSuggestion && target.select()}
        aria-label={label}
        placeholder={label}
        className="input"
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      {hint && <p className="text-xs text-muted">{hint}</p>}
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}

/** A dialog with one field. */
export function askText(request: Request): Promise<void> {
  return showDialog((close) => <TextDialog {...request} close={() => close()} />)
}
