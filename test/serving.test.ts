import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import type { TerminalOutput } from '../src/shared/methods/terminals.ts'
import { ask, connectDevice, offerLink, pairDevice } from './support/device.ts'
import { registerListener } from './support/listener.ts'
import { startProject, startSpinney } from './support/project.ts'
import { INSTALLED } from './support/spinney.ts'

const isServed = (url: string) =>
  ask(url, '/').then(
    ({ status }) => status === 200,
    () => false,
  )

async function startServing() {
  const project = await startProject()
  const { url, pairingUrl } = await project.spinney.json('serve', '--port', '0')
  return { ...project, url: url as string, pairingUrl: pairingUrl as string }
}

test('it is off until asked, stays on loopback, and goes on under the next host until it is stopped', async () => {
  const spinney = startSpinney()
  expect((await spinney.call('serving.status', {})).url).toBeNull()
  for (const flags of [
    ['--listen', '0.0.0.0'],
    ['--listen', '::', '--public-url', 'https://box.example.test'],
    ['--public-url', 'http://box.example.test'],
  ])
    expect((await spinney.json('serve', ...flags)).error).toMatchObject({
      code: 'plain-http',
      hint: expect.stringContaining('--allow-http'),
    })
  for (const flags of [
    ['--listen', 'box:80'],
    ['--public-url', 'box.example.test'],
    ['--public-url', 'https://box.example.test/spinney'],
  ])
    expect((await spinney.json('serve', ...flags)).error.code).toBe('invalid-input')
  expect((await spinney.run(['serve', '--port', '70000'])).code).toBe(2)
  expect((await spinney.call('serving.status', {})).url).toBeNull()

  const { url, pairingUrl } = await spinney.json('serve', '--port', '0')
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/)
  const credential = (await offerLink(pairingUrl)).body
  const taken = createServer().listen(0, '127.0.0.1')
  onTestFinished(() => void taken.close())
  await once(taken, 'listening')
  expect(
    (await spinney.json('serve', '--port', String((taken.address() as AddressInfo).port))).error.code,
  ).toBe('port-taken')
  expect(await isServed(url)).toBe(true)

  await spinney.killHost()
  expect((await spinney.call('host.status', {})).serving).toBe(url)
  const device = await connectDevice(url, credential)
  const unused = (await spinney.json('serve')).pairingUrl
  await spinney.json('serve', '--stop')
  expect([await device.closed, await isServed(url)]).toEqual([4002, false])
  await spinney.killHost()
  expect((await spinney.call('host.status', {})).serving).toBeNull()
  expect((await spinney.json('serve')).url).toBe(url)
  expect((await offerLink(unused)).status).toBe(403)

  // Any program may take the old port now, and read what browsers have stored for it.
  const moved = await spinney.json('serve', '--port', '0')
  await expect(connectDevice(moved.url, credential)).rejects.toThrow('401')
})

