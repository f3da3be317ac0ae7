import { Dialog as BaseDialog } from '@base-ui/react/dialog'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import { Button, type ButtonVariant } from './button.tsx'
import { classes } from './classes.ts'
import { CodeSpans } from './code-spans.tsx'

interface OpenDialog {
  id: number
  content: ReactNode
  dismiss: () => void
}

const useDialogs = create<{ stack: OpenDialog[] }>(() => ({ stack: [] }))
let lastId = 0

/** Shows a dialog above any that is open. Resolves to its answer, or to undefined if it is dismissed. */
export function showDialog<Answer = void>(
  render: (close: (answer?: Answer) => void) => ReactNode,
): Promise<Answer | undefined> {
  return new Promise((resolve) => {
    const id = ++lastId
    // Base UI notes this too late, when an `autoFocus` field has the focus already.
    const opener = document.activeElement
    const close = (answer?: Answer): void => {
      const onTop = useDialogs.getState().stack.at(-1)?.id === id
      if (onTop && opener instanceof HTMLElement) opener.focus({ preventScroll: true })
      useDialogs.setState(({ stack }) => ({ stack: stack.filter((dialog) => dialog.id !== id) }))
      resolve(answer)
    }
    useDialogs.setState(({ stack }) => ({
      stack: [...stack, { id, content: render(close), dismiss: close }],
    }))
  })
}

export function isDialogOpen(): boolean {
  return useDialogs.getState().stack.length > 0
}

export function dismissDialogs(): void {
  for (const { dismiss } of useDialogs.getState().stack.toReversed()) dismiss()
}

export function useDialogOpen(): boolean {
  return useDialogs(({ stack }) => stack.length > 0)
}

export function Dialogs(): ReactNode {
  // Nested, so that Escape and a click outside close only the top one.
  return useDialogs(({ stack }) => stack).reduceRight<ReactNode>(
    (above, { id, content, dismiss }) => (
      <BaseDialog.Root key={id} open onOpenChange={() => dismiss()}>
        {content}
        {above}
      </BaseDialog.Root>
    ),
    null,
  )
}

export function DialogFrame({
  label,
  wide,
  children,
}: {
  label: string
  wide?: boolean | 'widest'
  children: ReactNode
}): ReactNode {
  return (
    <BaseDialog.Portal>
      <BaseDialog.Backdrop forceRender className="fixed inset-0 z-40 bg-black/45" />
      <BaseDialog.Popup
        aria-label={label}
        className={classes(
          'fixed top-[12vh] left-1/2 z-40 flex max-h-[80vh] max-w-[90vw] -translate-x-1/2 flex-col rounded-xl border border-line bg-card shadow-2xl outline-none',
          // A sheet, in reach of the thumb and above the keyboard.
          'phone:top-auto phone:bottom-(--keyboard) phone:max-h-[calc(var(--in-view)*0.92)] phone:w-full phone:max-w-xl phone:rounded-b-none phone:border-b-0 phone:pb-[env(safe-area-inset-bottom)]',
          wide === 'widest' ? 'w-280' : wide ? 'w-160' : 'w-120',
        )}
      >
        {children}
      </BaseDialog.Popup>
    </BaseDialog.Portal>
  )
}

interface DialogProps {
  title: string
  wide?: boolean | 'widest'
  /** The buttons that follow Cancel. */
  actions: ReactNode
  /** `Close`, once leaving no longer calls anything off. */
  leave?: 'Cancel' | 'Close'
  onSubmit?: () => void
  children: ReactNode
}

export function Dialog({
  title,
  wide,
  actions,
  leave = 'Cancel',
  onSubmit,
  children,
}: DialogProps): ReactNode {
  return (
    <DialogFrame label={title} wide={wide}>
      <form
        className="flex min-h-0 flex-col"
        onSubmit={(event) => {
          event.preventDefault()
          onSubmit?.()
        }}
      >
        <h2 className="px-5 pt-4 text-[15px] font-semibold wrap-anywhere">{title}</h2>
        <div className="relative flex min-h-0 flex-col gap-3 overflow-y-auto px-5 py-3">{children}</div>
        <div className="flex justify-end gap-2 px-5 pt-1 pb-4 phone:flex-wrap-reverse phone:*:grow">
          <BaseDialog.Close render={<Button />}>{leave}</BaseDialog.Close>
          {actions}
        </div>
      </form>
    </DialogFrame>
  )
}

/** Asks before something would be lost. Resolves to the label of the chosen button. Enter chooses `usual`. */
export function ask<Choice extends string>(
  title: string,
  body: string,
  choices: Record<Choice, ButtonVariant>,
  usual?: NoInfer<Choice>,
): Promise<Choice | undefined> {
  return showDialog<Choice>((close) => (
    <Dialog
      title={title}
      actions={(Object.keys(choices) as Choice[]).map((choice) => (
        <Button
          key={choice}
          variant={choices[choice]}
          autoFocus={choice === usual}
          onClick={() => close(choice)}
        >
          {choice}
        </Button>
      ))}
    >
      <p className="whitespace-pre-wrap text-muted wrap-anywhere select-text">
        <CodeSpans text={body} />
      </p>
    </Dialog>
  ))
}
