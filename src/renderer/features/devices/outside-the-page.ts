import { useEffect } from 'react'
import { isNews } from '../../../shared/kinds.ts'
import type { PushedMessage } from '../../../shared/serving.ts'
import { useEveryHost } from '../../host/queries.ts'
import { serviceWorker } from './push.ts'

async function closeNotificationsBut(itemIds: string[]): Promise<void> {
  for (const notification of (await (await serviceWorker())?.getNotifications()) ?? []) {
    const { itemId } = notification.data as PushedMessage
    if (itemId && !itemIds.includes(itemId)) notification.close()
  }
}

/** Keeps the tab's title and the notifications in step with the inbox, and follows a notification that is tapped. */
export function useOutsideThePage(): void {
  const answers = useEveryHost('inbox.list', {})
  const items = answers.flatMap(({ data }) => data ?? [])
  const waiting = items.filter((item) => !isNews(item)).length
  const ids = answers.every(({ data }) => data) ? items.map(({ id }) => id).join() : undefined
  useEffect(() => {
    document.title = waiting > 0 ? `(${waiting}) Spinney` : 'Spinney'
  }, [waiting])
  useEffect(() => {
    // A browser that has no notifications has none to close.
    if (ids !== undefined) closeNotificationsBut(ids.split(',')).catch(() => {})
  }, [ids])
  useEffect(() => {
    if (!serviceWorker()) return
    navigator.serviceWorker.onmessage = ({ data }: MessageEvent<string>) => {
      location.hash = data
    }
  }, [])
}
