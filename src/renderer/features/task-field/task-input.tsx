import { useEffect, useId, useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { attachmentPath } from '../../host/attachments.ts'
import { machineOf } from '../../host/places.ts'
import { invalidate, useHost } from '../../host/queries.ts'
import { takesFiles } from '../../ui/file-drop.ts'
import { attempt } from '../../ui/toast.ts'
import { useLatest } from '../../ui/use-latest.ts'
import { CompletionList } from './completion-list.tsx'
import { PromptMenu } from './prompt-menu.tsx'
import { useCompletions } from './use-completions.ts'
import { rememberTask, useTaskHistory } from './use-task-history.ts'

interface TaskInputProps {
  projectId: string
  /** Whose files `@` offers. By default, the main checkout's. */
  worktreeId?: string
  value: string
  onChange: (task: string) => void
  autoFocus?: boolean
  label?: 'Task' | 'Message'
}

const PLACEHOLDERS = { Task: 'Describe the task.', Message: 'Write the message.' }

/** Enter submits the form around it. A dropped or pasted file becomes its path, on a line of its own. */
export function TaskInput({
  projectId,
  worktreeId,
  value,
  onChange,
  autoFocus,
  label = 'Task',
}: TaskInputProps): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null)
  const listId = useId()
  const latest = useLatest(value)
  /** Where the user is typing, and the completion that they have moved to. Null while none is offered. */
  const [typing, setTyping] = useState<{ caret: number; movedTo?: string } | null>(null)
  const main = useHost('worktrees.list', { projectId }).data?.find(({ isMain }) => isMain)
  const prompts = useHost('prompts.list', { projectId }).data ?? []
  const { typed, completions } = useCompletions(
    value.slice(0, typing?.caret ?? 0),
    prompts,
    worktreeId ?? main?.id,
  )
  const current = completions.findIndex(({ id, obvious }) =>
    typing?.movedTo ? id === typing.movedTo : obvious,
  )

  useEffect(() => {
    const form = field.current?.form
    const remember = (): void => rememberTask(projectId, latest.current)
    form?.addEventListener('submit', remember)
    return () => form?.removeEventListener('submit', remember)
  }, [projectId, latest])

  function replace(start: number, end: number, text: string): void {
    flushSync(() => {
      setTyping(null)
      onChange(value.slice(0, start) + text + value.slice(end))
    })
    field.current?.focus()
    field.current?.setSelectionRange(start + text.length, start + text.length)
  }
  function insert(text: string, over: string = ''): void {
    const caret = field.current?.selectionEnd ?? value.length
    replace(caret - over.length, caret, text)
  }
  const browseHistory = useTaskHistory(projectId, (task) => replace(0, value.length, task))

  /** False for a key that is not the list's. */
  function workList({ key, shiftKey }: KeyboardEvent): boolean {
    if (!typing || completions.length === 0 || shiftKey) return false
    const moveTo = { ArrowDown: (current + 1) % completions.length, ArrowUp: Math.max(0, current) - 1 }[key]
    const taken = { Tab: completions[Math.max(0, current)], Enter: completions[current] }[key]
    if (moveTo !== undefined) setTyping({ ...typing, movedTo: completions.at(moveTo)?.id })
    else if (taken) insert(taken.text, typed)
    else if (key === 'Escape') setTyping(null)
    else return false
    return true
  }
  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (event.nativeEvent.isComposing) return
    if (workList(event)) {
      event.preventDefault()
      event.stopPropagation()
    } else if (event.key === 'Enter' && !event.shiftKey) {
      event.preventDefault()
      setTyping(null)
      event.currentTarget.form?.requestSubmit()
    } else browseHistory(event)
  }
  async function attach(files: File[]): Promise<void> {
    const paths = await Promise.all(files.map((file) => attachmentPath(file, machineOf({ projectId }))))
    onChange([latest.current.trimEnd(), ...paths].filter(Boolean).join('\n') + '\n')
  }

  return (
    // Prompts are files, which change without the host's knowing.
    <div className="relative flex shrink-0" onFocus={() => invalidate('prompts', { projectId })}>
      <textarea
        ref={field}
        aria-label={label}
        aria-autocomplete="list"
        aria-controls={completions.length > 0 ? listId : undefined}
        aria-activedescendant={current < 0 ? undefined : listId + current}
        placeholder={`${PLACEHOLDERS[label]} Type @ for a file, or drop files and images here.`}
        autoFocus={autoFocus}
        className="input field-sizing-content max-h-60 min-h-24 w-full resize-none py-2.5 pr-8 pl-3 text-sm"
        value={value}
        onChange={({ target }) => {
          onChange(target.value)
          setTyping({ caret: target.selectionEnd })
        }}
        onSelect={({ currentTarget }) =>
          setTyping((now) => (now?.caret === currentTarget.selectionStart ? now : null))
        }
        onBlur={() => setTyping(null)}
        onKeyDown={onKeyDown}
        {...takesFiles((files) => attempt(() => attach(files)))}
      />
      <PromptMenu machine={machineOf({ projectId })} prompts={prompts} text={value} onInsert={insert} />
      {completions.length > 0 && (
        <CompletionList
          id={listId}
          field={field}
          completions={completions}
          current={current}
          onPick={({ text }) => insert(text, typed)}
        />
      )}
    </div>
  )
}
