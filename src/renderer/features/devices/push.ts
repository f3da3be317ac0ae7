import { SpinneyError } from '../../../shared/errors.ts'
import { here } from '../../host/client.ts'
import workerUrl from './service-worker.ts?worker&url'

let registering: Promise<ServiceWorkerRegistration> | undefined

/** Undefined over plain HTTP beyond loopback. */
export function serviceWorker(): Promise<ServiceWorkerRegistration> | undefined {
  if (!('serviceWorker' in navigator)) return undefined
  registering ??= navigator.serviceWorker
    .register(workerUrl, { scope: '/' })
    .then(() => navigator.serviceWorker.ready)
  return registering
}

/** Why this browser cannot take Web Push, if so. */
export function obstacleToPush(): string | undefined {
  if (!isSecureContext) return 'They need an HTTPS address. A webhook works without.'
  if (!('PushManager' in window))
    return 'This browser offers none here. On an iPhone, add Spinney to the home screen first.'
  return undefined
}

export async function turnPushOn(): Promise<void> {
  // First, while the tap still counts.
  if ((await Notification.requestPermission()) !== 'granted')
    throw new SpinneyError(
      'not-allowed',
      'This browser does not let Spinney notify you.',
      'Allow it in the settings for this site.',
    )
  const [{ pushManager }, applicationServerKey] = await Promise.all([
    serviceWorker()!,
    here.call('notifications.pushKey', {}),
  ])
  // An earlier one may have ended at its service, or be for another host's key.
  await (await pushManager.getSubscription())?.unsubscribe()
  const subscription = await pushManager
    .subscribe({ userVisibleOnly: true, applicationServerKey })
    .catch((error: Error) => {
      throw new SpinneyError(
        'no-push',
        `This browser’s push service refused: ${error.message}`,
        'Try again, or use a webhook.',
      )
    })
  const { endpoint = '', keys: { p256dh = '', auth = '' } = {} } = subscription.toJSON()
  await here.call('notifications.subscribe', { subscription: { endpoint, p256dh, auth } })
}

export async function turnPushOff(): Promise<void> {
  await here.call('notifications.subscribe', { subscription: null })
  await (await (await serviceWorker())?.pushManager.getSubscription())?.unsubscribe()
}
