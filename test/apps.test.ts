import { spawn } from 'node:child_process'
import { createServer } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { isPortFree } from '../src/main/checkouts/ports/probe.ts'
import { Checkout, createRepository } from './support/repository.ts'
import { Spinney } from './support/spinney.ts'

// It leaves its parent's tree and session, as a daemon does.
const SERVER = `
if (!process.argv[2]) {
  require('child_process').spawn(process.execPath, [__filename, 'serve'], { detached: true, stdio: 'ignore' })
  setInterval(() => {}, 1000)
} else {
  const { SPINNEY_BRANCH, SPINNEY_RUN_API_PORT, SELF, PORT } = process.env
  require('http').createServer((_, response) => response.end([SPINNEY_BRANCH, SPINNEY_RUN_API_PORT, SELF].join())).listen(PORT, '127.0.0.1')
}`
const server = (name: string, more = {}) => ({ name, steps: ['node server.cjs'], ...more })
const get = async (port: number) => (await fetch(`http://127.0.0.1:${port}`)).text()

/** As an app's code would name one: below the worktrees' windows. */
async function freeLowPort(port = 4400): Promise<number> {
  return (await isPortFree(port)) ? port : freeLowPort(port + 1)
}

async function start(setup: object) {
  const spinney = new Spinney()
  onTestFinished(() => spinney.stop())
  spinney.cwd = createRepository({
    'server.cjs': SERVER,
    '.spinney/worktree.json': JSON.stringify(setup),
  }).path
  return { spinney, one: await spinney.json('new', 'one', '--agent', 'none', '--trust') }
}

test('apps run on their own ports, outlive the host, and stop with all they started', async () => {
  const run = [server('web', { page: '/orders', stop: ['echo $PORT > stopped'] }), server('api')]
  const { spinney, one } = await start({ run, env: { SELF: '${SPINNEY_PORT}' } })
  const { first } = one.ports
  expect(await spinney.json('run', 'one')).toMatchObject([
    { name: 'web', port: first, state: 'listening', url: `http://localhost:${first}/orders` },
    { name: 'api', port: first + 1, state: 'listening' },
  ])
  await spinney.killHost()
  expect(await get(first + 1)).toBe(`one,${first + 1},${first + 1}`)
  expect(await spinney.json('stop', 'one', 'web')).toMatchObject([
    { state: 'stopped' },
    { state: 'listening' },
  ])
  expect(new Checkout(one.path).read('stopped')).toBe(`${first}\n`)
  await expect(get(first)).rejects.toThrow()
})

test('a taken port names its holder, and a failing app shows its output', async () => {
  const { spinney, one } = await start({ run: [{ name: 'web', steps: ['echo oh no; exit 3'] }] })
  const holder = createServer()
  await new Promise<void>((resolve) => holder.listen(one.ports.first, '127.0.0.1', resolve))
  const { error } = await spinney.json('run', 'one')
  holder.close()
  expect(error).toMatchObject({
    code: 'port-taken',
    message: expect.stringContaining(`process ${process.pid}`),
  })
  expect(await spinney.run(['run', 'one'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/code 3[^]*oh no/),
  })
  expect((await spinney.json('run', 'one', 'nope')).error.code).toBe('app-not-found')
})

test('an app that runs in one worktree at a time moves on request, once approved', async () => {
  const { spinney } = await start({ run: [server('web')], oneAtATime: true })
  await spinney.json('new', 'two', '--agent', 'none')
  const [old] = await spinney.json('run', 'one')
  expect((await spinney.json('run', 'two')).error.code).toBe('app-running-elsewhere')
  const [moved] = await spinney.json('run', 'two', '--move')
  expect(await get(moved.port)).toMatch(/^two,/)
  await expect(get(old.port)).rejects.toThrow()

  new Checkout(spinney.cwd).write({
    '.spinney/worktree.json': JSON.stringify({ run: [server('next')] }),
    '.worktreeinclude': '.env',
  })
  expect((await spinney.json('run', 'one')).error.code).toBe('setup-not-trusted')
  await spinney.json('trust')
  expect(await spinney.json('setup', 'show')).toMatchObject({
    trusted: true,
    include: [{ path: '.env', link: false }],
  })
})

const fixedServer = (port: number, more = '') => ({
  name: 'web',
  steps: [
    `node -e "require('http').createServer((_, response) => response.end(process.env.SPINNEY_BRANCH)).listen(${port}, '127.0.0.1')${more}"`,
  ],
})

