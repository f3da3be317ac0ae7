import { isNews, isSpinneysRequest } from '../../../shared/kinds.ts'
import type { InboxItem } from '../../../shared/methods/inbox.ts'
import { useListEverywhere } from '../../host/queries.ts'

/** What waits for an answer, and what only waits to be seen. Each has the oldest first. */
export function useInbox(within: (item: InboxItem) => boolean = () => true): {
  questions: InboxItem[]
  news: InboxItem[]
} {
  const items = (useListEverywhere('inbox.list', {}) ?? [])
    .filter(within)
    .sort((a, b) => a.createdAt - b.createdAt)
  return { questions: items.filter((item) => !isNews(item)), news: items.filter(isNews) }
}

/** What an agent has asked of Spinney, which its terminal shows only as a tool that is taking long. */
export function useRequestsOf(agentId: string): InboxItem[] {
  return useInbox((item) => item.agentId === agentId && isSpinneysRequest(item)).questions
}
