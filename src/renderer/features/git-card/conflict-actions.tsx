import { Bot, Check, FilePen } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { Conflict, Paused, Resolution, Resolved } from '../../../shared/methods/paused.ts'
import { call } from '../../host/client.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.ts'
import { sendToAgent } from '../agents/index.ts'
import { useCommands, type Command } from '../commands/index.ts'
import { openFile } from '../files-card/index.ts'
import type { Finish } from './use-finish.ts'

interface ActionsProps {
  worktreeId: string
  paused: Paused
  conflict: Conflict
  finish: Finish
}

export function ConflictActions({ worktreeId, paused, conflict, finish }: ActionsProps): ReactNode {
  const { path, digest, editable, state } = conflict
  const [resolved, setResolved] = useState<Resolved>()
  const resolve = (take: Resolution) => (): void =>
    finish.perform(async () =>
      setResolved(await call('merge.resolve', { worktreeId, path, take, shown: digest })),
    )
  const sides: Command[] = [
    { id: 'git.takeMine', label: 'Take mine', detail: `${path} from ${paused.mine}`, run: resolve('mine') },
    {
      id: 'git.takeTheirs',
      label: 'Take theirs',
      detail: `${path} from ${paused.theirs}`,
      run: resolve('theirs'),
    },
  ]
  const keep = { id: 'git.takeFile', label: 'Keep the file as it is now', icon: Check, run: resolve('file') }
  const edit = {
    id: 'git.editConflict',
    label: 'Edit the conflict',
    icon: FilePen,
    run: () => openFile(worktreeId, editable ?? path),
  }
  const send = {
    id: 'git.sendConflict',
    label: 'Send this conflict to agent',
    icon: Bot,
    run: () =>
      sendToAgent(worktreeId, 'the conflict', () => call('merge.sendConflicts', { worktreeId, only: path })),
  }
  const canKeep = state === 'undecided'
  useCommands([...sides, canKeep && keep, editable !== null && edit, send])
  const { busy } = finish.work
  return (
    <div className="flex shrink-0 flex-col gap-1.5 px-3 py-2">
      <div className="flex flex-wrap items-center gap-2">
        {sides.map(({ id, label, detail, run }) => (
          <Button key={id} title={detail} disabled={busy} onClick={run}>
            {label}
          </Button>
        ))}
        {canKeep && (
          <Button title={keep.label} disabled={busy} onClick={keep.run}>
            Keep as is
          </Button>
        )}
        <span className="flex flex-1 justify-end gap-1">
          <IconButton icon={edit.icon} label={edit.label} disabled={editable === null} onClick={edit.run} />
          <IconButton icon={send.icon} label={send.label} onClick={() => attempt(send.run)} />
        </span>
      </div>
      {resolved?.warnings.map((warning) => (
        <p key={warning} className="text-xs text-attention">
          {warning}
        </p>
      ))}
      {resolved?.keptIn && (
        <p className="text-xs text-muted wrap-anywhere select-text">
          The file as it was is kept in {resolved.keptIn}
        </p>
      )}
    </div>
  )
}
