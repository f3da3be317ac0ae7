import { Paperclip } from 'lucide-react'
import { useRef, type ReactNode } from 'react'
import { attachmentPath } from '../host/attachments.ts'
import { machineOf, type Placed } from '../host/places.ts'
import { readView, saveView } from '../host/views.ts'
import { Button } from '../ui/button.tsx'
import type { Work } from '../ui/use-work.ts'

interface AttachButtonProps {
  place: Placed
  textKey: string
  /** That of the button which sends the text, so that it is not sent without its files. */
  work: Work
}

/** Uploads photos or files, and adds their paths to the text that is kept under `textKey`. */
export function AttachButton({ place, textKey, work }: AttachButtonProps): ReactNode {
  const picker = useRef<HTMLInputElement>(null)
  async function attach(files: File[]): Promise<void> {
    const paths = await Promise.all(files.map((file) => attachmentPath(file, machineOf(place))))
    saveView(textKey, `${[readView(textKey)?.trimEnd(), ...paths].filter(Boolean).join('\n')}\n`)
  }
  return (
    <>
      <Button
        aria-label="Attach a file"
        icon={Paperclip}
        disabled={work.busy}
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
          work.start(() => attach(files))
        }}
      />
    </>
  )
}
