import { Toast } from '@base-ui/react/toast'
import { CircleX, Info, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button, IconButton } from './button.tsx'
import { manager } from './toast.ts'

function ToastList(): ReactNode {
  return Toast.useToastManager().toasts.map((item) => (
    <Toast.Root
      key={item.id}
      toast={item}
      swipeDirection={[]}
      className="flex gap-2.5 rounded-card border border-line bg-raised p-3 shadow-xl data-ending-style:hidden data-limited:hidden"
    >
      {item.type === 'failure' ? (
        <CircleX className="mt-0.5 text-failed" />
      ) : (
        <Info className="mt-0.5 text-accent" />
      )}
      <div className="min-w-0 flex-1 wrap-anywhere select-text">
        <Toast.Title className="line-clamp-6 font-medium whitespace-pre-wrap" />
        <Toast.Description className="line-clamp-4 text-xs text-muted" />
        <Toast.Action render={<Button variant="link" className="mt-1" />} />
      </div>
      <Toast.Close aria-hidden={false} render={<IconButton icon={X} label="Dismiss" className="-m-1" />} />
    </Toast.Root>
  ))
}

export function Toasts(): ReactNode {
  return (
    <Toast.Provider toastManager={manager} limit={3}>
      <Toast.Portal>
        <Toast.Viewport className="fixed right-4 bottom-4 z-60 flex w-72 flex-col-reverse gap-2 outline-none">
          <ToastList />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  )
}
