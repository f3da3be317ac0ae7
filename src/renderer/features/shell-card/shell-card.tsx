import { CircleX, SquareTerminal } from 'lucide-react'
import type { ReactNode } from 'react'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { CardFooter } from '../../ui/card-footer.tsx'
import { ask } from '../../ui/dialog.tsx'
import type { CardBodyProps, CardKind, CardProps } from '../navigation/index.ts'
import { Terminal } from '../terminal/index.ts'

function Body({ worktree, subject, active }: CardBodyProps): ReactNode {
  const shell = useHost('terminals.list', { worktreeId: worktree.id }).data?.find(({ id }) => id === subject)
  if (!shell) return null
  return (
    <>
      <Terminal key={shell.id} terminalId={shell.id} active={active} />
      {shell.exitCode !== null && (
        <CardFooter
          status={{ icon: CircleX, tone: 'failed', word: `The shell exited with ${shell.exitCode}` }}
        />
      )}
    </>
  )
}

function Tab({ worktree, subject }: CardProps): ReactNode {
  const shells =
    useHost('terminals.list', { worktreeId: worktree.id }).data?.filter(({ kind }) => kind === 'shell') ?? []
  const place = shells.findIndex(({ id }) => id === subject) + 1
  return place > 1 ? `Terminal ${place}` : 'Terminal'
}

async function close({ subject: terminalId }: CardProps): Promise<boolean> {
  if (!terminalId) return true
  const program = await call('terminals.busyWith', { terminalId })
  if (
    program &&
    !(await ask(`Stop ${program}?`, 'It is still running in this terminal. Closing the card ends it.', {
      'Stop and close': 'danger',
    }))
  )
    return false
  await call('terminals.close', { terminalId })
  return true
}

export const shellCard: CardKind = {
  title: 'Terminal',
  icon: SquareTerminal,
  Body,
  Tab,
  close,
  placement: { stackWith: ['shell', 'app'], splitFrom: ['agent'], direction: 'below' },
}
