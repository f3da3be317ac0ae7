import type { ReactNode } from 'react'
import type { FileStatus } from '../../../shared/methods/files.ts'
import { TONES, type Tone } from '../../ui/status.tsx'

const MARKS: Record<FileStatus, [letter: string, tone: Tone]> = {
  added: ['A', 'good'],
  untracked: ['U', 'good'],
  modified: ['M', 'working'],
  renamed: ['R', 'merged'],
  deleted: ['D', 'failed'],
  conflicted: ['!', 'attention'],
}

export function StatusMark({ status }: { status: FileStatus }): ReactNode {
  const [letter, tone] = MARKS[status]
  return (
    <span
      role="img"
      aria-label={status}
      title={status}
      className={`w-3 shrink-0 text-center font-mono text-[11px] font-semibold ${TONES[tone]}`}
    >
      {letter}
    </span>
  )
}

export function splitPath(path: string): { folder: string; name: string } {
  const cut = path.lastIndexOf('/') + 1
  return { folder: path.slice(0, cut), name: path.slice(cut) }
}

/** When room is short, the folder gives way before the name. */
export function PathLabel({ path }: { path: string }): ReactNode {
  const { folder, name } = splitPath(path)
  return (
    <span title={path} className="flex min-w-0 flex-1 text-left">
      <span className="truncate text-muted">{folder}</span>
      <span className="max-w-full shrink-0 truncate">{name}</span>
    </span>
  )
}
