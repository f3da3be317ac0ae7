import { CircleCheck, CircleMinus, CircleX, RotateCw } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Delivery, Webhook } from '../../../shared/methods/notifications.ts'
import { count } from '../../../shared/text.ts'
import { desktop, here } from '../../host/client.ts'
import { useOwnLink } from '../../host/machine-store.ts'
import { HERE } from '../../host/places.ts'
import { useHostOn } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Field } from '../../ui/field.tsx'
import { StatusBadge, type Status } from '../../ui/status.tsx'
import { clockTime } from '../../ui/time.ts'
import { attempt } from '../../ui/toast.ts'
import { Switch } from '../../ui/toggles.tsx'
import { useWork } from '../../ui/use-work.ts'
import { SwitchSetting } from '../settings/index.ts'
import { obstacleToPush, turnPushOff, turnPushOn } from './push.ts'
import { FORMAT_NAMES, openWebhookDialog } from './webhook-dialog.tsx'

/** Beside these, every one that went wrong is listed. */
const LATEST = 3

const STATUS: Record<Delivery['state'], Status> = {
  sent: { icon: CircleCheck, word: 'Sent', tone: 'good' },
  retrying: { icon: RotateCw, word: 'Retrying', tone: 'failed' },
  failed: { icon: CircleX, word: 'Failed', tone: 'failed' },
  dropped: { icon: CircleMinus, word: 'No longer needed', tone: 'muted' },
}

function PushField({ pushesTo }: { pushesTo: string[] }): ReactNode {
  const { deviceId } = useOwnLink()
  const work = useWork()
  const obstacle = obstacleToPush()
  const isOn = !obstacle && pushesTo.includes(deviceId ?? '') && Notification.permission === 'granted'
  return (
    <>
      <Field label="Notify this device" hint={obstacle ?? 'Also while Spinney is closed here.'}>
        {!obstacle && (
          <Switch
            label="Notify this device"
            checked={isOn}
            onChange={(on) => work.start(on ? turnPushOn : turnPushOff)}
          />
        )}
      </Field>
      <FailureNote className="mt-2" failure={work.failure} />
    </>
  )
}

function WebhookField({ webhook }: { webhook: Webhook | null }): ReactNode {
  return (
    <Field
      label="Webhook"
      hint={
        webhook
          ? `${webhook.origin}, as ${FORMAT_NAMES[webhook.format]}`
          : 'For ntfy, Slack or anything that takes JSON.'
      }
    >
      {webhook ? (
        <Button
          aria-label="Remove the webhook"
          onClick={() => attempt(() => here.call('notifications.removeWebhook', {}))}
        >
          Remove
        </Button>
      ) : (
        <Button aria-label="Set a webhook" onClick={() => void openWebhookDialog()}>
          Set…
        </Button>
      )}
    </Field>
  )
}

export function NotificationFields(): ReactNode {
  const { data, error } = useHostOn(HERE, 'notifications.status', {})
  const work = useWork()
  if (!data) return <FailureNote failure={error} />
  const { webhook, pushesTo, deliveries } = data
  const shown = deliveries.filter(
    ({ state }, index) => index < LATEST || state === 'failed' || state === 'retrying',
  )
  const targets = [webhook && 'the webhook', pushesTo.length > 0 && count(pushesTo.length, 'device')].filter(
    Boolean,
  )
  return (
    <>
      {desktop.inBrowser && <PushField pushesTo={pushesTo} />}
      <WebhookField webhook={webhook} />
      <SwitchSetting
        name="notificationDetails"
        label="Include the details"
        hint="The command, change or message then shows on a locked screen, and a webhook’s service can read it."
      />
      {targets.length > 0 && (
        <Field label="Test" hint={`Goes to ${targets.join(' and ')}.`}>
          <Button busy={work.busy} onClick={() => work.start(() => here.call('notifications.test', {}))}>
            Send a test
          </Button>
        </Field>
      )}
      <FailureNote className="mt-2" failure={work.failure} />
      {shown.length > 0 && (
        <ul aria-label="Deliveries">
          {shown.map(({ id, title, target, state, reason, tries, at }) => (
            <li key={id}>
              <Field
                label={title}
                hint={[`To ${target}`, clockTime(at), tries > 1 && count(tries, 'try', 'tries'), reason]
                  .filter(Boolean)
                  .join(' · ')}
              >
                <StatusBadge status={STATUS[state]} />
              </Field>
            </li>
          ))}
        </ul>
      )}
    </>
  )
}
