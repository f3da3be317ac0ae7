import { useState, type ReactNode } from 'react'
import { attempt } from './toast.ts'

/** Adds what is typed on Enter, and is ready for the next at once. What could not be added comes back. */
export function LineInput({
  label,
  onEnter,
}: {
  label: string
  onEnter: (text: string) => Promise<unknown>
}): ReactNode {
  const [text, setText] = useState('')
  async function add(): Promise<void> {
    setText('')
    await onEnter(text).catch((error: unknown) => {
      setText(text)
      throw error
    })
  }
  return (
    <input
      aria-label={label}
      placeholder={`${label}, then Enter`}
      className="input mt-2 w-full"
      value={text}
      onChange={({ target }) => setText(target.value)}
      onKeyDown={({ key, nativeEvent }) =>
        key === 'Enter' && !nativeEvent.isComposing && text.trim() && attempt(add)
      }
    />
  )
}
