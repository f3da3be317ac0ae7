import { createPublicKey, verify } from 'node:crypto'
import { expect, onTestFinished, test } from 'vitest'
import { pairDevice } from './support/device.ts'
import { registerListener } from './support/listener.ts'
import { startProject } from './support/project.ts'
import { startReceiver } from './support/receiver.ts'
import { createRepository } from './support/repository.ts'

const COMMAND = 'deploy --token hunter2'

async function startNotifying() {
  const project = await startProject()
  const { spinney, call, create } = project
  const receiver = await startReceiver()
  onTestFinished(receiver.close)
  const listener = await registerListener(spinney)
  const topic = await create('topic', { agent: 'listener', task: 'Prices für <!channel>' })
  await expect.poll(() => listener.token(topic.worktreeId)).not.toBe('')
  await expect.poll(() => call('inbox.list', {})).toMatchObject([{ kind: 'finished' }])
  const env = { SPINNEY_AGENT_TOKEN: listener.token(topic.worktreeId) }
  const questions = async () => (await call('inbox.list', {})).filter(({ kind }) => kind === 'approval')
  return {
    ...project,
    receiver,
    say: (message: string) => call('agents.notify', { ...topic, message }),
    /** The agent asks for leave to delete its worktree. */
    async ask() {
      const before = (await questions()).length
      void spinney.run(['remove', 'topic'], { env })
      await expect.poll(questions).toHaveLength(before + 1)
      return (await questions()).at(-1)!
    },
    deliveries: async () => (await call('notifications.status', {})).deliveries,
  }
}

test('a push is signed, decrypts, links to its item, and holds details only on request', async () => {
  const { call, receiver, ask, say, deliveries } = await startNotifying()
  await call('serving.start', { port: 0 })
  const phone = await pairDevice(call)
  const elsewhere = { ...receiver.subscription, endpoint: 'http://push.example.test/' }
  await expect(phone.call('notifications.subscribe', { subscription: elsewhere })).rejects.toThrow('HTTPS')
  await phone.call('notifications.subscribe', { subscription: receiver.subscription })
  phone.socket.close()

  const item = await ask()
  await say(COMMAND)
  await expect.poll(receiver.decrypted).toHaveLength(2)
  expect(receiver.decrypted()).toContainEqual({
    title: 'Prices für <!channel> needs you',
    body: 'listener asks for your approval.',
    link: `#/inbox?show=${item.id}`,
    itemId: item.id,
  })
  expect(JSON.stringify(receiver.decrypted())).not.toContain('hunter2')
  expect(await call('inbox.list', {})).toContainEqual(
    expect.objectContaining({ kind: 'news', note: COMMAND }),
  )

  const [, signed, signature, key] = /^vapid t=(.+)\.([\w-]+), k=(.+)$/.exec(
    receiver.posts[0].headers.authorization!,
  )!
  expect(key).toBe(await call('notifications.pushKey', {}))
  const [x, y] = [1, 33].map((start) =>
    Buffer.from(key, 'base64url').toString('base64url', start, start + 32),
  )
  const publicKey = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } })
  expect(
    verify(
      'sha256',
      Buffer.from(signed),
      { key: publicKey, dsaEncoding: 'ieee-p1363' },
      Buffer.from(signature, 'base64url'),
    ),
  ).toBe(true)

  await call('settings.update', { notificationDetails: true })
  receiver.statuses.push(410)
  await say(COMMAND)
  await expect
    .poll(async () => (await deliveries())[0])
    .toMatchObject({ state: 'failed', reason: expect.stringContaining('has ended') })
  expect(receiver.decrypted()[2].body).toBe(COMMAND)
  expect((await call('notifications.status', {})).pushesTo).toEqual([])
})

test('a webhook gets its own format, and a failed delivery is tried again while it is wanted', async () => {
  const { spinney, call, receiver, ask, say, deliveries } = await startNotifying()
  const { url } = await call('serving.start', { port: 0 })
  expect((await spinney.json('webhook', 'set', 'ntfy.sh/topic')).error.code).toBe('invalid-input')
  expect(await spinney.json('webhook', 'set', `${receiver.url}/secret-topic`)).toEqual({
    origin: receiver.url,
    format: 'json',
  })
  receiver.statuses.push(503)
  const item = await ask()
  await expect
    .poll(deliveries)
    .toMatchObject([{ state: 'retrying', reason: 'It answered 503 Service Unavailable.' }])
  await expect.poll(deliveries).toMatchObject([{ state: 'sent', tries: 2 }])
  expect(receiver.json()[1]).toMatchObject({ url: `${url}/#/inbox?show=${item.id}`, needsUser: true })
  expect(JSON.stringify(await call('notifications.status', {}))).not.toContain('secret-topic')

  await spinney.json('webhook', 'set', `${receiver.url}/slack`, '--format', 'slack')
  await say('Hello')
  await expect
    .poll(() => receiver.json()[2]?.text)
    .toMatch(/^Prices für &lt;!channel&gt;\n.*\n<http.*\|Open in Spinney>$/)

  await spinney.json('webhook', 'set', `${receiver.url}/topic?auth=abc`, '--format', 'ntfy')
  receiver.statuses.push(500, 500)
  expect((await spinney.json('webhook', 'test')).error.message).toContain('500')
  const second = await ask()
  await expect.poll(async () => (await deliveries())[0].state).toBe('retrying')
  await call('inbox.answer', { id: second.id, choice: 'deny' })
  await expect.poll(async () => (await deliveries())[0].state).toBe('dropped')
  expect(Object.fromEntries(receiver.posts[4].url.searchParams)).toEqual({
    auth: 'abc',
    title: 'Prices für <!channel> needs you',
    click: `${url}/#/inbox?show=${second.id}`,
    priority: 'high',
  })
  expect(await spinney.json('webhook', 'remove')).toEqual({ removed: true })
})

test('a failed setup is named, and is in the inbox until it is tried again', async () => {
  const { call, create, trust } = await startProject(
    createRepository({ '.spinney/worktree.json': '{"setup": ["test -e mended"]}' }),
  )
  const receiver = await startReceiver()
  onTestFinished(receiver.close)
  await call('notifications.setWebhook', { url: receiver.url })
  await trust()
  await expect(create('topic')).rejects.toThrow('exit code 1')
  await expect
    .poll(receiver.json)
    .toMatchObject([{ title: 'Setup failed', body: expect.stringContaining('“topic”') }])
  const items = await call('inbox.list', {})
  expect(items).toMatchObject([{ kind: 'failed', title: 'Setup failed' }])
  await call('creation.startAnyway', items[0])
  expect(await call('inbox.list', {})).toEqual([])
})

test('while the user is at a window nothing goes out; what still waits does when they leave', async () => {
  const { call, receiver, ask, say } = await startNotifying()
  await call('notifications.setWebhook', { url: receiver.url })
  await call('settings.update', { notificationDetails: true })
  const attend = (client: string, present: boolean) => call('notifications.attend', { client, present })
  await attend('window', true)
  await say('Seen in the window')
  const [answered, waiting] = [await ask(), await ask()]
  await attend('tab', true)
  await attend('window', false)
  await say('Came after the last key')
  await new Promise((resolve) => setTimeout(resolve, 1500))
  expect(receiver.posts).toEqual([])

  await call('inbox.answer', { id: answered.id, choice: 'deny' })
  await attend('tab', false)
  await expect
    .poll(() =>
      receiver
        .json()
        .map(({ itemId, body }) => itemId ?? body)
        .sort(),
    )
    .toEqual([waiting.id, 'Came after the last key'].sort())
})
