import { useEffect, useState, type ReactNode } from 'react'
import { toFailure } from '../../../shared/errors.ts'
import type { Failure } from '../../../shared/failure.ts'
import { count, formatBytes } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { invalidate } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { PageBody, Section } from '../../ui/field.tsx'
import { Checkbox } from '../../ui/toggles.tsx'
import { useWork } from '../../ui/use-work.ts'
import { NumberSetting } from '../settings/index.ts'
import { deleteWorktree } from './delete-worktree.tsx'
import { FolderTable } from './folder-table.tsx'
import { RecentlyDeleted } from './recently-deleted.tsx'
import { totalBytes, useFolders, type Folder } from './use-folders.ts'

/** Only what would lose nothing: no unsaved work, and a branch that the base holds. */
function isPreselected({ assessment, findings }: Folder): boolean {
  return (assessment?.reason === 'merged' || assessment?.reason === 'no-commits') && findings?.length === 0
}

/** A branch may have been merged on the remote since the last fetch, and sizes drift. */
async function refresh(): Promise<void> {
  invalidate('sizes')
  invalidate('contents')
  const projects = await call('projects.list', {})
  await Promise.all(projects.map(({ id }) => call('cleanup.assess', { projectId: id, fetch: true })))
  invalidate('cleanup')
}

export function WorktreeSettings(): ReactNode {
  const folders = useFolders()
  const [choices, setChoices] = useState<Record<string, boolean>>({})
  const [remote, setRemote] = useState(false)
  const [failures, setFailures] = useState<Failure[]>([])
  const work = useWork()
  useEffect(() => void refresh().catch(() => {}), [])

  const isSelected = (folder: Folder): boolean =>
    folder.assessment?.refusal === null && (choices[folder.worktree.id] ?? isPreselected(folder))
  const selected = folders.filter(isSelected)
  async function deleteSelected(): Promise<void> {
    setFailures([])
    // One at a time, since each may have a question. One that fails holds up no other.
    for (const { worktree } of selected) {
      await deleteWorktree(worktree, { remote }).catch((error: unknown) => {
        const failure = toFailure(error)
        if (failure.code !== 'cancelled') setFailures((earlier) => [...earlier, failure])
      })
    }
    setChoices({})
  }
  const groups = {
    'Look done': folders.filter(({ assessment }) => assessment?.reason),
    'In use': folders.filter(({ assessment }) => !assessment?.reason),
  }
  const frees = selected.some(({ size }) => size?.shared) ? 'frees up to' : 'frees'

  return (
    <PageBody
      wide
      title="Worktrees"
      summary={`${count(folders.length, 'folder')} · ${formatBytes(totalBytes(folders))}. Nothing is deleted until you say so.`}
      actions={
        folders.length > 0 && (
          <>
            <span className="mr-1 flex text-muted">
              <Checkbox label="Also delete on the remote" checked={remote} onChange={setRemote} />
            </span>
            <Button
              variant="primary"
              disabled={selected.length === 0}
              busy={work.busy}
              onClick={() => work.start(deleteSelected)}
            >
              {selected.length === 0
                ? 'Delete'
                : `Delete ${selected.length} · ${frees} ${formatBytes(totalBytes(selected))}`}
            </Button>
          </>
        )
      }
    >
      {failures.map((failure, index) => (
        <FailureNote key={index} className="mt-2" failure={failure} />
      ))}
      {folders.length === 0 && (
        <p className="mt-7 text-muted">No project has a worktree now. Those that you make are listed here.</p>
      )}
      {Object.entries(groups).map(
        ([title, members]) =>
          members.length > 0 && (
            <Section key={title} title={title}>
              <FolderTable
                folders={members}
                isSelected={isSelected}
                onSelect={({ worktree }, chosen) => setChoices({ ...choices, [worktree.id]: chosen })}
              />
            </Section>
          ),
      )}
      <RecentlyDeleted />
      <Section title="Suggestions">
        <NumberSetting
          name="idleDays"
          label="Idle after"
          hint="With no commit and no checkout for this long, a worktree looks done."
          unit="day"
          options={[7, 14, 30, 60, 90, 180]}
        />
      </Section>
    </PageBody>
  )
}
