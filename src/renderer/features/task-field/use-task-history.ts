import { useRef, type KeyboardEvent } from 'react'
import { readView, saveView } from '../../host/views.ts'

const MOST_TASKS = 100
/** The window loads all its views before it draws. */
const MOST_CHARS = 300_000

const keyOf = (projectId: string): string => `task-history:${projectId}`

/** Newest first. */
function readHistory(projectId: string): string[] {
  return JSON.parse(readView(keyOf(projectId)) ?? '[]')
}

export function rememberTask(projectId: string, typed: string): void {
  const task = typed.trim()
  if (!task) return
  const tasks = [task]
  for (const earlier of readHistory(projectId).filter((each) => each !== task)) {
    if (tasks.length === MOST_TASKS || tasks.join('').length + earlier.length > MOST_CHARS) break
    tasks.push(earlier)
  }
  saveView(keyOf(projectId), JSON.stringify(tasks))
}

/** Up and down go through the project's earlier tasks. They move the caret as ever, unless it is at the text's edge. */
export function useTaskHistory(
  projectId: string,
  recall: (task: string) => void,
): (event: KeyboardEvent<HTMLTextAreaElement>) => void {
  /** The first entry is what was being typed. */
  const trail = useRef<{ entries: string[]; at: number }>(undefined)
  return (event) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key]
    const { value, selectionStart, selectionEnd } = event.currentTarget
    if (
      !step ||
      event.shiftKey ||
      event.altKey ||
      event.metaKey ||
      event.ctrlKey ||
      selectionStart !== selectionEnd
    )
      return
    const browsing =
      trail.current?.at && trail.current.entries[trail.current.at] === value ? trail.current : undefined
    if (selectionStart !== 0 && !(browsing && selectionStart === value.length)) return
    const { entries, at } = browsing ?? {
      entries: [value, ...readHistory(projectId).filter((task) => task !== value.trim())],
      at: 0,
    }
    const task = entries[at + step]
    if (task === undefined) return
    event.preventDefault()
    // The field may be closed or sent before the user comes back down to it.
    if (!browsing) rememberTask(projectId, value)
    trail.current = { entries, at: at + step }
    recall(task)
  }
}
