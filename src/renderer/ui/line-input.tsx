import { useEffect, type ReactNode, type RefObject } from 'react'
import { attempt } from './toast.ts'
import { useLatest } from './use-latest.ts'

const onScreen = new Set<RefObject<() => Promise<void>>>()

/** For an action that takes what the screen shows: a line that was typed counts, with or without its Enter. */
export async function enterTypedLines(): Promise<void> {
  for (const add of [...onScreen]) await add.current()
}

/** Adds what is typed on Enter, and is ready for the next at once. What could not be added comes back. */
export function LineInput({
  label,
  line: [text, setText],
  onEnter,
}: {
  label: string
  /** Kept outside, so that a line can come back after the user has left the page. */
  line: [string, (change: (now: string) => string) => void]
  onEnter: (text: string) => Promise<unknown>
}): ReactNode {
  async function add(): Promise<void> {
    if (!text.trim()) return
    setText(() => '')
    await onEnter(text).catch((error: unknown) => {
      setText((now) => [text, now].filter(Boolean).join(' '))
      throw error
    })
  }
  const latest = useLatest(add)
  useEffect(() => {
    onScreen.add(latest)
    return () => void onScreen.delete(latest)
  }, [latest])
  return (
    <input
      aria-label={label}
      placeholder={`${label}, then Enter`}
      className="input mt-2 w-full"
      value={text}
      onChange={({ target }) => setText(() => target.value)}
      onKeyDown={({ key, nativeEvent }) => key === 'Enter' && !nativeEvent.isComposing && attempt(add)}
    />
  )
}
