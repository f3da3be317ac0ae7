import { Menu as BaseMenu } from '@base-ui/react/menu'
import type { LucideIcon } from 'lucide-react'
import { cloneElement, useState, type ComponentProps, type ReactElement, type ReactNode } from 'react'
import { classes } from './classes.ts'
import { attempt } from './toast.ts'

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

interface MenuProps {
  trigger: ReactElement<ComponentProps<'button'>>
  /** False items are left out, so that a list can be written with conditions. */
  items: (MenuItem | false)[]
  /** It opens beside the trigger on a right click or the menu key, and the trigger keeps its own click. */
  isContextMenu?: boolean
}

/** Built only while it is open: every row of a list has one. */
export function Menu({ trigger, items, isContextMenu }: MenuProps): ReactNode {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null)
  /** The trigger has the focus before an item runs, so that whatever the item opens can take it from there. */
  function close(): void {
    anchor?.focus({ preventScroll: true })
    setAnchor(null)
  }
  const button = isContextMenu
    ? cloneElement(trigger, {
        onContextMenu(event) {
          event.preventDefault()
          setAnchor(event.currentTarget)
        },
      })
    : cloneElement(trigger, {
        'aria-haspopup': 'menu',
        'aria-expanded': anchor !== null,
        onClick: ({ currentTarget }) => setAnchor(currentTarget),
        onKeyDown(event) {
          if (event.key !== 'ArrowDown') return
          event.preventDefault()
          setAnchor(event.currentTarget)
        },
      })
  return (
    <>
      {button}
      {anchor && (
        <BaseMenu.Root
          open
          onOpenChange={(open, { reason, event }) => {
            if (open || reason === 'item-press') return
            // The press would go on to move the focus to the body.
            if (reason === 'outside-press') event.preventDefault()
            close()
          }}
        >
          <BaseMenu.Portal>
            <BaseMenu.Positioner
              anchor={anchor}
              sideOffset={4}
              side={isContextMenu ? 'right' : 'bottom'}
              align={isContextMenu ? 'start' : 'end'}
              className="z-50"
            >
              <BaseMenu.Popup
                className="popup"
                aria-label={anchor.ariaLabel ?? anchor.textContent}
                finalFocus={false}
                onKeyDown={(event) => {
                  if (event.key !== 'Tab') return
                  event.preventDefault()
                  close()
                }}
              >
                {items
                  .filter((item) => item !== false)
                  .map(({ label, icon: Icon, note, danger, run }, index) => (
                    <BaseMenu.Item
                      key={`${index} ${label}`}
                      className={classes('popup-item', danger && 'text-failed')}
                      onClick={() => {
                        close()
                        attempt(run)
                      }}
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
      )}
    </>
  )
}
