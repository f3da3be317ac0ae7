import { useEffect, useRef, useState, type ReactNode } from 'react'
import { toFailure } from '../../../shared/errors.ts'
import type { Failure } from '../../../shared/failure.ts'
import { count, formatBytes } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { isConnected } from '../../host/machines.ts'
import { machineOf } from '../../host/places.ts'
import { knownProjects } from '../../host/projects.ts'
import { fetchHost, invalidate } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { PageBody, Section } from '../../ui/field.tsx'
import { Checkbox } from '../../ui/toggles.tsx'
import { useWork } from '../../ui/use-work.ts'
import { NumberSetting } from '../settings/index.ts'
import { deleteWorktree } from './delete-worktree.tsx'
import { FolderTable } from './folder-table.tsx'
import { RecentlyDeleted } from './recently-deleted.tsx'
import { totalBytes, useFolders } from './use-folders.ts'
import { useSelection } from './use-selection.ts'

/** A branch may have been merged on the remote since the last fetch, and sizes drift. */
async function refresh(): Promise<void> {
  invalidate('sizes')
  invalidate('contents')
  const projects = knownProjects().filter(({ id }) => isConnected(machineOf({ projectId: id })))
  await Promise.all(projects.map(({ id }) => call('cleanup.assess', { projectId: id, fetch: true })))
  await Promise.all(projects.map(({ id }) => fetchHost('cleanup.assess', { projectId: id })))
}

export function WorktreeSettings(): ReactNode {
  const folders = useFolders()
  const [isFetching, setFetching] = useState(true)
  const selection = useSelection(folders, isFetching)
  const [remote, setRemote] = useState(false)
  const [failures, setFailures] = useState<Failure[]>([])
  const [batch, setBatch] = useState<{ done: number; all: number; stopping: boolean } | null>(null)
  const goesOn = useRef(false)
  const work = useWork()
  useEffect(() => {
    void refresh()
      .catch(() => {})
      .then(() => setFetching(false))
    // Leaving the page takes Stop out of reach, so it stops a batch too.
    return () => {
      goesOn.current = false
    }
  }, [])

  const selected = folders.filter(selection.isSelected)
  function stop(): void {
    goesOn.current = false
    setBatch((now) => now && { ...now, stopping: true })
  }
  async function deleteSelected(): Promise<void> {
    setFailures([])
    goesOn.current = true
    // One at a time, since each may have a question. One that fails holds up no other, but Cancel ends the batch.
    for (const [done, { worktree }] of selected.entries()) {
      if (!goesOn.current) break
      setBatch({ done, all: selected.length, stopping: false })
      await deleteWorktree(worktree, { remote }).catch((error: unknown) => {
        const failure = toFailure(error)
        if (failure.code === 'cancelled') goesOn.current = false
        else setFailures((earlier) => [...earlier, failure])
      })
    }
    setBatch(null)
    selection.clear()
  }
  const groups = {
    'Look done': folders.filter(({ assessment }) => assessment?.reason),
    'In use': folders.filter(({ assessment }) => !assessment?.reason),
  }
  const label =
    selected.length === 0
      ? 'Delete'
      : `Delete ${selected.length} · frees up to ${formatBytes(totalBytes(selected))}`

  return (
    <PageBody
      wide
      title="Worktrees"
      summary={`${count(folders.length, 'folder')} · ${formatBytes(totalBytes(folders))}. Nothing is deleted until you say so.`}
      actions={
        batch ? (
          <>
            <span role="status" className="mr-1 text-muted">
              Deleting {batch.done + 1} of {batch.all}
            </span>
            <Button disabled={batch.stopping} onClick={stop}>
              {batch.stopping ? 'Stopping after this one' : 'Stop'}
            </Button>
          </>
        ) : (
          folders.length > 0 && (
            <>
              <span className="mr-1 flex text-muted">
                <Checkbox label="Also delete on the remote" checked={remote} onChange={setRemote} />
              </span>
              <Button
                variant="primary"
                disabled={selected.length === 0}
                onClick={() => work.start(deleteSelected)}
              >
                {selection.isChecking ? 'Checking…' : label}
              </Button>
            </>
          )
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
              <FolderTable folders={members} selection={selection} />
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
