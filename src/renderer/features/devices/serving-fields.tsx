import { useState, type ReactNode } from 'react'
import type { Address, ServingStatus } from '../../../shared/methods/serving.ts'
import { desktop, here } from '../../host/client.ts'
import { Button } from '../../ui/button.tsx'
import { ask, Dialog, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Field } from '../../ui/field.tsx'
import { Labelled } from '../../ui/labelled.tsx'
import { Checkbox, Switch } from '../../ui/toggles.tsx'
import { useWork } from '../../ui/use-work.ts'

function AddressDialog({ address, close }: { address: Address; close: () => void }): ReactNode {
  const [typed, setTyped] = useState({
    publicUrl: address.publicUrl ?? '',
    listen: address.listen,
    port: String(address.port),
  })
  const [allowHttp, setAllowHttp] = useState(address.allowHttp)
  const work = useWork()
  const field = (name: keyof typeof typed, placeholder?: string): ReactNode => (
    <input
      className="input"
      spellCheck={false}
      placeholder={placeholder}
      value={typed[name]}
      onChange={({ target }) => setTyped({ ...typed, [name]: target.value.trim() })}
    />
  )
  const serve = (): Promise<void> =>
    here
      .call('serving.start', {
        listen: typed.listen || undefined,
        port: typed.port ? Number(typed.port) : undefined,
        publicUrl: typed.publicUrl || null,
        allowHttp,
      })
      .then(close)
  return (
    <Dialog
      title="Where Spinney is served"
      onSubmit={() => work.start(serve)}
      actions={
        <Button type="submit" variant="primary" busy={work.busy}>
          Serve there
        </Button>
      }
    >
      <Labelled
        label="Public address"
        hint="Where a proxy offers it, such as tailscale serve. A phone needs one."
      >
        {field('publicUrl', 'https://box.example.ts.net')}
      </Labelled>
      <div className="grid grid-cols-2 gap-3">
        <Labelled label="Listen on" hint="127.0.0.1 is this machine alone.">
          {field('listen')}
        </Labelled>
        <Labelled label="Port" hint="A device is paired with one address.">
          {field('port')}
        </Labelled>
      </div>
      <Checkbox label="Allow plain HTTP beyond this machine" checked={allowHttp} onChange={setAllowHttp} />
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}

async function stop(): Promise<void> {
  const body = 'That cuts this browser off too. Only the app or `spinney serve` can start it again.'
  if (desktop.inBrowser && !(await ask('Stop serving?', body, { 'Stop serving': 'danger' }))) return
  await here.call('serving.stop', {})
}

export function ServingFields({ status: { url, address, failure } }: { status: ServingStatus }): ReactNode {
  const work = useWork()
  const { listen, port, publicUrl, allowHttp } = address
  const start = (): Promise<unknown> => here.call('serving.start', { listen, publicUrl, allowHttp })
  const facts = [
    `Listens on ${listen}, port ${port}`,
    publicUrl && `public at ${publicUrl}`,
    allowHttp && 'plain HTTP allowed',
  ]
  return (
    <>
      <Field
        label="Serve Spinney"
        hint={
          url ? `At ${url}. It goes on when the app is closed.` : 'Off. Only a device that you pair gets in.'
        }
      >
        <Switch
          label="Serve Spinney"
          checked={url !== null}
          onChange={(on) => work.start(on ? start : stop)}
        />
      </Field>
      <FailureNote className="mt-2" failure={work.failure ?? failure} />
      <Field label="Address" hint={facts.filter(Boolean).join(' · ')}>
        <Button
          onClick={() =>
            void showDialog((close) => <AddressDialog address={address} close={close} />).then(work.dismiss)
          }
        >
          Change…
        </Button>
      </Field>
    </>
  )
}
