import { call } from '../host/client.ts'
import { Button } from '../ui/button.tsx'
import { DialogFrame, showDialog } from '../ui/dialog.tsx'

const TITLE = 'While Spinney was starting'

/** A dialog, since a toast could go unseen. */
export async function tellNews(): Promise<void> {
  for (const news of await call('machine.takeNews', {})) {
    await showDialog((close) => (
      <DialogFrame label={TITLE}>
        <div className="flex flex-col gap-3 px-5 py-4">
          <h2 className="text-[15px] font-semibold">{TITLE}</h2>
          <p className="text-muted wrap-anywhere select-text">{news}</p>
          <Button variant="primary" className="self-end" onClick={() => close()}>
            Continue
          </Button>
        </div>
      </DialogFrame>
    ))
  }
}
