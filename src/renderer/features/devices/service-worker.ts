// Shows what is pushed while no page is open, and leads to it. It keeps no copy of the app or of any data.
/// <reference lib="webworker" />
import type { PushedMessage } from '../../../shared/serving.ts'

declare const self: ServiceWorkerGlobalScope

/** An app on the home screen has no reload button. */
const UNREACHABLE = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Spinney</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<body style="font:15px system-ui;text-align:center;margin:40vh 2em"><p><b>Spinney is out of reach.</b>
<p>This page keeps trying.<script>setTimeout(() => location.reload(), 3000)</script>`

async function open(link: string): Promise<void> {
  const [page] = await self.clients.matchAll({ type: 'window' })
  if (!page) return void (await self.clients.openWindow(`/${link}`))
  page.postMessage(link)
  await page.focus()
}

self.addEventListener('install', (event) => event.waitUntil(self.skipWaiting()))
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()))

self.addEventListener('push', (event) => {
  const message = event.data?.json() as PushedMessage
  const { title, body, itemId } = message
  event.waitUntil(
    self.registration.showNotification(title, {
      body,
      data: message,
      tag: itemId ?? undefined,
      icon: '/icon-192.png',
    }),
  )
})

self.addEventListener('notificationclick', (event) => {
  event.notification.close()
  event.waitUntil(open((event.notification.data as PushedMessage).link))
})

self.addEventListener('fetch', (event) => {
  if (event.request.mode !== 'navigate') return
  const unreachable = (): Response =>
    new Response(UNREACHABLE, {
      status: 503,
      headers: { 'content-type': 'text/html', 'x-frame-options': 'DENY' },
    })
  // A proxy answers 502 for a host that is down.
  event.respondWith(
    fetch(event.request).then((answer) => (answer.status === 502 ? unreachable() : answer), unreachable),
  )
})
