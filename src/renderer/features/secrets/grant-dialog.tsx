import { Clock, GitBranch } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { Secret } from '../../../shared/methods/secrets.ts'
import { listSome } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Select } from '../../ui/select.tsx'
import { Checkbox } from '../../ui/toggles.tsx'
import { useWork } from '../../ui/use-work.ts'
import { useCheckout } from '../navigation/index.ts'

const HOUR = 3600
const DURATIONS = [
  { value: HOUR / 4, label: '15 minutes' },
  { value: HOUR, label: 'An hour' },
  { value: 8 * HOUR, label: 'Eight hours' },
  { value: 7 * 24 * HOUR, label: 'A week' },
]

function GrantDialog({
  secret,
  projectId,
  close,
}: {
  secret: Secret
  projectId: string
  close: () => void
}): ReactNode {
  const worktrees = useHost('worktrees.list', { projectId }).data ?? []
  const open = useCheckout()
  const [chosen, setChosen] = useState(open?.id)
  const [seconds, setSeconds] = useState(HOUR)
  const [always, setAlways] = useState(false)
  const [wholeThread, setWholeThread] = useState(false)
  const work = useWork()
  const worktreeId = (worktrees.find(({ id }) => id === chosen) ?? worktrees[0])?.id ?? ''
  const thread = useHost('threads.list', { projectId }).data?.find(
    ({ id, worktreeIds }) => id !== projectId && worktreeIds.includes(worktreeId),
  )
  const members = worktrees.filter(({ id }) => thread?.worktreeIds.includes(id)).map(({ title }) => title)
  const only = !(thread && wholeThread)
  return (
    <Dialog
      title={`Grant ${secret.name}`}
      onSubmit={() =>
        work.start(() =>
          call('secrets.grant', { worktreeId, name: secret.name, seconds, always, only }).then(() => close()),
        )
      }
      actions={
        <Button type="submit" variant="primary" busy={work.busy} disabled={!worktreeId}>
          Grant
        </Button>
      }
    >
      <div className="flex gap-2">
        <Select
          label="Worktree"
          icon={GitBranch}
          value={worktreeId}
          options={worktrees.map(({ id, title, isMain }) => ({
            value: id,
            label: isMain ? 'Main checkout' : title,
          }))}
          onChange={setChosen}
        />
        <Select label="How long" icon={Clock} value={seconds} options={DURATIONS} onChange={setSeconds} />
      </div>
      {thread && (
        <div>
          <Checkbox label="The whole thread" checked={wholeThread} onChange={setWholeThread} />
          <p className="pl-5.5 text-xs text-muted">
            “{thread.title}” has {listSome(members, 10)}.{' '}
            {only
              ? 'Only the chosen one gets the key.'
              : 'All of them get the key, and so does any that joins later.'}
          </p>
        </div>
      )}
      <Checkbox label="Do not ask before each command" checked={always} onChange={setAlways} />
      <p className="text-xs text-muted">
        {always ? 'Its agents can run anything with the key.' : 'You see each command before it runs.'}{' '}
        {secret.api && `Requests to ${secret.api.origin} need no question. `}Apps and setup commands that name
        the key get it.
      </p>
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}

export function grantSecret(secret: Secret, projectId: string): Promise<void> {
  return showDialog((close) => <GrantDialog secret={secret} projectId={projectId} close={close} />)
}
