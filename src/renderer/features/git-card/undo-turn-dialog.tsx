import { useState, type ReactNode } from 'react'
import { hasCode } from '../../../shared/errors.ts'
import type { LeftAlone, Undoable, UndoPreview } from '../../../shared/methods/review.ts'
import { count, listSome } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Select } from '../../ui/select.tsx'
import { clockTime } from '../../ui/time.ts'
import { toast } from '../../ui/toast.ts'
import { Checkbox } from '../../ui/toggles.tsx'
import { useWork } from '../../ui/use-work.ts'
import { VirtualList } from '../../ui/virtual-list.tsx'
import { PathLabel } from '../files-card/index.ts'

const EFFECTS: Record<UndoPreview['files'][number]['effect'], string> = {
  change: 'Will be changed',
  delete: 'Will be deleted',
  create: 'Will come back',
}
const REASONS: Record<LeftAlone['reason'], string> = {
  'edited-by-user': 'You edited the same lines',
  'edited-since': 'Has newer edits',
  'too-large': 'Untracked and over 50 MB',
  ignored: 'Git ignores what is there',
  filtered: 'A Git filter hides part of it',
  repository: 'A repository of its own',
}
const ROW_HEIGHT = 28

interface Listed extends UndoPreview {
  /** The undo that is taken back. Without one, the last turn is undone. */
  undoId?: string
}

async function list(worktreeId: string, undoId?: string): Promise<Listed> {
  return { ...(await call('review.previewUndo', { worktreeId, undoId })), undoId }
}

function FileRow({ path, note, children }: { path: string; note: string; children?: ReactNode }): ReactNode {
  return (
    <div className="flex h-7 items-center gap-2 px-2.5" title={path}>
      {children}
      <PathLabel path={path} />
      <span className="ml-auto shrink-0 pl-2 text-xs text-muted">{note}</span>
    </div>
  )
}

interface UndoTurnProps {
  worktreeId: string
  first: Listed
  undoneTurns: Undoable['undoneTurns']
  close: (done: true) => void
}

/** The list is not kept current, since the button must do what the user has read. */
function UndoTurnDialog({ worktreeId, first, undoneTurns, close }: UndoTurnProps): ReactNode {
  const [{ files, leftAlone, yours, digest, undoId }, setListed] = useState(first)
  const [leaveOut, setLeaveOut] = useState<string[]>([])
  const work = useWork()
  const alsoYours = yours.filter((path) => !leftAlone.some((file) => file.path === path))
  const chosen = files.filter(({ path }) => !leaveOut.includes(path)).length

  async function submit(): Promise<void> {
    try {
      await call('review.undoTurn', { worktreeId, undone: !undoId, undoId, shown: digest, leaveOut })
      close(true)
    } catch (error) {
      if (hasCode(error, 'files-changed')) setListed(await list(worktreeId, undoId))
      throw error
    }
  }
  async function choose(id: string): Promise<void> {
    setListed(await list(worktreeId, id))
    setLeaveOut([])
  }
  return (
    <Dialog
      wide
      title={undoId ? 'Redo an undone turn' : 'Undo the last turn'}
      onSubmit={() => work.start(submit)}
      actions={
        <Button type="submit" variant="primary" busy={work.busy} disabled={chosen === 0}>
          {undoId ? 'Redo' : 'Undo'} {chosen > 0 && `in ${count(chosen, 'file')}`}
        </Button>
      }
    >
      <p className="text-muted">
        {undoId
          ? 'What the undo took out goes back in. Later edits stay.'
          : 'Commits and later edits stay, and you can redo it. Untick any file that you saved from another editor during the turn.'}
      </p>
      {undoId && undoneTurns.length > 1 && (
        <div>
          <Select
            label="Undone turn"
            value={undoId}
            options={undoneTurns.map(({ id, label, undoneAt }) => ({
              value: id,
              label: `${clockTime(undoneAt)} · ${label}`,
            }))}
            onChange={(id) => work.start(() => choose(id))}
          />
        </div>
      )}
      {files.length === 0 ? (
        <p>No file would change.</p>
      ) : (
        <VirtualList
          label="Files that will change"
          className="max-h-52 shrink-0 rounded-lg border border-line py-1"
          rows={files}
          keyOf={({ path }) => path}
          rowHeight={ROW_HEIGHT}
        >
          {({ path, effect }) => (
            <FileRow path={path} note={leaveOut.includes(path) ? 'Stays as it is' : EFFECTS[effect]}>
              <Checkbox
                hideLabel
                label={path}
                checked={!leaveOut.includes(path)}
                onChange={(checked) =>
                  setLeaveOut(checked ? leaveOut.filter((other) => other !== path) : [...leaveOut, path])
                }
              />
            </FileRow>
          )}
        </VirtualList>
      )}
      {leftAlone.length > 0 && (
        <section className="flex flex-col gap-1.5">
          <h3 className="font-medium">Left alone</h3>
          <VirtualList
            label="Files that are left alone"
            className="max-h-32 rounded-lg border border-line py-1"
            rows={leftAlone}
            keyOf={({ path }) => path}
            rowHeight={ROW_HEIGHT}
          >
            {({ path, reason }) => <FileRow path={path} note={REASONS[reason]} />}
          </VirtualList>
        </section>
      )}
      {alsoYours.length > 0 && (
        <p className="text-muted wrap-anywhere">Your own changes to {listSome(alsoYours)} stay.</p>
      )}
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}

export async function openRedoDialog(worktreeId: string): Promise<void> {
  const { undoneTurns } = await call('review.undoable', { worktreeId })
  if (!undoneTurns[0]) return
  const first = await list(worktreeId, undoneTurns[0].id)
  await showDialog<true>((close) => <UndoTurnDialog {...{ worktreeId, first, undoneTurns, close }} />)
}

export async function openUndoDialog(worktreeId: string): Promise<void> {
  const first = await list(worktreeId)
  const done = await showDialog<true>((close) => (
    <UndoTurnDialog {...{ worktreeId, first, close }} undoneTurns={[]} />
  ))
  if (done)
    toast('The last turn is undone', 'Its commits, if it made any, stay.', {
      label: 'Redo',
      run: () => openRedoDialog(worktreeId),
    })
}
