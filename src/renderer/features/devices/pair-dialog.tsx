import { Check, Copy } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { renderSVG } from 'uqr'
import type { Output } from '../../../shared/contract.ts'
import { isLoopbackName } from '../../../shared/remote.ts'
import { PAIRING_MINUTES } from '../../../shared/serving.ts'
import { desktop, here } from '../../host/client.ts'
import { HERE } from '../../host/places.ts'
import { fetchHostOn, useHostOn } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { clockTime } from '../../ui/time.ts'
import { useWork } from '../../ui/use-work.ts'

type Invitation = Output<'devices.invite'>

async function invite(): Promise<Invitation> {
  const invitation = await here.call('devices.invite', {})
  await fetchHostOn(HERE, 'devices.invited', {})
  return invitation
}

function PairDialog({ first }: { first: Invitation }): ReactNode {
  const [{ id, pairingUrl, expiresAt }, setInvitation] = useState(first)
  const [copied, setCopied] = useState<string>()
  const { data: open, refetch } = useHostOn(HERE, 'devices.invited', {})
  const work = useWork()
  useEffect(() => {
    const timer = setTimeout(() => void refetch(), PAIRING_MINUTES * 60_000)
    return () => clearTimeout(timer)
  }, [id, refetch])
  const works = open?.includes(id)
  return (
    <Dialog
      title="Pair a device"
      leave="Close"
      actions={
        works ? (
          <Button
            variant="primary"
            icon={copied === id ? Check : Copy}
            onClick={() => work.start(() => desktop.writeClipboard(pairingUrl).then(() => setCopied(id)))}
          >
            Copy the link
          </Button>
        ) : (
          <Button onClick={() => work.start(() => invite().then(setInvitation))}>Make another link</Button>
        )
      }
    >
      {!works && <p role="status">This link has been used, or has run out.</p>}
      {works && (
        <>
          {isLoopbackName(new URL(pairingUrl).hostname) ? (
            <p>
              Open this link in a browser on the machine that runs Spinney. A phone cannot reach it: that
              needs a public address.
            </p>
          ) : (
            <img
              alt="The pairing link as a QR code"
              className="size-56 shrink-0 self-center rounded-lg"
              src={`data:image/svg+xml,${encodeURIComponent(renderSVG(pairingUrl, { border: 3 }))}`}
            />
          )}
          <code className="rounded-lg border border-line bg-raised px-3 py-2 text-xs break-all select-all">
            {pairingUrl}
          </code>
          <p className="text-xs text-muted">
            It works once, until {clockTime(expiresAt)}. Whoever opens it can do all that you can on that
            machine.
          </p>
        </>
      )}
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}

export async function openPairing(): Promise<void> {
  const first = await invite()
  await showDialog(() => <PairDialog first={first} />)
}
