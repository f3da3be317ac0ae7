import { Unplug } from 'lucide-react'
import type { ReactNode } from 'react'
import { plainText } from '../../../shared/text.ts'
import { desktop } from '../../host/client.ts'
import { readView, saveView, useView } from '../../host/views.ts'
import { Button } from '../../ui/button.tsx'
import { CardFooter } from '../../ui/card-footer.tsx'
import { attempt } from '../../ui/toast.ts'

const keyOf = (terminalId: string): string => `lost-keys:${terminalId}`

/** The text of keys that were typed while the link was down. */
export function keepLostKeys(terminalId: string, keys: string): void {
  const text = [...(readView(keyOf(terminalId)) ?? '')]
  for (const [index, part] of keys.split('\x7f').entries()) {
    if (index > 0) text.pop()
    text.push(...plainText(part))
  }
  saveView(keyOf(terminalId), text.join('') || undefined)
}

/** By now the terminal may be asking something else, so they go in only when the user says so, and without an Enter. */
export function LostKeys({
  terminalId,
  type,
}: {
  terminalId: string
  type?: (text: string) => void
}): ReactNode {
  const [text, setText] = useView(keyOf(terminalId))
  if (!text.trim()) return null
  function typeNow(): void {
    setText('')
    type?.(text.trimEnd().replaceAll('\n', ' '))
  }
  return (
    <CardFooter
      status={{ icon: Unplug, tone: 'attention', word: 'What you typed did not arrive' }}
      detail={text}
    >
      <Button variant="link" disabled={!type} onClick={typeNow}>
        Type it now
      </Button>
      <Button variant="link" onClick={() => attempt(() => desktop.writeClipboard(text))}>
        Copy
      </Button>
      <Button variant="link" onClick={() => setText('')}>
        Discard
      </Button>
    </CardFooter>
  )
}
