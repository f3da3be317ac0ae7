import { FileText } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { Project } from '../../../shared/methods/projects.ts'
import type { KeyFile } from '../../../shared/methods/secrets.ts'
import { count } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Select } from '../../ui/select.tsx'
import { Badge } from '../../ui/status.tsx'
import { toast } from '../../ui/toast.ts'
import { Checkbox } from '../../ui/toggles.tsx'
import { useWork } from '../../ui/use-work.ts'

function ImportDialog({
  projectId,
  files,
  close,
}: {
  projectId: string
  files: KeyFile[]
  close: () => void
}): ReactNode {
  const [{ file, entries }, setFile] = useState(files[0]!)
  const [choices, setChoices] = useState<Record<string, boolean>>({})
  const [rewrite, setRewrite] = useState(false)
  const work = useWork()
  const names = entries
    .filter(({ name, looksSecret, imported }) => choices[`${file}:${name}`] ?? (looksSecret && !imported))
    .map(({ name }) => name)
  async function move(): Promise<void> {
    const { warnings } = await call('secrets.import', { projectId, file, names, rewrite })
    close()
    toast(`Moved ${count(names.length, 'key')} to the keychain`, warnings.join(' '))
  }
  return (
    <Dialog
      title={`Import from ${file}`}
      onSubmit={() => work.start(move)}
      actions={
        <Button type="submit" variant="primary" busy={work.busy} disabled={names.length === 0}>
          Import {count(names.length, 'key')}
        </Button>
      }
    >
      <p className="text-muted">
        The entries that you pick move to the keychain and are cut from every worktree’s copy of the file.
        Apps still get them, once you grant that.
      </p>
      {files.length > 1 && (
        <div>
          <Select
            label="File"
            icon={FileText}
            value={file}
            options={files.map((one) => ({ value: one.file, label: one.file }))}
            onChange={(chosen) => setFile(files.find((one) => one.file === chosen)!)}
          />
        </div>
      )}
      <ul className="rounded-lg border border-line px-3 py-1">
        {entries.map(({ name, looksSecret, imported }) => (
          <li key={name} className="flex h-7 items-center justify-between font-mono text-xs">
            <Checkbox
              label={name}
              checked={names.includes(name)}
              onChange={(chosen) => setChoices({ ...choices, [`${file}:${name}`]: chosen })}
            />
            <span className="font-sans">
              {(imported || looksSecret) && <Badge>{imported ? 'Imported' : 'Looks like a key'}</Badge>}
            </span>
          </li>
        ))}
      </ul>
      <Checkbox
        label="Also cut them from the original in the main checkout"
        checked={rewrite}
        onChange={setRewrite}
      />
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}

export async function importKeys({ id: projectId, name }: Project): Promise<void> {
  const files = await call('secrets.keyFiles', { projectId })
  if (files.length === 0) return toast('Nothing to import', `${name} has no ignored .env file with entries.`)
  await showDialog((close) => <ImportDialog projectId={projectId} files={files} close={close} />)
}
