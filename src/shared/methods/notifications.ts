import { z } from 'zod'
import { Done, Id, Nothing, Word, type Methods } from '../method.ts'
import { WEBHOOK_FORMATS } from '../serving.ts'

/** The rest of its address is a secret, so no method returns it. */
const Webhook = z.object({ origin: z.string(), format: z.enum(WEBHOOK_FORMATS) })
export type Webhook = z.infer<typeof Webhook>

const Delivery = z.object({
  id: Id,
  /** A device's name, or the webhook's host. */
  target: z.string(),
  title: z.string(),
  /** `sent`: the service has taken it. `dropped`: it was no longer worth another try. */
  state: z.enum(['sent', 'retrying', 'failed', 'dropped']),
  /** Why its last try failed. */
  reason: z.string().nullable(),
  tries: z.number(),
  at: z.number(),
})
export type Delivery = z.infer<typeof Delivery>

const Key = (bytes: number): z.ZodType<string> => z.base64url().length(Math.ceil((bytes * 4) / 3))

const PushSubscription = z.object({ endpoint: Word, p256dh: Key(65), auth: Key(16) })
export type PushSubscription = z.infer<typeof PushSubscription>

export const notificationMethods = {
  'notifications.status': {
    description: 'Where notifications go, and how the latest fared, newest first.',
    input: Nothing,
    output: z.object({
      webhook: Webhook.nullable(),
      /** The devices that take Web Push. */
      pushesTo: z.array(Id),
      deliveries: z.array(Delivery),
    }),
  },
  'notifications.setWebhook': {
    description: 'Posts notifications to this address. By default its host says which format it takes.',
    input: z.object({ url: Word, format: z.enum(WEBHOOK_FORMATS).optional() }),
    output: Webhook,
  },
  'notifications.removeWebhook': {
    description: 'Forgets the webhook. False if there was none.',
    input: Nothing,
    output: z.boolean(),
  },
  'notifications.pushKey': {
    description: 'The public key that a browser subscribes with.',
    input: Nothing,
    output: z.string(),
  },
  'notifications.subscribe': {
    description: 'Sets the calling device’s Web Push subscription; null ends it.',
    input: z.object({ subscription: PushSubscription.nullable() }),
    output: Done,
  },
  'notifications.test': {
    description: 'Tries a test message once, on the webhook alone or on every target.',
    input: z.object({ onlyWebhook: z.boolean().default(false) }),
    output: z.array(Delivery),
  },
  'notifications.attend': {
    description:
      'The user has just used this client, or has left it. While they are at one, notifications wait.',
    input: z.object({ client: Id, present: z.boolean() }),
    output: Done,
  },
} satisfies Methods
