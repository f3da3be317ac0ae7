import { Link, Unplug } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { createRoot } from 'react-dom/client'
import { Button } from '../ui/button.tsx'
import { Empty } from '../ui/empty.tsx'
import type { BrowserLink, Outcome } from './link.ts'
import { pairWith } from './pairing.ts'

const HOW =
  'Open Settings › Browser and phone in Spinney, or run `spinney serve` on its machine. Then scan the code, or paste the link here.'

/** An app on an iPhone's home screen has a storage of its own and no address bar, so it is paired by pasting. */
function PairingForm({ title, refusal }: { title: string; refusal: string | undefined }): ReactNode {
  const [link, setLink] = useState('')
  const [whyNot, setWhyNot] = useState(refusal)
  const [busy, setBusy] = useState(false)
  async function pair(): Promise<void> {
    setBusy(true)
    const refused = await pairWith(link)
    if (refused === undefined) return location.reload()
    setWhyNot(refused)
    setBusy(false)
  }
  return (
    <Empty icon={Link} title={title} hint={HOW}>
      <form
        className="flex w-full gap-2"
        onSubmit={(event) => {
          event.preventDefault()
          void pair()
        }}
      >
        <input
          aria-label="Pairing link"
          placeholder="Pairing link"
          autoCapitalize="none"
          autoComplete="off"
          spellCheck={false}
          className="input flex-1"
          value={link}
          onChange={({ target }) => setLink(target.value)}
        />
        <Button type="submit" variant="primary" busy={busy} disabled={!link.trim()}>
          Pair
        </Button>
      </form>
      {whyNot && (
        <p role="alert" className="text-failed">
          {whyNot}
        </p>
      )}
    </Empty>
  )
}

export function showClosedDoor(outcome: Outcome, refusal: string | undefined, link: BrowserLink): void {
  link.opened.on(() => location.reload())
  createRoot(document.getElementById('root')!).render(
    <main className="h-full">
      {outcome === 'unreachable' ? (
        <Empty
          icon={Unplug}
          title="Spinney does not take the connection"
          hint="It keeps trying. A proxy has to pass WebSockets on, and its address has to be Spinney’s public one."
        />
      ) : (
        <PairingForm
          title={
            outcome === 'revoked' ? 'This browser is no longer paired' : 'Pair this browser with Spinney'
          }
          refusal={refusal}
        />
      )}
    </main>,
  )
}
