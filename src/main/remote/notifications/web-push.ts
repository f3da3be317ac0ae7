// Web Push goes through the service of the browser's maker, encrypted for that one browser.
import { SpinneyError } from '../../../shared/errors.ts'
import type { PushSubscription } from '../../../shared/methods/notifications.ts'
import { isLoopbackName } from '../../../shared/remote.ts'
import type { PushedMessage } from '../../../shared/serving.ts'
import type { Store } from '../../platform/store/index.ts'
import type { Message } from './message.ts'
import type { Post, Target } from './target.ts'

/** How long the service keeps a message for a phone that is off. */
const KEPT_SECONDS = 4 * 60 * 60
const SUBSCRIPTION_ENDED = [404, 410]

interface Keys {
  publicKey: string
  privateKey: string
}

export class WebPush {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  /** This host's own, made on first use. A subscription takes messages only if they are signed with them. */
  async keys(): Promise<Keys> {
    const { generateVAPIDKeys } = await import('web-push')
    const known = this.store.get<Keys>('SELECT * FROM pushKeys')
    if (known) return known
    const made = generateVAPIDKeys()
    this.store.run('INSERT INTO pushKeys VALUES (?, ?)', made.publicKey, made.privateKey)
    return made
  }

  subscribers(): string[] {
    return this.store
      .all<{ deviceId: string }>('SELECT deviceId FROM pushSubscriptions')
      .map(({ deviceId }) => deviceId)
  }

  subscribe(deviceId: string, subscription: PushSubscription | null): void {
    if (!subscription)
      return void this.store.run('DELETE FROM pushSubscriptions WHERE deviceId = ?', deviceId)
    const { endpoint, p256dh, auth } = subscription
    const url = URL.parse(endpoint)
    if (url?.protocol !== 'https:' && !(url?.protocol === 'http:' && isLoopbackName(url.hostname)))
      throw new SpinneyError(
        'invalid-input',
        'This browser’s push service has no HTTPS address.',
        'Use a webhook instead.',
      )
    this.store.run('REPLACE INTO pushSubscriptions VALUES (?, ?, ?, ?)', deviceId, endpoint, p256dh, auth)
  }

  /** None while the app is not served, since a message would lead nowhere. */
  targets(servedAt: string | null): Target[] {
    if (!servedAt) return []
    const sql = 'SELECT name, endpoint, p256dh, auth FROM pushSubscriptions JOIN devices ON id = deviceId'
    return this.store.all<PushSubscription & { name: string }>(sql).map(({ name, ...subscription }) => ({
      key: subscription.endpoint,
      name,
      postFor: (message) => this.encrypt(subscription, message, servedAt),
      endsWith: (status) => {
        if (!SUBSCRIPTION_ENDED.includes(status)) return undefined
        this.store.run('DELETE FROM pushSubscriptions WHERE endpoint = ?', subscription.endpoint)
        return 'Its subscription has ended. Turn notifications on again on that device.'
      },
    }))
  }

  private async encrypt(
    { endpoint, ...keys }: PushSubscription,
    { needsUser, ...message }: Message,
    servedAt: string,
  ): Promise<Post> {
    const { generateRequestDetails } = await import('web-push')
    const { headers, body } = generateRequestDetails(
      { endpoint, keys },
      JSON.stringify(message satisfies PushedMessage),
      {
        // Services want an HTTPS address at which the sender can be found.
        vapidDetails: { subject: servedAt.replace(/^http:/, 'https:'), ...(await this.keys()) },
        TTL: KEPT_SECONDS,
        urgency: needsUser ? 'high' : 'normal',
      },
    )
    return { url: new URL(endpoint), headers, body }
  }
}
