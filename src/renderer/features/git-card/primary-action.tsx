import { ChevronDown } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../ui/button.tsx'
import { Menu } from '../../ui/menu.tsx'
import { attempt } from '../../ui/toast.ts'
import { useCommands } from '../commands/index.ts'
import type { Finish } from './use-finish.ts'

/** One button that follows the state, with the other ways forward in its menu. */
export function PrimaryAction({
  finish: { steps, work },
}: {
  finish: Pick<Finish, 'steps' | 'work'>
}): ReactNode {
  useCommands(steps)
  const [first, ...others] = steps
  if (!first) return null
  return (
    <div className="flex gap-px">
      <Button
        variant="primary"
        icon={first.icon}
        busy={work.busy}
        className={others.length > 0 ? 'rounded-r-none' : undefined}
        onClick={() => attempt(first.run)}
      >
        {first.label}
      </Button>
      {others.length > 0 && (
        <Menu
          trigger={
            <Button
              variant="primary"
              icon={ChevronDown}
              aria-label="Other ways to finish"
              disabled={work.busy}
              className="rounded-l-none px-1.5!"
            />
          }
          items={others}
        />
      )}
    </div>
  )
}
