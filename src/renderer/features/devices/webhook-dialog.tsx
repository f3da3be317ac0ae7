import { useState, type ReactNode } from 'react'
import type { Webhook } from '../../../shared/methods/notifications.ts'
import { WEBHOOK_FORMATS } from '../../../shared/serving.ts'
import { here } from '../../host/client.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Select } from '../../ui/select.tsx'
import { useWork } from '../../ui/use-work.ts'

export const FORMAT_NAMES: Record<Webhook['format'], string> = {
  ntfy: 'ntfy',
  slack: 'Slack',
  json: 'plain JSON',
}

function WebhookDialog({ close }: { close: () => void }): ReactNode {
  const [url, setUrl] = useState('')
  const [format, setFormat] = useState<Webhook['format'] | ''>('')
  const work = useWork()
  const set = (): Promise<void> =>
    here.call('notifications.setWebhook', { url, format: format || undefined }).then(() => close())
  return (
    <Dialog
      title="Post notifications to a webhook"
      onSubmit={() => work.start(set)}
      actions={
        <Button type="submit" variant="primary" busy={work.busy} disabled={!url.trim()}>
          Set the webhook
        </Button>
      }
    >
      <input
        autoFocus
        aria-label="Address"
        placeholder="https://ntfy.sh/your-topic"
        autoCapitalize="none"
        spellCheck={false}
        className="input shrink-0"
        value={url}
        onChange={({ target }) => setUrl(target.value)}
      />
      <div className="flex items-center justify-between">
        Format
        <Select
          label="Format"
          value={format}
          options={[
            { value: '', label: 'By its address' },
            ...WEBHOOK_FORMATS.map((value) => ({ value, label: FORMAT_NAMES[value] })),
          ]}
          onChange={setFormat}
        />
      </div>
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}

export function openWebhookDialog(): Promise<void> {
  return showDialog((close) => <WebhookDialog close={close} />)
}
