import { Menu as BaseMenu } from '@base-ui/react/menu'
import type { LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { classes } from './classes.ts'
import { attempt } from './toast.tsx'

export interface Action {
  label: string
  icon?: LucideIcon
  run: () => unknown
}

export interface MenuItem extends Action {
  /** Shown at the right: a shortcut, say. */
  note?: string
  danger?: boolean
}

/** False items are left out, so that a list can be written with conditions. */
export function Menu({ trigger, items }: { trigger: ReactElement; items: (MenuItem | false)[] }): ReactNode {
  return (
    <BaseMenu.Root>
      <BaseMenu.Trigger render={trigger} />
      <BaseMenu.Portal>
        <BaseMenu.Positioner sideOffset={4} align="end" className="z-50">
          <BaseMenu.Popup className="popup">
            {items
              .filter((item) => item !== false)
              .map(({ label, icon: Icon, note, danger, run }) => (
                <BaseMenu.Item
                  key={label}
                  className={classes('popup-item', danger && 'text-failed')}
                  onClick={() => attempt(run)}
                >
                  {Icon && <Icon className={danger ? undefined : 'text-muted'} />}
                  <span className="flex-1 truncate">{label}</span>
                  {note && (
                    <span aria-hidden className="pl-4 text-xs text-muted">
                      {note}
                    </span>
                  )}
                </BaseMenu.Item>
              ))}
          </BaseMenu.Popup>
        </BaseMenu.Positioner>
      </BaseMenu.Portal>
    </BaseMenu.Root>
  )
}
