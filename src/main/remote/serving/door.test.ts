import { expect, onTestFinished, test, vi } from 'vitest'
import { ask, offerLink } from '../../../../test/support/device.ts'
import { temporaryFolder } from '../../../../test/support/sandbox.ts'
import { migrations, openStore } from '../../platform/store/index.ts'
import { Background, Events } from '../../platform/system/index.ts'
import { DEFAULT_ADDRESS } from './addresses.ts'
import { Devices } from './devices.ts'
import { openDoor } from './door.ts'

async function startDoor() {
  const [home, log] = [temporaryFolder(), (what: string) => expect.fail(what)]
  const { store, close } = openStore(home, migrations(), log)
  const devices = new Devices({ home, store, log, events: new Events(), background: new Background(log) })
  const door = await openDoor(
    { devices, log, files: home, dispatch: () => async () => {} },
    { ...DEFAULT_ADDRESS, port: 0 },
  )
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => {
    vi.useRealTimers()
    door.close()
    close()
  })
  const url = `http://127.0.0.1:${door.port}`
  return { url, devices, invite: () => `${url}/#pair=${devices.invite().code}` }
}

test('a pairing link works for five minutes', async () => {
  const { devices, invite } = await startDoor()
  const [inTime, late] = [invite(), invite()]
  vi.setSystemTime(Date.now() + 299_000)
  const { body: credential } = await offerLink(inTime)
  vi.setSystemTime(Date.now() + 1000)
  expect(await offerLink(late)).toMatchObject({ status: 403, body: expect.stringContaining('expired') })

  // A browser that is paired uses a link up, and stays the device that it was.
  expect((await offerLink(invite(), { authorization: `Bearer ${credential}` })).body).toBe(credential)
  expect([devices.list().length, devices.openInvitations().size]).toEqual([1, 0])
})

test('an address has so many requests a minute, and a foreign page cannot use them up', async () => {
  const { url } = await startDoor()
  const statuses = new Set()
  for (let count = 0; count < 1200; count++) {
    if (count % 100 === 0) await ask(url, '/device', { origin: 'https://example.test' })
    statuses.add((await ask(url, '/device')).status)
  }
  expect([...statuses, (await ask(url, '/device')).status]).toEqual([401, 429])
  vi.setSystemTime(Date.now() + 61_000)
  expect((await ask(url, '/device')).status).toBe(401)
})
