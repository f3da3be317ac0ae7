import {
  Ban,
  CircleDashed,
  CircleX,
  Clock,
  FolderX,
  GitBranch,
  GitMerge,
  LoaderCircle,
  Pencil,
  Pin,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { formatBytes } from '../../../shared/text.ts'
import { StatusIcon, type Status } from '../../ui/status.tsx'
import { daysBetween, fromNow } from '../../ui/time.ts'
import { Checkbox } from '../../ui/toggles.tsx'
import type { Folder } from './use-folders.ts'
import { isInspected, type Selection } from './use-selection.ts'

function reasonStatus({ worktree, assessment }: Folder): Status | null {
  if (!assessment) return { icon: LoaderCircle, word: 'Checking', tone: 'muted' }
  const { refusal, reason, proof, lastActivity } = assessment
  if (refusal) return { icon: Ban, word: refusal.replace(/\.$/, ''), tone: 'muted' }
  if (reason === 'merged')
    return {
      icon: GitMerge,
      word: proof && proof.how !== 'ancestor' ? proof.reason : `Merged into ${worktree.base}`,
      tone: 'merged',
    }
  if (reason === 'no-commits')
    return { icon: CircleDashed, word: `No commits on top of ${worktree.base}`, tone: 'muted' }
  if (reason === 'idle')
    return { icon: Clock, word: `Idle for ${daysBetween(lastActivity, Date.now())} days`, tone: 'muted' }
  return null
}

function statusesOf(folder: Folder): Status[] {
  const { worktree, assessment, findings = [], trouble } = folder
  const statuses = [
    reasonStatus(folder),
    worktree.pinned ? ({ icon: Pin, word: 'Pinned', tone: 'muted' } as const) : null,
    assessment?.refusal === null && !isInspected(folder)
      ? ({ icon: LoaderCircle, word: 'Looking for unsaved work', tone: 'muted' } as const)
      : null,
    worktree.missing ? ({ icon: FolderX, word: 'Its folder is missing', tone: 'muted' } as const) : null,
    trouble ? ({ icon: CircleX, word: trouble, tone: 'failed' } as const) : null,
    ...findings.map(({ text }) => ({ icon: Pencil, word: text, tone: 'muted' }) as const),
  ].filter((status) => status !== null)
  return statuses.length > 0
    ? statuses
    : [{ icon: GitBranch, word: worktree.managed ? 'Recently used' : 'Made outside Spinney', tone: 'muted' }]
}

function branchFate({ worktree, assessment }: Folder): string {
  if (!assessment || assessment.refusal) return ''
  const { proof, reason } = assessment
  if (!proof) return 'On no branch'
  if (proof.verdict !== 'held') return `Kept: ${proof.reason}`
  return reason === 'merged'
    ? `Will be deleted too: ${worktree.base} holds its changes`
    : 'Will be deleted too'
}

export function FolderTable({ folders, selection }: { folders: Folder[]; selection: Selection }): ReactNode {
  return (
    <table className="w-full table-fixed text-left [&_td]:py-2.5 [&_td]:pr-3 [&_td]:align-top [&_th]:py-2 [&_th]:pr-3 [&_tr]:border-b [&_tr]:border-line">
      <thead className="text-xs text-muted [&_th]:font-medium">
        <tr>
          <th className="w-8">
            <span className="sr-only">Delete</span>
          </th>
          <th className="w-[21%]">Worktree</th>
          <th>Why</th>
          <th className="w-[24%]">Branch</th>
          <th className="w-28">Last activity</th>
          <th className="w-18 text-right">Size</th>
        </tr>
      </thead>
      <tbody>
        {folders.map((folder) => {
          const { worktree, projectName, assessment, size } = folder
          const name = worktree.branch ?? worktree.title
          return (
            <tr key={worktree.id}>
              <td className="pl-1.5">
                {assessment?.refusal === null && isInspected(folder) && (
                  <span className="flex h-5 items-center">
                    <Checkbox
                      hideLabel
                      label={`Delete ${name}`}
                      checked={selection.isSelected(folder)}
                      onChange={(selected) => selection.select(folder, selected)}
                    />
                  </span>
                )}
              </td>
              <td title={`${worktree.title}\n${worktree.path}`}>
                <div className="truncate font-semibold">{name}</div>
                {projectName && <div className="truncate text-xs text-muted">{projectName}</div>}
              </td>
              <td>
                {statusesOf(folder).map((status) => (
                  <div key={status.word} className="flex gap-2">
                    <StatusIcon status={status} className="mt-0.5" />
                    <span className="line-clamp-2 min-w-0 wrap-anywhere" title={status.word}>
                      {status.word}
                    </span>
                  </div>
                ))}
              </td>
              <td className="wrap-anywhere">{branchFate(folder)}</td>
              <td className="text-muted">{assessment && fromNow(assessment.lastActivity)}</td>
              <td className="text-right tabular-nums">
                {size ? formatBytes(size.bytes) : <span className="text-muted">…</span>}
                {size?.shared && (
                  <div
                    className="text-xs text-muted"
                    title="It shares blocks with other folders, so deleting it frees less."
                  >
                    shared
                  </div>
                )}
              </td>
            </tr>
          )
        })}
      </tbody>
    </table>
  )
}
