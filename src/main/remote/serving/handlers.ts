import { contract } from '../../../shared/contract.ts'
import { SpinneyError } from '../../../shared/errors.ts'
import { KEPT_DAYS } from '../../../shared/limits.ts'
import { deviceOf, type Handlers, type Method } from '../../../shared/method.ts'
import type { servingMethods } from '../../../shared/methods/serving.ts'
import { PAIRING_MARK } from '../../../shared/serving.ts'
import { firstLine } from '../../../shared/text.ts'
import { leaveNews } from '../../platform/system/index.ts'
import { buildStamp } from './app-files.ts'
import type { Devices } from './devices.ts'
import type { Serving } from './serving.ts'

export function servingHandlers({
  serving,
  devices,
  home,
}: {
  home: string
  serving: Serving
  devices: Devices
}): Handlers<typeof servingMethods> {
  return {
    'serving.status': () => serving.status(),
    'serving.start': async (address) => ({ url: await serving.start(address) }),
    'serving.stop': () => serving.stop(),
    'devices.invite'() {
      if (!serving.url)
        throw new SpinneyError('not-serving', 'Spinney is not being served.', 'Start serving first.')
      const { code, ...invitation } = devices.invite()
      return { ...invitation, pairingUrl: `${serving.url}/${PAIRING_MARK}${code}` }
    },
    'devices.invited': () => [...devices.openInvitations().values()].map(({ id }) => id),
    'devices.list': () => devices.list(),
    'devices.rename': ({ id, name }) => devices.rename(id, firstLine(name)),
    'devices.revoke'({ id }, { caller }) {
      const revoked = devices.revoke(id)
      // A device that revokes itself gets no answer.
      if (revoked.keptIn && deviceOf(caller) === id)
        leaveNews(
          home,
          `${revoked.name} was revoked. Its unsaved edits are kept for ${KEPT_DAYS} days in ${revoked.keptIn}.`,
        )
      return revoked
    },
    'devices.greet': (_input, { caller }) => ({
      deviceId: deviceOf(caller) ?? null,
      platform: process.platform,
      build: buildStamp(),
      subscriptions: Object.entries<Method>(contract).flatMap(([name, { subscription }]) =>
        subscription ? name : [],
      ),
    }),
  }
}
