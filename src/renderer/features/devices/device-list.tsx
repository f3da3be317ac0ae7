import { Pencil } from 'lucide-react'
import type { ReactNode } from 'react'
import { KEPT_DAYS } from '../../../shared/limits.ts'
import type { Device } from '../../../shared/methods/serving.ts'
import { here } from '../../host/client.ts'
import { useOwnLink } from '../../host/machine-store.ts'
import { HERE } from '../../host/places.ts'
import { useHostOn } from '../../host/queries.ts'
import { askText } from '../../ui/ask-text.tsx'
import { Button, IconButton } from '../../ui/button.tsx'
import { ask } from '../../ui/dialog.tsx'
import { Field } from '../../ui/field.tsx'
import { fromNow } from '../../ui/time.ts'
import { attempt, toast } from '../../ui/toast.ts'

async function revoke({ id, name }: Device, isThisOne: boolean): Promise<void> {
  const body = `${isThisOne ? 'That is this browser. ' : ''}It is cut off at once, and needs a new link to come back.`
  if (!(await ask(`Revoke ${name}?`, body, { Revoke: 'danger' }))) return
  const { keptIn } = await here.call('devices.revoke', { id })
  if (keptIn) toast(`${name} had unsaved edits`, `They are kept for ${KEPT_DAYS} days in ${keptIn}.`)
}

function rename({ id, name }: Device): Promise<unknown> {
  return askText({
    title: 'Rename the device',
    label: 'Name',
    action: 'Rename',
    value: name,
    save: (typed) => here.call('devices.rename', { id, name: typed }),
  })
}

export function DeviceList(): ReactNode {
  const devices = useHostOn(HERE, 'devices.list', {}).data
  const { deviceId } = useOwnLink()
  if (devices?.length === 0) return <p className="py-2 text-muted">None is paired yet.</p>
  return (
    <ul aria-label="Devices">
      {devices?.map((device) => {
        const { id, name, connected, lastSeen, origin } = device
        const state =
          id === deviceId
            ? 'This browser'
            : connected
              ? 'Connected'
              : `Last seen ${fromNow(lastSeen).replace('now', 'just now')}`
        return (
          <li key={id}>
            <Field label={name} hint={`${state} · at ${new URL(origin).host}`}>
              <IconButton
                icon={Pencil}
                label={`Rename ${name}`}
                onClick={() => attempt(() => rename(device))}
              />
              <Button
                aria-label={`Revoke ${name}`}
                onClick={() => attempt(() => revoke(device, id === deviceId))}
              >
                Revoke
              </Button>
            </Field>
          </li>
        )
      })}
    </ul>
  )
}