test.runIf(process.platform === 'linux')('with no display, starting the app serves it', async () => {
  const spinney = startSpinney()
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [join(INSTALLED, 'scripts/open-app.js'), '--port', '0'],
    { env: spinney.env },
  )
  expect((await offerLink(/http\S+#pair=\S+/.exec(stdout)![0])).status).toBe(200)
})

test('a link pairs once, nothing stored gives the credential away, and revoking cuts the device off', async () => {
  const { spinney, call, create, url, pairingUrl } = await startServing()
  const tries = await Promise.all([offerLink(pairingUrl), offerLink(pairingUrl)])
  expect(tries.map(({ status }) => status).sort()).toEqual([200, 403])
  const { body: credential, headers } = tries.find(({ status }) => status === 200)!
  expect(headers['set-cookie']).toBeUndefined()
  const [device, secondTab, other] = [
    await connectDevice(url, credential),
    await connectDevice(url, credential),
    await pairDevice(call),
  ]
  const [listed] = await spinney.json('device', 'list')
  expect(listed).toMatchObject({ id: expect.any(String), name: 'A browser', lastSeen: expect.any(Number) })
  const stored = readdirSync(spinney.home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'))
    .join()
  expect([stored.includes(listed.id), stored.includes(credential)]).toEqual([true, false])

  const { worktreeId } = await create('topic')
  const draft = `board:${worktreeId}:draft:README.md`
  await device.call('views.save', { key: draft, value: 'version\nhalf a thought' })
  await other.call('views.save', { key: draft, value: 'version\nanother thought' })
  expect([await call('views.all', {}), await secondTab.call('views.all', {})]).toEqual([
    {},
    { [draft]: 'version\nhalf a thought' },
  ])
  expect(await call('contents.unsaved', { worktreeId })).toMatchObject([
    { kind: 'drafts', text: expect.stringContaining('1 file') },
  ])

  const wayBack = await device.call('devices.invite', {})
  const { keptIn } = await spinney.json('device', 'revoke', listed.id)
  expect(await Promise.all([device.closed, secondTab.closed])).toEqual([4001, 4001])
  await expect(connectDevice(url, credential)).rejects.toThrow('401')
  expect((await offerLink(wayBack.pairingUrl)).status).toBe(403)
  expect(readFileSync(join(keptIn, worktreeId, 'README.md'), 'utf8')).toBe('half a thought')
  expect(await other.call('views.all', {})).toEqual({ [draft]: 'version\nanother thought' })
  expect((await spinney.json('device', 'revoke', listed.id)).error.code).toBe('device-not-found')
})

test('a foreign origin, a sibling port and a foreign name are refused, whatever they hold', async () => {
  const { spinney, call, url, pairingUrl } = await startServing()
  const { credential } = await pairDevice(call)
  const { port } = new URL(url)
  for (const origin of [
    'https://example.test',
    `http://127.0.0.1:${Number(port) + 1}`,
    'http://127.0.0.1',
    `http://topic.localhost:${port}`,
    'null',
  ]) {
    await expect(connectDevice(url, credential, { origin })).rejects.toThrow('403')
    expect([
      (await offerLink(pairingUrl, { origin })).status,
      (await ask(url, '/', { origin })).status,
    ]).toEqual([403, 403])
  }
  for (const host of [`example.test:${port}`, `127.0.0.1:${Number(port) + 1}`]) {
    await expect(connectDevice(url, credential, { origin: url, host })).rejects.toThrow('403')
    expect((await ask(url, '/', { host })).status).toBe(403)
  }
  await expect(connectDevice(url, credential, {})).rejects.toThrow('403')
  await expect(connectDevice(url, '')).rejects.toThrow('401')
  expect((await ask(url, '/', { 'sec-fetch-site': 'same-site', 'sec-fetch-mode': 'no-cors' })).status).toBe(
    403,
  )
  expect((await offerLink(pairingUrl)).status).toBe(200)

  const proxied = await spinney.json('serve', '--public-url', 'https://box.example.test/')
  expect(proxied.pairingUrl).toMatch(/^https:\/\/box\.example\.test\/#pair=/)
  const host = 'box.example.test'
  expect((await offerLink(proxied.pairingUrl, { host }, url)).status).toBe(200)
  await connectDevice(url, credential, { host, origin: proxied.url })
  for (const origin of ['https://box.example.test:8443', 'http://box.example.test'])
    await expect(connectDevice(url, credential, { host, origin })).rejects.toThrow('403')
  await spinney.json('serve', '--stop')
  expect((await spinney.json('serve')).url).toBe(proxied.url)
  expect((await spinney.run(['serve', '--public-url', 'http://127.0.0.1:8080'])).stdout).toContain(
    `ssh -L 8080:127.0.0.1:${port} `,
  )
})

test('only the app’s files are served, under a strict policy and within limits', async () => {
  const { call, url, pairingUrl } = await startServing()
  const { headers, body } = await ask(url, '/')
  expect(headers['content-security-policy']).toMatch(
    /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
  )
  const script = /src="\.(\S+\.js)"/.exec(body)![1]
  expect((await ask(url, script)).headers).toMatchObject({
    'cache-control': expect.stringContaining('immutable'),
    'cross-origin-resource-policy': 'same-origin',
  })
  const outside = [
    '/index.html',
    '/assets/',
    '/assets/none.js',
    '/../main/cli.js',
    '/assets/../../main/cli.js',
    '/assets/..%2f..%2fmain%2fcli.js',
    '//etc/passwd',
    '/%00',
    '/mcp',
  ]
  for (const path of outside) expect((await ask(url, path)).status, path).toBe(404)
  expect((await offerLink(pairingUrl, { 'content-length': 1e9 })).status).toBe(413)
  expect((await ask(url, '/', { padding: 'x'.repeat(40_000) })).status).toBe(431)

  const device = await pairDevice(call)
  // Past the rate, and all answered.
  await Promise.all(Array.from({ length: 2500 }, () => device.call('inbox.list', {})))
  for (const nonsense of ['null', '{', 'x'.repeat(49 * 1024 * 1024)]) {
    const { socket, closed } = await connectDevice(url, device.credential)
    socket.on('error', () => {}).send(nonsense)
    await closed
  }
  for (let tabs = 1; tabs < 20; tabs++)
    await expect.poll(() => connectDevice(url, device.credential).then(Boolean)).toBe(true)
  await expect(connectDevice(url, device.credential)).rejects.toThrow('429')

  for (let guesses = 0; guesses < 10; guesses++)
    expect((await offerLink(`${url}/#pair=${guesses}`)).status).toBe(403)
  expect((await offerLink(pairingUrl)).status).toBe(429)
  expect(await device.call('inbox.list', {})).toEqual([])
})

test('an agent can neither serve, pair nor redirect notifications', async () => {
  const { spinney, call, create } = await startProject()
  const listener = await registerListener(spinney)
  const { worktreeId } = await create('topic', { agent: 'listener' })
  await expect.poll(() => listener.token(worktreeId)).not.toBe('')
  const env = { SPINNEY_AGENT_TOKEN: listener.token(worktreeId) }
  const refusalOf = async (...words: string[]) =>
    JSON.parse((await spinney.run(['--json', ...words], { env })).stdout).error?.code
  expect(await refusalOf('serve', '--port', '0')).toBe('user-only')
  await call('serving.start', { port: 0 })
  for (const words of [
    ['serve'],
    ['serve', '--stop'],
    ['device', 'list'],
    ['device', 'revoke', 'x'],
    ['webhook', 'set', 'http://127.0.0.1:1/'],
    ['webhook', 'remove'],
  ])
    expect(await refusalOf(...words)).toBe('user-only')
  expect(await call('devices.invited', {})).toEqual([])
})

test('a call goes on over a cut and is made once; revoking ends it', async () => {
  const { call, create, url } = await startServing()
  const { worktreeId } = await create('topic')
  const { credential, id, ...first } = await pairDevice(call)
  const request = { session: 'page', number: 1, method: 'terminals.open', input: { worktreeId } }
  const hold = (device: typeof first | Awaited<ReturnType<typeof connectDevice>>, login: number) =>
    new Promise(
      (onItem) => void device.call('link.hold', { session: 'page', login }, { onItem }).catch(() => {}),
    )
  await hold(first, 1)
  first.call('link.call', { ...request, login: 1 }).catch(() => {})
  await expect.poll(() => call('terminals.list', { worktreeId })).toHaveLength(1)
  first.socket.terminate()

  const second = await connectDevice(url, credential)
  expect(await hold(second, 2)).toBe(true)
  const answer = await second.call('link.call', { ...request, login: 2 })
  expect(await call('terminals.list', { worktreeId })).toMatchObject([{ id: (answer as { id: string }).id }])
  await call('devices.revoke', { id })
  expect(await hold(await pairDevice(call), 3)).toBe(false)
})

test('of the clients that show a terminal, the one that typed last sets its size', async () => {
  const { call, create } = await startProject()
  const { id: terminalId } = await call('terminals.open', await create('topic'))
  async function show(client: string, cols: number) {
    const leaving = new AbortController()
    const items: TerminalOutput[] = []
    call(
      'terminals.attach',
      { terminalId, client },
      { signal: leaving.signal, onItem: (item) => items.push(item) },
    ).catch(() => {})
    await call('terminals.resize', { terminalId, client, cols, rows: 20 })
    return {
      leave: () => leaving.abort(),
      type: (data: string) => call('terminals.write', { terminalId, client, data }),
      size: () => items.findLast(({ type }) => type === 'size'),
      printed: () => items.map((item) => ('data' in item ? item.data : '')).join(''),
    }
  }
  const [desk, phone] = [await show('desk', 120), await show('phone', 40)]
  await phone.type('\x1b[I')
  expect([desk.size(), phone.size()]).toMatchObject([
    { cols: 120, isOwn: true },
    { cols: 120, isOwn: false },
  ])
  await phone.type('stty size\r')
  await expect.poll(desk.printed).toContain('20 40')
  await call('terminals.resize', { terminalId, client: 'desk', cols: 130, rows: 20 })
  expect(desk.size()).toMatchObject({ cols: 40, isOwn: false })
  phone.leave()
  await expect.poll(desk.size).toMatchObject({ cols: 130, isOwn: true })
  await show('phone', 40)
  expect(desk.size()).toMatchObject({ cols: 40 })
})
