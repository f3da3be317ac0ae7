import type { Item } from '../../shared/contract.ts'
import type { HostEvent } from '../../shared/methods/host.ts'
import { here, on } from '../host/client.ts'
import { HERE } from '../host/places.ts'
import { Button } from '../ui/button.tsx'
import { DialogFrame, showDialog } from '../ui/dialog.tsx'

/** A dialog, since a toast could go unseen. */
export async function tellNews(machine: string): Promise<void> {
  const title = `While Spinney was starting${machine === HERE ? '' : ` on ${machine}`}`
  for (const news of await on(machine).call('machine.takeNews', {})) {
    await showDialog((close) => (
      <DialogFrame label={title}>
        <div className="flex flex-col gap-3 px-5 py-4">
          <h2 className="text-[15px] font-semibold">{title}</h2>
          <p className="text-muted wrap-anywhere select-text">{news}</p>
          <Button variant="primary" className="self-end" onClick={() => close()}>
            Continue
          </Button>
        </div>
      </DialogFrame>
    ))
  }
}

/** Another machine's host may have started at any time while the link was down. */
export function followNews(): void {
  const onItem = ({ machine, item }: Item<'machines.follow'>): void => {
    const event = item as HostEvent
    if (event.type === 'changed' && event.topic === 'host') tellNews(machine).catch(() => {})
  }
  here.subscribe('machines.follow', { method: 'host.events', input: {} }, onItem, () => {})
}
