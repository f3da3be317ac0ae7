import { Trash2, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TrashEntry } from '../../../shared/methods/cleanup.ts'
import { count, formatBytes } from '../../../shared/text.ts'
import { on } from '../../host/client.ts'
import { isConnected, otherMachines } from '../../host/machines.ts'
import { HERE } from '../../host/places.ts'
import { useProjects } from '../../host/projects.ts'
import { fetchHostOn, useEveryHost } from '../../host/queries.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { ask } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Section } from '../../ui/field.tsx'
import { pick } from '../../ui/picker.tsx'
import { daysBetween, fromNow } from '../../ui/time.ts'
import { toast } from '../../ui/toast.ts'
import { useWork } from '../../ui/use-work.ts'
import { MachineBadge } from '../machines/index.ts'
import { restoreWorktree } from './delete-worktree.tsx'

function deletedWhen({ deletedAt }: TrashEntry): string {
  return `Deleted ${fromNow(Date.parse(deletedAt)).replace(/^now$/, 'just now')}`
}

export async function pickAndRestore(): Promise<void> {
  const machines = [HERE, ...otherMachines().map(({ name }) => name)].filter(isConnected)
  const lists = await Promise.all(machines.map((machine) => fetchHostOn(machine, 'trash.list', {})))
  const entries = machines.flatMap((machine, index) =>
    (lists[index] ?? []).map((entry) => ({ ...entry, machine })),
  )
  if (entries.length === 0) return toast('No worktree was deleted recently')
  const picked = await pick(
    'Restore a recently deleted worktree',
    entries.map((entry) => ({
      id: entry.id,
      machine: entry.machine,
      icon: Trash2,
      label: entry.title,
      detail: [entry.branch, entry.members?.join(' + '), entry.machine && `on ${entry.machine}`]
        .filter(Boolean)
        .join(' '),
      note: deletedWhen(entry),
    })),
  )
  if (picked) await restoreWorktree(picked.machine, picked.id)
}

function Entry({ entry, machine }: { entry: TrashEntry; machine: string }): ReactNode {
  const { id, branch, title, expiresAt, bytes } = entry
  const project = useProjects()?.find((each) => each.id === entry.projectId)
  const whose = entry.members?.join(' + ') ?? project?.name
  const work = useWork()
  async function drop(): Promise<void> {
    const body =
      'Its uncommitted and ignored files, and commits that are on no branch, can then never be restored.'
    if (await ask(`Delete “${title}” for good?`, body, { 'Delete for good': 'danger' }))
      await on(machine).call('trash.drop', { id })
  }
  return (
    <li>
      <div className="flex h-10 items-center gap-2.5 pl-1.5">
        <Trash2 className="text-muted" />
        <span className="truncate font-semibold" title={title}>
          {branch ?? title}
        </span>
        <MachineBadge machine={machine} />
        <span className="flex-1 whitespace-nowrap text-muted">
          {whose && `${whose} · `}
          {deletedWhen(entry)} · can be restored for{' '}
          {count(daysBetween(Date.now(), Date.parse(expiresAt)), 'more day')}
        </span>
        <span className="text-muted tabular-nums">{bytes === null ? '…' : formatBytes(bytes)}</span>
        <IconButton icon={X} label={`Delete ${branch ?? title} for good`} onClick={() => work.start(drop)} />
        <Button busy={work.busy} onClick={() => work.start(() => restoreWorktree(machine, id))}>
          Restore
        </Button>
      </div>
      <FailureNote failure={work.failure} />
    </li>
  )
}

export function RecentlyDeleted(): ReactNode {
  const entries = useEveryHost('trash.list', {}).flatMap(({ machine, data = [] }) =>
    data.map((entry) => ({ entry, machine })),
  )
  if (entries.length === 0) return null
  return (
    <Section title="Recently deleted">
      <ul>
        {entries.map(({ entry, machine }) => (
          <Entry key={`${machine} ${entry.id}`} entry={entry} machine={machine} />
        ))}
      </ul>
    </Section>
  )
}
