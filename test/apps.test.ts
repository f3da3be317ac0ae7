import { createServer } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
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
