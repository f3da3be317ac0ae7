import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../ui/button.tsx'
import { Menu } from '../../ui/menu.tsx'
import { keysFor } from '../commands/index.ts'
import { useNewCardCommands } from './use-new-card-commands.ts'

export function AddCardMenu({ worktreeId }: { worktreeId: string }): ReactNode {
  const items = useNewCardCommands(worktreeId).map((command) => ({ ...command, note: keysFor(command.id) }))
  return (
    <Menu
      trigger={
        <Button icon={Plus} aria-label="Add card">
          Card
        </Button>
      }
      items={items}
    />
  )
}
