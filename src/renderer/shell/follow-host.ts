import { isInView } from '../agents/use-seen.ts'
import { subscribe } from '../host/client.ts'
import { invalidate } from '../host/queries.ts'
import { toast, toastFailure } from '../ui/toast.tsx'
import { goTo } from './navigation.ts'

export function followHost(): void {
  subscribe(
    'host.events',
    { window: true },
    (event) => {
      if (event.type === 'changed') invalidate(event.topic, event)
      else if (event.type === 'show') goTo(event)
      else if (event.type === 'notice' && !isInView(event.groupId ?? event.agentId))
        toast(
          event.title,
          event.body,
          event.projectId ? { label: 'Show', run: () => goTo(event) } : undefined,
        )
    },
    toastFailure,
  )
}
