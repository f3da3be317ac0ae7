import type { ReactNode } from 'react'

/** Messages are shared with the CLI, and so mark commands with backticks. */
export function CodeSpans({ text }: { text: string }): ReactNode {
  return text.split(/`([^`\n]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="rounded bg-line/60 px-1 text-[0.92em]">
        {part}
      </code>
    ),
  )
}
