// The system's folder picker knows only the machine with the screen.
import { ArrowUp, Folder, FolderGit2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { Project } from '../../../shared/methods/projects.ts'
import { on } from '../../host/client.ts'
import { HERE } from '../../host/places.ts'
import { invalidate, useHostOn } from '../../host/queries.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Badge } from '../../ui/status.tsx'
import { useLeft } from '../../ui/use-left.ts'
import { useWork } from '../../ui/use-work.ts'
import { LinkNotices } from '../machines/index.ts'

interface FolderDialogProps {
  machine: string
  add: (path: string) => Promise<Project>
  close: (project: Project) => void
}

function FolderDialog({ machine, add, close }: FolderDialogProps): ReactNode {
  const [wanted, setWanted] = useState('~')
  /** What the path's field holds while it differs from the folder that is listed. */
  const [typed, setTyped] = useState<string | null>(null)
  const [url, setUrl] = useState('')
  const left = useLeft()
  const {
    data: listed,
    error,
    isPlaceholderData,
  } = useHostOn(machine, 'folders.list', { path: wanted }, { keepPrevious: true })
  const work = useWork()
  const path = typed ?? (listed && !isPlaceholderData ? listed.path : wanted)

  function enter(folder: string): void {
    invalidate('folders', {}, machine)
    work.dismiss()
    setTyped(null)
    setWanted(folder)
  }
  const clone = (): Promise<Project> =>
    on(machine).call('projects.clone', { url, parent: path }, { signal: left })
  const isCloning = url.trim() !== ''
  const canAdd = listed?.isRepository && !isPlaceholderData
  return (
    <Dialog
      wide
      title={machine === HERE ? 'Choose a repository' : `Choose a repository on ${machine}`}
      onSubmit={() => work.start(() => (isCloning ? clone() : add(listed?.path ?? path)).then(close))}
      actions={
        <Button
          type="submit"
          variant="primary"
          busy={work.busy}
          disabled={typed !== null || !(isCloning || canAdd)}
        >
          {isCloning ? 'Clone and add' : 'Add this repository'}
        </Button>
      }
    >
      <LinkNotices only={machine} />
      <div className="flex shrink-0 items-center gap-2">
        <IconButton
          icon={ArrowUp}
          label="The folder above"
          disabled={!listed?.parent}
          onClick={() => enter(listed?.parent ?? '~')}
        />
        <input
          autoFocus
          aria-label="Folder"
          spellCheck={false}
          className="input flex-1 font-mono text-xs"
          value={path}
          onChange={(event) => setTyped(event.target.value)}
          onBlur={() => typed !== null && enter(typed.trim())}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || typed === null) return
            event.preventDefault()
            enter(typed.trim())
          }}
        />
      </div>
      <ul aria-label="Folders" className="h-56 min-h-20 overflow-y-auto rounded-lg border border-line p-1">
        {listed?.folders.map(({ name, path: inner, isRepository }) => (
          <li key={inner}>
            <button
              type="button"
              className="flex h-7.5 w-full items-center gap-2.5 rounded-md px-2 text-left hover:bg-raised"
              onClick={() => enter(inner)}
            >
              {isRepository ? <FolderGit2 className="text-accent" /> : <Folder className="text-muted" />}
              <span className="flex-1 truncate">{name}</span>
              {isRepository && <Badge>Repository</Badge>}
            </button>
          </li>
        ))}
        {listed?.folders.length === 0 && <li className="p-2 text-muted">No folders in it.</li>}
        {listed && listed.leftOut > 0 && (
          <li className="p-2 text-muted">And {listed.leftOut} more. Type the path of one.</li>
        )}
      </ul>
      <label className="flex shrink-0 flex-col gap-1">
        <span className="text-xs text-muted">Or clone one into this folder</span>
        <input
          placeholder="git@github.com:owner/shop.git"
          spellCheck={false}
          className="input font-mono text-xs"
          value={url}
          onChange={(event) => setUrl(event.target.value)}
        />
      </label>
      <FailureNote failure={work.failure ?? error} />
    </Dialog>
  )
}

export function pickOrClone(machine: string, add: FolderDialogProps['add']): Promise<Project | undefined> {
  return showDialog<Project>((close) => <FolderDialog machine={machine} add={add} close={close} />)
}
