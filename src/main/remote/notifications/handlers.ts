import { SpinneyError } from '../../../shared/errors.ts'
import { deviceOf, type Handlers } from '../../../shared/method.ts'
import type { notificationMethods } from '../../../shared/methods/notifications.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { Serving } from '../serving/index.ts'
import type { Deliveries } from './deliveries.ts'
import { TEST_MESSAGE } from './message.ts'
import type { Notifier } from './notifier.ts'
import type { Presence } from './presence.ts'
import type { Target } from './target.ts'
import type { WebPush } from './web-push.ts'
import type { WebhookSetting } from './webhook.ts'

type Deps = Pick<Foundations, 'events'> & {
  serving: Serving
  webhook: WebhookSetting
  webPush: WebPush
  deliveries: Deliveries
  presence: Presence
  notifier: Notifier
  targets: () => Target[]
}

export function notificationHandlers(deps: Deps): Handlers<typeof notificationMethods> {
  const { events, serving, webhook, webPush, deliveries, presence, notifier, targets } = deps
  function announcing<Result>(result: Result): Result {
    events.changed('notifications')
    notifier.followOthers()
    return result
  }
  return {
    'notifications.status': () => ({
      webhook: webhook.describe(),
      pushesTo: webPush.subscribers(),
      deliveries: deliveries.list(),
    }),
    'notifications.setWebhook': ({ url, format }) => announcing(webhook.set(url, format)),
    'notifications.removeWebhook': () => announcing(webhook.remove()),
    'notifications.pushKey': async () => (await webPush.keys()).publicKey,
    'notifications.subscribe'({ subscription }, { caller }) {
      const deviceId = deviceOf(caller)
      if (!deviceId)
        throw new SpinneyError(
          'not-a-device',
          'Only a paired browser can take Web Push.',
          'Turn it on there.',
        )
      announcing(webPush.subscribe(deviceId, subscription))
    },
    'notifications.test'({ onlyWebhook }) {
      const chosen = onlyWebhook ? webhook.targets(serving.url) : targets()
      if (chosen.length === 0)
        throw new SpinneyError('no-target', 'There is nowhere to send it.', 'Set a webhook first.')
      return Promise.all(chosen.map((target) => deliveries.deliver(target, TEST_MESSAGE)))
    },
    'notifications.attend': ({ client, present }) => presence.note(client, present),
  }
}
