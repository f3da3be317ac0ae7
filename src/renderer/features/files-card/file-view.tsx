import { SquareArrowOutUpRight, Undo2, X } from 'lucide-react'
import { lazy, Suspense, type ReactNode } from 'react'
import { hasCode } from '../../../shared/errors.ts'
import { call } from '../../host/client.ts'
import { fetchHost, queryClient, useHost } from '../../host/queries.ts'
import { readView, saveView, useView } from '../../host/views.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { ask } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { attempt, toast } from '../../ui/toast.ts'
import { useWork } from '../../ui/use-work.ts'
import { openInEditor } from '../worktree-actions/index.ts'
import { decodeDraft, draftKey, encodeDraft, type Draft } from '../worktrees/index.ts'
import { PathLabel } from './file-labels.tsx'
import { FilePreview } from './file-preview.tsx'

const CodeEditor = lazy(async () => ({ default: (await import('./code-editor.tsx')).CodeEditor }))

function discardDraft(worktreeId: string, path: string): void {
  const key = draftKey(worktreeId, path)
  const saved = readView(key)
  saveView(key, undefined)
  toast(`Dropped your edits to ${path}`, undefined, { label: 'Undo', run: () => saveView(key, saved) })
}

async function saveDraft(
  worktreeId: string,
  path: string,
  { text, version }: Omit<Draft, 'version'> & { version: string | null },
): Promise<void> {
  const key = draftKey(worktreeId, path)
  try {
    const written = await call('files.write', { worktreeId, path, text, version })
    queryClient.setQueryData(['files.read', { worktreeId, path }], {
      content: { kind: 'text', text },
      ...written,
    })
    // What was typed while the file was being written stays a draft, on top of the new version.
    const typed = decodeDraft(readView(key))?.text ?? text
    saveView(key, typed === text ? undefined : encodeDraft({ text: typed, ...written }))
  } catch (error) {
    if (!hasCode(error, 'file-changed')) throw error
    const choice = await ask(
      `${path} has changed on disk`,
      'An agent or another program changed it after you began to edit. Saving replaces those changes with your text.',
      { 'Keep theirs': 'plain', Overwrite: 'danger' },
    )
    if (choice === 'Overwrite') await saveDraft(worktreeId, path, { text, version: null })
    if (choice === 'Keep theirs') {
      await fetchHost('files.read', { worktreeId, path })
      discardDraft(worktreeId, path)
    }
  }
}

export function FileView({
  worktreeId,
  path,
  onClose,
}: {
  worktreeId: string
  path: string
  onClose: () => void
}): ReactNode {
  const { data: file, error } = useHost('files.read', { worktreeId, path })
  const [saved, setSaved] = useView(draftKey(worktreeId, path))
  const work = useWork()
  const draft = decodeDraft(saved)
  const onDisk = !error && file?.content.kind === 'text' ? file.content.text : undefined
  const text = draft?.text ?? onDisk
  const save = (): void => draft && work.start(() => saveDraft(worktreeId, path, draft))
  const edit = (next: string): void =>
    setSaved(
      next === onDisk ? '' : encodeDraft({ text: next, version: draft?.version ?? file?.version ?? '' }),
    )

  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <div className="flex h-9 shrink-0 items-center gap-1 border-b border-line pr-1.5 pl-3">
        <PathLabel path={path} />
        {draft && (
          <>
            <IconButton icon={Undo2} label="Drop my edits" onClick={() => discardDraft(worktreeId, path)} />
            <Button variant="primary" className="h-6! px-2! text-xs" busy={work.busy} onClick={save}>
              Save
            </Button>
          </>
        )}
        <IconButton
          icon={SquareArrowOutUpRight}
          label="Open in your editor"
          onClick={() => attempt(() => openInEditor(worktreeId, path))}
        />
        <IconButton icon={X} label="Close file" onClick={onClose} />
      </div>
      <FailureNote className="m-2" failure={work.failure ?? error} />
      {text !== undefined ? (
        <Suspense>
          <CodeEditor worktreeId={worktreeId} path={path} text={text} onChange={edit} onSave={save} />
        </Suspense>
      ) : (
        !error && file && file.content.kind !== 'text' && <FilePreview content={file.content} label={path} />
      )}
    </div>
  )
}
