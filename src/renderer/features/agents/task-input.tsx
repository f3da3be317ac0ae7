import type { ReactNode } from 'react'
import { attachmentPath } from '../../host/attachments.ts'
import { takesFiles } from '../../ui/file-drop.ts'
import { attempt } from '../../ui/toast.ts'
import { useLatest } from '../../ui/use-latest.ts'

interface TaskInputProps {
  value: string
  onChange: (task: string) => void
  autoFocus?: boolean
}

/** Enter submits the form around it. A dropped or pasted file becomes its path, on a line of its own. */
export function TaskInput({ value, onChange, autoFocus }: TaskInputProps): ReactNode {
  const latest = useLatest(value)
  async function attach(files: File[]): Promise<void> {
    const paths = await Promise.all(files.map(attachmentPath))
    onChange([latest.current.trimEnd(), ...paths].filter(Boolean).join('\n') + '\n')
  }
  return (
    <textarea
      aria-label="Task"
      placeholder="Describe the task. Drop or paste files and images here."
      autoFocus={autoFocus}
      className="input field-sizing-content max-h-60 min-h-24 w-full shrink-0 resize-none px-3 py-2.5 text-sm"
      value={value}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
        event.preventDefault()
        event.currentTarget.form?.requestSubmit()
      }}
      {...takesFiles((files) => attempt(() => attach(files)))}
    />
  )
}