test('an app on another port is shown where it is, and the one that it blocks says by whom', async () => {
  const port = await freeLowPort()
  const { spinney, one } = await start({
    run: [
      fixedServer(port, ".on('error', (error) => console.log(error.message)); setInterval(() => {}, 1000)"),
    ],
  })
  const two = await spinney.json('new', 'two', '--agent', 'none')
  const { stdout, stderr } = await spinney.run(['--json', 'run', 'one'])
  expect(JSON.parse(stdout)).toMatchObject([
    { state: 'listening', port: one.ports.first, listensOn: [port], url: `http://localhost:${port}/` },
  ])
  expect(stderr).toContain(`web listens on ${port}, not on its port ${one.ports.first}.`)
  expect(await spinney.run(['run', 'two'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/wants port \d+, not its port .* started by web in one/),
  })

  const mends = await spinney.call('apps.mends', { worktreeId: two.id, name: 'web' })
  expect(mends.map(({ kind }) => kind)).toEqual(['pass-port', 'ask-agent', 'one-at-a-time'])
  const { projectId } = await spinney.call('worktrees.find', { cwd: two.path })
  await spinney.call('setup.save', { projectId, draft: mends[0].draft, where: 'local' })
  for (const { branch, ports } of [one, two]) {
    expect(await spinney.json('run', branch, '--restart')).toMatchObject([
      { listensOn: [ports.first], trouble: null },
    ])
    expect(await get(ports.first)).toBe(branch)
  }
  expect(await spinney.json('run', 'main')).toMatchObject([{ port, listensOn: [port], trouble: null }])
})

test.each([
  ['another port', freeLowPort, 'other-port'],
  ['its own port', async () => 'process.env.PORT', 'port-in-use'],
])('a program that takes the port while an app starts on %s is not taken for it', async (_, wish, kind) => {
  const listen = `require('http').createServer().listen(${await wish()}, '127.0.0.1').on('error', () => {})`
  const steps = [
    'touch begun; until [ -e go ]; do sleep 0.05; done',
    `node -e "${listen}; setInterval(() => {}, 1000)"`,
  ]
  const { spinney, one } = await start({ run: [{ name: 'web', steps }] })
  const checkout = new Checkout(one.path)
  const starting = spinney.run(['run', 'one'])
  await expect.poll(() => checkout.has('begun')).toBe(true)
  const stranger = createServer((socket) => socket.destroy()).listen(one.ports.first, '127.0.0.1')
  onTestFinished(() => void stranger.close())
  expect(await starting).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`(process ${process.pid})`),
  })
  checkout.write({ go: '' })
  await expect
    .poll(() => spinney.call('apps.list', { worktreeId: one.id }))
    .toMatchObject([{ trouble: { kind } }])
})

test('a server that a supervisor starts in the worktree counts as the app’s', async () => {
  const { spinney, one } = await start({ run: [{ name: 'web', steps: ['touch begun; sleep 600'] }] })
  const starting = spinney.json('run', 'one')
  await expect.poll(() => new Checkout(one.path).has('begun')).toBe(true)
  const env = { ...process.env, PORT: `${one.ports.first}` }
  const served = spawn(process.execPath, ['server.cjs', 'serve'], { cwd: one.path, env })
  onTestFinished(() => void served.kill())
  expect(await starting).toMatchObject([{ state: 'listening', trouble: null }])
})

test('a Node app that calls another’s usual port, or the worktree’s own name, reaches the worktree’s app', async () => {
  const port = await freeLowPort()
  const call = `Promise.all(['http://localhost:${port}', 'http://' + process.env.SPINNEY_HOST + ':' + process.env.SPINNEY_RUN_WEB_PORT].map((url) => fetch(url).then((answer) => answer.text())))`
  const proxy = {
    name: 'proxy',
    steps: [
      `node -e "require('http').createServer(async (_, response) => response.end(String(await ${call}))).listen(process.env.PORT, '127.0.0.1')"`,
    ],
  }
  const { spinney } = await start({ run: [{ ...fixedServer(port), usualPort: port }, proxy], ownHost: true })
  await spinney.json('run', 'main')
  const [, inOne] = await spinney.json('run', 'one')
  expect(await get(inOne.port)).toBe('one,one')
  expect(inOne.url).toMatch(/^http:\/\/one-\w{8}\.localhost:/)
})
