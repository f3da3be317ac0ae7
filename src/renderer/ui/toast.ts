import { Toast } from '@base-ui/react/toast'
import { toFailure } from '../../shared/errors.ts'

export const manager = Toast.createToastManager()

const FAILURE = { type: 'failure', timeout: 15_000 }

/** Returns its id. */
export function addToast(
  title: string,
  description?: string,
  action?: { label: string; run: () => unknown },
  failed: boolean = false,
): string {
  const id: string = manager.add({
    // The same words twice say no more. An action may differ, though.
    id: action ? undefined : JSON.stringify([title, description]),
    title,
    description,
    ...(failed && FAILURE),
    actionProps: action && {
      children: action.label,
      onClick: () => {
        manager.close(id)
        attempt(action.run)
      },
    },
  })
  return id
}

export function toast(...content: Parameters<typeof addToast>): void {
  addToast(...content)
}

export function toastFailure(error: unknown): void {
  const { code, message, hint } = toFailure(error)
  if (code !== 'cancelled') manager.add({ ...FAILURE, id: message, title: message, description: hint })
}

/** Runs something that has no place of its own to show an error. */
export function attempt(work: () => unknown): void {
  void (async () => work())().catch(toastFailure)
}
