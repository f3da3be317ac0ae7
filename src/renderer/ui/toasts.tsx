import { Toast } from '@base-ui/react/toast'
import { CircleX, Info, X } from 'lucide-react'
import { useRef, type ReactNode } from 'react'
import { Button, IconButton } from './button.tsx'
import { classes } from './classes.ts'
import { useClearOfControls } from './clear-of-controls.ts'
import { CodeSpans } from './code-spans.tsx'
import { useDialogOpen } from './dialog.tsx'
import { isPhoneLayout } from './layout.ts'
import { manager } from './toast.ts'

function withCode(text: ReactNode): ReactNode {
  return text && typeof text === 'string' ? <CodeSpans text={text} /> : text
}

function ToastList(): ReactNode {
  return Toast.useToastManager().toasts.map((item) => (
    <Toast.Root
      key={item.id}
      toast={item}
      swipeDirection={[]}
      className="grid grid-cols-[auto_minmax(0,1fr)_auto] items-start gap-x-2 rounded-lg border border-line bg-raised px-2.5 py-1.5 text-xs shadow-lg data-[type=failure]:border-failed/60 data-ending-style:hidden data-limited:hidden"
    >
      {item.type === 'failure' ? (
        <CircleX className="mt-px text-failed" />
      ) : (
        <Info className="mt-px text-accent" />
      )}
      <Toast.Title className="line-clamp-6 font-medium wrap-anywhere whitespace-pre-wrap select-text">
        {withCode(item.title)}
      </Toast.Title>
      <div className="flex items-start gap-2">
        <Toast.Action render={<Button variant="link" />} />
        <Toast.Close aria-hidden={false} render={<IconButton icon={X} label="Dismiss" className="-m-1" />} />
      </div>
      <Toast.Description className="col-span-2 col-start-2 line-clamp-4 wrap-anywhere text-muted select-text">
        {withCode(item.description)}
      </Toast.Description>
    </Toast.Root>
  ))
}

function Viewport(): ReactNode {
  const viewport = useRef<HTMLDivElement>(null)
  useClearOfControls(viewport, Toast.useToastManager().toasts.length > 0)
  // Left of the column and above a card's footer; but the corner is free while a dialog has the middle.
  const place = useDialogOpen() ? 'right-4 bottom-4 w-60 xl:w-72' : 'right-66 bottom-12 w-80 xl:right-78'
  return (
    <Toast.Viewport
      ref={viewport}
      className={classes(
        'fixed z-60 flex flex-col-reverse gap-1 outline-none phone:right-4 phone:bottom-20 phone:w-[min(100vw-2rem,28rem)]',
        place,
      )}
    >
      <ToastList />
    </Toast.Viewport>
  )
}

export function Toasts(): ReactNode {
  return (
    <Toast.Provider toastManager={manager} limit={isPhoneLayout() ? 1 : 3}>
      <Toast.Portal>
        <Viewport />
      </Toast.Portal>
    </Toast.Provider>
  )
}
