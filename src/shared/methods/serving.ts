// None of these has a scope for agents: an agent can neither start serving nor pair a device.
import { z } from 'zod'
import { Failure } from '../failure.ts'
import { Done, Id, Nothing, Word, type Methods } from '../method.ts'

const Address = z.object({
  /** 0 takes any that is free. */
  port: z.int().min(0).max(65_535),
  listen: Word,
  /** Where a proxy or a tunnel offers it. */
  publicUrl: Word.nullable(),
  allowHttp: z.boolean(),
})
export type Address = z.infer<typeof Address>

const ServingStatus = z.object({
  /** Null unless it is serving. */
  url: z.string().nullable(),
  /** As it is, or last was. */
  address: Address,
  /** Why it is not serving, though it was left on. */
  failure: Failure.nullable(),
})
export type ServingStatus = z.infer<typeof ServingStatus>

const Device = z.object({
  id: Id,
  name: z.string(),
  /** The address that it was paired at, and only works at. */
  origin: z.string(),
  pairedAt: z.number(),
  lastSeen: z.number(),
  connected: z.boolean(),
})
export type Device = z.infer<typeof Device>

export const servingMethods = {
  'serving.status': {
    description: 'Whether and where the app is served.',
    input: Nothing,
    output: ServingStatus,
  },
  'serving.start': {
    description:
      'Serves the app to browsers, also under later hosts. With no input it is served as it last was. Otherwise what is left out has its default, and the port stays.',
    input: Address.partial(),
    output: z.object({ url: z.string() }),
  },
  'serving.stop': { description: 'Stops serving. Devices stay paired.', input: Nothing, output: Done },
  'devices.invite': {
    description: 'A link that pairs one browser, within five minutes.',
    input: Nothing,
    output: z.object({ id: Id, pairingUrl: z.string(), expiresAt: z.number() }),
  },
  'devices.invited': {
    description: 'The ids of the pairing links that still work.',
    input: Nothing,
    output: z.array(Id),
  },
  'devices.list': {
    description: 'The paired browsers, oldest first.',
    input: Nothing,
    output: z.array(Device),
  },
  'devices.rename': {
    description: 'Gives a device another name.',
    input: z.object({ id: Id, name: z.string().trim().min(1).max(60) }),
    output: Done,
  },
  'devices.revoke': {
    description: 'Forgets a device and cuts its connections. Pairing links that are still open end too.',
    input: z.object({ id: Id }),
    output: Device.extend({
      /** The folder that its unsaved edits were put in, if it had any. */
      keptIn: z.string().nullable(),
    }),
  },
  'devices.greet': {
    description: 'What a browser needs to know of the host that it has reached.',
    input: Nothing,
    output: z.object({
      deviceId: Id.nullable(),
      platform: z.string(),
      /** Differs once the page's files have. */
      build: z.string(),
      /** The methods that are simply made again after a break. */
      subscriptions: z.array(z.string()),
    }),
  },
} satisfies Methods
