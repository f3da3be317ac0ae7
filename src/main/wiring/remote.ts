import type { Call } from '../../shared/contract.ts'
import type { RawCall } from '../../shared/peer.ts'
import type { Dispatcher } from '../api/dispatcher.ts'
import type { Foundations } from '../platform/foundations.ts'
import { SshQuestions } from '../remote/login/index.ts'
import { Lending, Machines, machinesHandlers } from '../remote/machines/index.ts'
import {
  Deliveries,
  notificationHandlers,
  Notifier,
  Presence,
  WebhookSetting,
  WebPush,
  type Target,
} from '../remote/notifications/index.ts'
import { Devices, Serving, servingHandlers } from '../remote/serving/index.ts'
import { linkHandlers, MissedNews, Sessions } from '../remote/visits/index.ts'
import type { HandlersOf } from './area-handlers.ts'
import type { Checkouts } from './checkouts.ts'
import type { Running } from './running.ts'
import type { Shipping } from './shipping.ts'

export interface Remote {
  sessions: Sessions
  serving: Serving
  handlers: HandlersOf<'remote'>
  start: () => void
  stop: () => Promise<void>
}

/** Both ends of a link: a host may reach other machines, or be reached, as one or from a browser. */
export function wireRemote(
  platform: Foundations,
  { worktrees, settings }: Checkouts,
  { keychain, vault, borrowing, inbox }: Running,
  { accounts, forges }: Shipping,
  dispatch: Dispatcher,
): Remote {
  const asUser: RawCall = (...request) => dispatch({ kind: 'user' })(...request)
  const questions = new SshQuestions()
  const lending = new Lending({ keychain, vault, accounts, forges })
  const machines = new Machines({ ...platform, questions, lending })
  const sessions = new Sessions(dispatch)
  const missedNews = new MissedNews({ ...platform, worktrees, inbox })

  const devices = new Devices(platform)
  devices.revoked.on((id) => sessions.endAllOf(id))
  const serving = new Serving({ ...platform, devices, dispatch })
  const webhook = new WebhookSetting(platform.store)
  const webPush = new WebPush(platform.store)
  const targets = (): Target[] => [...webhook.targets(serving.url), ...webPush.targets(serving.url)]
  const notifying = {
    ...platform,
    serving,
    targets,
    presence: new Presence(),
    deliveries: new Deliveries(platform),
  }
  // A page has one name, for its session and as a client. One that is closed may not get to say so.
  sessions.lost.on((page) => notifying.presence.leave(page))
  const notifier = new Notifier({ ...notifying, worktrees, missedNews, settings, asUser: asUser as Call })
  return {
    sessions,
    serving,
    handlers: {
      ...machinesHandlers({ ...platform, machines, questions, lending, settings, asUser }),
      ...linkHandlers({ ...platform, borrowing, sessions, missedNews }),
      ...servingHandlers({ ...platform, serving, devices }),
      ...notificationHandlers({ ...notifying, webhook, webPush, notifier }),
    },
    start() {
      missedNews.start()
      notifier.start()
    },
    async stop() {
      serving.close()
      await machines.stop()
    },
  }
}
