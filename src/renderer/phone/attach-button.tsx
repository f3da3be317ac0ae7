import { Paperclip } from 'lucide-react'
import { useRef, type ReactNode } from 'react'
import { attachmentPath } from '../host/attachments.ts'
import { machineOf, type Placed } from '../host/places.ts'
import { readView, saveView } from '../host/views.ts'
import { Button } from '../ui/button.tsx'
import { toastFailure } from '../ui/toast.ts'
import { useWork } from '../ui/use-work.ts'

/** Uploads photos or files, and adds their paths to the text that is kept under `textKey`. */
export function AttachButton({ place, textKey }: { place: Placed; textKey: string }): ReactNode {
  const picker = useRef<HTMLInputElement>(null)
  const work = useWork()
  async function attach(files: File[]): Promise<void> {
    const paths = await Promise.all(files.map((file) => attachmentPath(file, machineOf(place))))
    saveView(textKey, `${[readView(textKey)?.trimEnd(), ...paths].filter(Boolean).join('\n')}\n`)
  }
  return (
    <>
      <Button
        aria-label="Attach a file"
        icon={Paperclip}
        busy={work.busy}
        className="w-11 px-0!"
        onClick={() => picker.current?.click()}
      />
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          const files = [...(target.files ?? [])]
          target.value = ''
          work.start(() => attach(files).catch(toastFailure))
        }}
      />
    </>
  )
}
