import { Toast } from '@base-ui/react/toast'
import { toFailure } from '../../shared/errors.ts'

export const manager = Toast.createToastManager()

export function toast(
  title: string,
  description?: string,
  action?: { label: string; run: () => unknown },
): void {
  const id: string = manager.add({
    title,
    description,
    actionProps: action && {
      children: action.label,
      onClick: () => {
        manager.close(id)
        attempt(action.run)
      },
    },
  })
}

export function toastFailure(error: unknown): void {
  const { code, message, hint } = toFailure(error)
  if (code !== 'cancelled')
    manager.add({ id: message, type: 'failure', title: message, description: hint, timeout: 15_000 })
}

/** Runs something that has no place of its own to show an error. */
export function attempt(work: () => unknown): void {
  void (async () => work())().catch(toastFailure)
}
