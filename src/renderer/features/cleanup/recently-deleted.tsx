import { Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TrashEntry } from '../../../shared/methods/cleanup.ts'
import { count } from '../../../shared/text.ts'
import { fetchHost, useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Section } from '../../ui/field.tsx'
import { pick } from '../../ui/picker.tsx'
import { daysBetween, fromNow } from '../../ui/time.ts'
import { toast } from '../../ui/toast.ts'
import { useWork } from '../../ui/use-work.ts'
import { restoreWorktree } from './delete-worktree.tsx'

function deletedWhen({ deletedAt }: TrashEntry): string {
  return `Deleted ${fromNow(Date.parse(deletedAt)).replace(/^now$/, 'just now')}`
}

export async function pickAndRestore(): Promise<void> {
  const entries = await fetchHost('trash.list', {})
  if (entries.length === 0) return toast('No worktree was deleted recently')
  const picked = await pick(
    'Restore a recently deleted worktree',
    entries.map((entry) => ({
      id: entry.id,
      icon: Trash2,
      label: entry.title,
      detail: entry.branch ?? undefined,
      note: deletedWhen(entry),
    })),
  )
  if (picked) await restoreWorktree(picked.id)
}

function Entry({ entry }: { entry: TrashEntry }): ReactNode {
  const { id, branch, title, expiresAt } = entry
  const work = useWork()
  return (
    <li>
      <div className="flex h-10 items-center gap-2.5 pl-1.5">
        <Trash2 className="text-muted" />
        <span className="truncate font-semibold" title={title}>
          {branch ?? title}
        </span>
        <span className="flex-1 whitespace-nowrap text-muted">
          {deletedWhen(entry)} · can be restored for{' '}
          {count(daysBetween(Date.now(), Date.parse(expiresAt)), 'more day')}
        </span>
        <Button busy={work.busy} onClick={() => work.start(() => restoreWorktree(id))}>
          Restore
        </Button>
      </div>
      <FailureNote failure={work.failure} />
    </li>
  )
}

export function RecentlyDeleted(): ReactNode {
  const entries = useHost('trash.list', {}).data ?? []
  if (entries.length === 0) return null
  return (
    <Section title="Recently deleted">
      <ul>
        {entries.map((entry) => (
          <Entry key={entry.id} entry={entry} />
        ))}
      </ul>
    </Section>
  )
}
