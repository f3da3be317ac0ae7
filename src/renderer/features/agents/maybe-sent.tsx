// A page may be closed between sending a text and hearing that it has arrived. The text is kept, so the next page
// has to warn against sending it twice.
import { TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { readView, saveView, useView } from '../../host/views.ts'

const markOf = (textKey: string): string => `${textKey}:sending`
/** The texts that this page is sending. */
const underWay = new Set<string>()

/** `send` clears the text once that has arrived. */
export async function whileSending(textKey: string, send: () => Promise<unknown>): Promise<void> {
  underWay.add(textKey)
  saveView(markOf(textKey), readView(textKey), { atOnce: true })
  try {
    await send()
  } finally {
    saveView(markOf(textKey), undefined)
    underWay.delete(textKey)
  }
}

export function MaybeSent({ textKey, className = '' }: { textKey: string; className?: string }): ReactNode {
  const [text] = useView(textKey)
  const [sent] = useView(markOf(textKey))
  if (!sent || sent !== text || underWay.has(textKey)) return null
  return (
    <p role="status" className={`flex gap-2 text-xs text-attention ${className}`}>
      <TriangleAlert />
      This was being sent when the page closed, and may have arrived. Look before you send it again.
    </p>
  )
}
