import { QrCode } from 'lucide-react'
import type { ReactNode } from 'react'
import { HERE } from '../../host/places.ts'
import { useHostOn } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { PageBody, Section } from '../../ui/field.tsx'
import { attempt } from '../../ui/toast.ts'
import { DeviceList } from './device-list.tsx'
import { NotificationFields } from './notification-fields.tsx'
import { openPairing } from './pair-dialog.tsx'
import { ServingFields } from './serving-fields.tsx'

export function PairButton({ variant }: { variant: 'primary' | 'plain' }): ReactNode {
  return (
    <Button variant={variant} icon={QrCode} onClick={() => attempt(openPairing)}>
      Pair a device
    </Button>
  )
}

export function NotificationSection(): ReactNode {
  return (
    <Section title="Notifications" hint="They wait while you are using Spinney, on any screen.">
      <NotificationFields />
    </Section>
  )
}

export function DeviceSettings(): ReactNode {
  const { data: status, error } = useHostOn(HERE, 'serving.status', {})
  return (
    <PageBody
      title="Browser and phone"
      summary="The same Spinney on another screen, with no account and no relay."
      actions={status?.url && <PairButton variant="primary" />}
    >
      <FailureNote failure={error} />
      {status && <ServingFields status={status} />}
      <Section title="Paired devices">
        <DeviceList />
      </Section>
      <NotificationSection />
    </PageBody>
  )
}
