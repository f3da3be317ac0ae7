import { existsSync, lstatSync, readFileSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { brotliCompressSync, gzipSync } from 'node:zlib'
import { Octokit } from '@octokit/core'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { startKeychain } from './support/keychain.ts'
import { startKeyedApi } from './support/keyed-api.ts'
import { filesHolding } from './support/leaks.ts'
import { addProject, startSpinney } from './support/project.ts'
import { createRepository } from './support/repository.ts'
import { Spinney } from './support/spinney.ts'

const VALUE = 'sk_live_51Hq+Zr7/Lm2vXc9TbW4'
const node = (script: string) => [process.execPath, '-e', script]
let keychain: Awaited<ReturnType<typeof startKeychain>>
let spinney: Spinney

beforeAll(async () => {
  keychain = await startKeychain()
  spinney = new Spinney({ ...process.env, ...keychain.env })
})
afterAll(async () => {
  await spinney.stop()
  keychain.stop()
})

async function answer(choice: string) {
  await expect.poll(() => spinney.call('inbox.list', {})).toHaveLength(1)
  const [item] = await spinney.call('inbox.list', {})
  await spinney.call('inbox.answer', { id: item.id, choice })
  return item
}

async function withKey(options: string[] = [], repo = createRepository()) {
  const project = await addProject(spinney, repo)
  expect((await spinney.run(['secret', 'set', 'KEY', ...options], { input: `${VALUE}\n` })).code).toBe(0)
  const [{ id }] = await spinney.call('secrets.list', { projectId: project.projectId })
  return { ...project, id }
}

test.runIf(process.platform === 'linux')(
  'with no keychain nothing is stored, and it says how to get one',
  async () => {
    const bare = startSpinney({ ...process.env, DBUS_SESSION_BUS_ADDRESS: 'disabled:' })
    const { code, stderr } = await bare.run(['secret', 'set', 'KEY'], { input: VALUE })
    expect([code, stderr]).toEqual([1, expect.stringContaining('gnome-keyring')])
    expect([await bare.json('secret', 'list'), filesHolding(bare.home, VALUE)]).toEqual([[], []])
  },
)

test('a grant belongs to the worktree’s thread, and ends with it', async () => {
  const { create, call, projectId } = await withKey()
  const [first, second, outsider] = [await create('first'), await create('second'), await create('outsider')]
  const { id: threadId } = await call('threads.create', {
    projectId,
    title: 'Billing',
    worktreeId: first.worktreeId,
  })
  await spinney.json('secret', 'grant', 'KEY', 'first', '--always')
  await call('threads.join', { ...second, threadId })
  const run = ({ worktreeId }) =>
    call('secrets.run', { worktreeId, names: ['KEY'], command: ['true'] }).then(
      () => 'ran',
      ({ code }) => code,
    )
  expect([await run(second), await run(outsider)]).toEqual(['ran', 'no-grant'])
  await call('threads.remove', { threadId })
  expect(await run(first)).toBe('no-grant')
})

test('a command needs a grant and the user’s word, and its output is masked', async () => {
  const { create, call, id } = await withKey()
  const [own, other] = [await create('own'), await create('other')]
  const command = node(
    'const k = process.env.KEY; console.log(k, btoa(k), process.argv[1]); console.error(k); process.exit(3)',
  ).concat('$(id); *')
  const run = (more = {}) =>
    call('secrets.run', { worktreeId: own.worktreeId, names: ['KEY'], command, ...more })

  await expect(run()).rejects.toMatchObject({ code: 'no-grant' })
  expect((await spinney.json('secret', 'grant', 'KEY', 'own')).expiresAt - Date.now()).toBeGreaterThan(
    3_500_000,
  )
  await expect(run({ worktreeId: other.worktreeId })).rejects.toMatchObject({ code: 'no-grant' })
  await expect(run({ cwd: '..' })).rejects.toMatchObject({ code: 'outside-checkout' })
  await expect(run({ waitSeconds: 1 })).rejects.toMatchObject({ code: 'no-answer' })
  await Promise.all([expect(run()).rejects.toMatchObject({ code: 'declined' }), answer('no')])

  // An item that is answered before the command has read the inbox is never mentioned.
  const told = Promise.withResolvers<string>()
  const [result, item] = await Promise.all([
    spinney.run(['secret', 'run', 'KEY', '--', ...command], { cwd: own.path, onStderr: told.resolve }),
    told.promise.then(() => answer('once')),
  ])
  expect(result).toEqual({
    code: 3,
    stdout: '[secret:KEY] [secret:KEY] $(id); *\n',
    stderr: expect.stringMatching(/spinney answer.*\n\[secret:KEY\]\n$/),
  })
  expect(item).toMatchObject({
    detail: expect.stringContaining(`'$(id); *'`),
    note: expect.stringContaining('npm test'),
  })
  await Promise.all([run(), answer('always')])
  expect((await run()).exitCode).toBe(3)
  await Promise.all([run({ command: node('0') }), answer('once')])

  await call('secrets.grant', { worktreeId: own.worktreeId, name: 'KEY', always: true })
  const flood = await run({
    command: node('process.stdout.write("~".repeat(2 ** 20 - 9) + process.env.KEY)'),
  })
  expect([flood.stdout.slice(-10), flood.truncated]).toEqual(['~[secret:K', true])
  const slow = await run({
    command: node('process.stdout.write(process.env.KEY.slice(0, 20)); setInterval(() => {}, 1e3)'),
    timeoutSeconds: 2,
  })
  expect(slow).toMatchObject({ stdout: '[secret:KEY]', timedOut: true, exitCode: 124 })

  const endless = node('fs.writeFileSync("pid", `${process.pid}`); setInterval(() => {}, 1e3)')
  const inFlight = expect(run({ command: endless })).rejects.toMatchObject({ code: 'grant-ended' })
  await expect.poll(() => own.has('pid') && own.read('pid')).toBeTruthy()
  expect((await call('secrets.log', {}))[0]).toMatchObject({
    who: 'You',
    names: 'KEY',
    worktree: 'own',
    outcome: 'Begun',
  })
  await spinney.json('secret', 'revoke', 'KEY')
  await inFlight
  expect(() => process.kill(Number(own.read('pid')), 0)).toThrow('ESRCH')
  await expect(run()).rejects.toMatchObject({ code: 'no-grant' })

  await call('secrets.grant', { worktreeId: own.worktreeId, name: 'KEY', always: true, seconds: 1 })
  await expect
    .poll(() => run({ command: ['git', '--version', VALUE] }).catch(({ code }) => code))
    .toBe('grant-expired')
  expect((await spinney.json('secret', 'log'))[0]).toMatchObject({
    purpose: 'git --version [secret:KEY]',
    outcome: expect.stringMatching(/^Refused: .* expired/),
  })

  await call('secrets.grant', { worktreeId: other.worktreeId, name: 'KEY' })
  await call('cleanup.remove', { worktreeId: other.worktreeId })
  await expect.poll(async () => (await spinney.json('secret', 'list'))[0].grants).toEqual([])
  await call('secrets.delete', { id })
  await expect(run()).rejects.toMatchObject({ code: 'secret-not-found' })
  expect(filesHolding(spinney.home, VALUE)).toEqual([])
})

test('bad input stores nothing, and a short value is warned about', async () => {
  await addProject(spinney)
  const set = async (input: string, ...args: string[]) =>
    (await spinney.run(['secret', 'set', ...args], { input })).stderr
  expect(await set('x'.repeat(20_000), 'BIG')).toContain('16 KiB')
  expect(await set('\n', 'EMPTY')).toContain('is empty')
  expect(await set(VALUE, 'not a name')).toContain('variable name')
  expect(await set(VALUE, 'KEY', '--origin', 'http://api.example.com')).toContain('HTTPS')
  expect(await spinney.json('secret', 'list')).toEqual([])
  expect(await set('1234', 'PIN')).toContain('under eight characters')
})

test('the gateway adds the key, masks replies and fails closed', async () => {
  let finishStream = () => {}
  const api = await startKeyedApi(VALUE, {
    '/v1/gzip': (response) =>
      response.writeHead(200, { 'content-encoding': 'gzip', 'x-echo': VALUE }).end(gzipSync(VALUE)),
    '/v1/br': (response) =>
      response.writeHead(200, { 'content-encoding': 'br' }).end(brotliCompressSync(VALUE)),
    '/v1/unknown': (response) => response.writeHead(200, { 'content-encoding': 'rot13' }).end(VALUE),
    '/v1/broken': (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(VALUE),
    '/v1/moved': (response) => response.writeHead(302, { location: '/v1/elsewhere' }).end(),
    '/v1/stream'(response) {
      response.write(`data: ${VALUE.slice(0, 9)}`)
      finishStream = () => void response.write(`${VALUE.slice(9)}\n\n`)
    },
  })
  onTestFinished(api.stop)
  const { create, call, id } = await withKey([
    '--origin',
    api.origin,
    '--methods',
    'get,POST',
    '--paths',
    '/v1',
  ])
  const { worktreeId, path } = await create('gateway')
  await expect(call('secrets.endpoint', { worktreeId, name: 'KEY' })).rejects.toMatchObject({
    code: 'no-grant',
  })
  await Promise.all([
    call('secrets.request', { worktreeId, names: ['KEY'], reason: 'To read the balance' }),
    answer('hour'),
  ])
  const { baseUrl, token } = await spinney.json('-C', path, 'secret', 'api', 'KEY')
  const get = (route: string, headers = {}) =>
    fetch(baseUrl + route, { headers: { 'x-api-key': token, ...headers }, redirect: 'manual' })
  const status = (route: string, method = 'GET', headers = {}) =>
    new Promise((resolve) =>
      request(baseUrl, { path: route, method, headers: { 'x-api-key': token, ...headers } }, (reply) =>
        resolve(reply.resume().statusCode),
      ).end(),
    )

  const { data } = await new Octokit({ baseUrl, auth: token }).request('POST /v1/charges', { amount: 5 })
  expect([JSON.parse(Buffer.from(data).toString()), api.requests[0].body]).toEqual([
    { balance: 4217, sent: 'Bearer [secret:KEY]' },
    '{"amount":5}',
  ])
  const zipped = await get('/v1/gzip', { range: 'bytes=0-3' })
  expect([await zipped.text(), zipped.headers.get('x-echo'), await (await get('/v1/br')).text()]).toEqual(
    Array(3).fill('[secret:KEY]'),
  )
  expect(JSON.stringify(api.requests[1].headers)).not.toMatch(/placeholder|range/)
  expect([await status('/v1/unknown'), await status('/v1/moved')]).toEqual([502, 302])
  await expect(get('/v1/broken').then((reply) => reply.text())).rejects.toThrow()

  const reached = api.requests.length
  for (const route of [
    '/admin',
    '/v10',
    '/v1/../admin',
    '/v1/%2e%2e/admin',
    '/v1/..%2fadmin',
    '//v1/x',
    `${api.origin}/v1/x`,
  ])
    expect(await status(route), route).toBe(403)
  expect(await status('/v1/x', 'DELETE')).toBe(403)
  expect(await status('/v1/x', 'GET', { origin: 'http://localhost' })).toBe(403)
  expect(await status('/v1/x', 'GET', { host: 'example.invalid' })).toBe(403)
  expect(await status('/v1/x', 'GET', { 'x-api-key': 'wrong' })).toBe(401)
  expect(api.requests).toHaveLength(reached)

  const reply = await call('secrets.fetch', {
    worktreeId,
    name: 'KEY',
    method: 'POST',
    path: '/v1/x?a=1',
    body: '{"é":1}',
  })
  expect([reply.status, JSON.parse(reply.body).sent, api.requests.at(-1)!.body]).toEqual([
    200,
    'Bearer [secret:KEY]',
    '{"é":1}',
  ])

  await spinney.killHost()
  await call('host.status', {})
  const stream = (await get('/v1/stream')).body!.pipeThrough(new TextDecoderStream()).getReader()
  expect((await stream.read()).value).toBe('data: ')
  finishStream()
  expect((await stream.read()).value).toBe('[secret:KEY]\n\n')
  await call('secrets.revoke', { id })
  await expect(stream.read()).rejects.toThrow()
  expect(await status('/v1/x')).toBe(403)
  expect(api.requests.map(({ url }) => url)).not.toContain('/v1/elsewhere')
})

test('an import stores what dotenv reads, and names what other loaders read otherwise', async () => {
  const repo = createRepository({ '.gitignore': '.env\n' })
  const lines = ['DIR="C:\\temp"', 'HASH=abc#def', 'TWICE=old', 'TWICE=new€ # from Ana', '']
  const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()
  writeFileSync(join(repo.path, '.env'), utf16(lines.join('\n')))
  await addProject(spinney, repo)
  const names = ['DIR', 'HASH', 'TWICE']
  const { warnings } = await spinney.json('secret', 'import', '.env', ...names, '--rewrite')
  expect(warnings.join('\n')).toMatch(/DIR .* backslashes[^]*HASH .* its #[^]*TWICE to another value/)
  expect(warnings.join('\n')).not.toMatch(/abc|#def/)
  const kept = (name: string) => `# ${name} is kept by Spinney: see \`spinney secret --help\``
  expect(readFileSync(join(repo.path, '.env'))).toEqual(
    utf16([kept('DIR'), 'HASH=abc#def', kept('TWICE'), `${kept('TWICE')} # from Ana`, ''].join('\n')),
  )
  // An import is refused if the stored value is another.
  repo.write({ '.gitignore': '*.env\n', 'plain.env': "DIR='C:\\temp'\nHASH=abc\nTWICE=new€\n" })
  expect(await spinney.json('secret', 'import', 'plain.env', ...names)).not.toHaveProperty('error')
})

test('keys move out of .env, while setup and apps still get them, masked', async () => {
  const DOTENV = `\ufeffPORT_HINT=1\r\nexport DB_PASSWORD="${VALUE}-db" # prod\r\n`
  const setup = {
    include: [{ path: '.env', link: true }, 'api/.env'],
    secrets: ['KEY'],
    setup: ['test -t 1 && echo "setup has $KEY" && test ${#KEY} = 28'],
    run: [
      {
        name: 'web',
        steps: [`echo "app has $DB_PASSWORD"; node -e 'http.createServer().listen(process.env.PORT)'`],
      },
    ],
  }
  const repo = createRepository({
    '.gitignore': '.env\n',
    'api/a': '',
    '.spinney/worktree.json': JSON.stringify(setup),
  })
  repo.write({ '.env': DOTENV, 'api/.env': DOTENV }, 0o600)
  const { create, call, trust, projectId } = await withKey([], repo)
  await trust()
  const [first] = await Promise.all([create('first'), answer('hour')])
  expect(first.worktree.preparation.warnings).toEqual(
    Array(2).fill(expect.stringContaining('holds keys (DB_PASSWORD)')),
  )
  const [second] = await Promise.all([create('second'), answer('hour')])
  expect(second.worktree.preparation.warnings).toEqual([])
  await Promise.all([expect(create('refused')).rejects.toMatchObject({ code: 'declined' }), answer('no')])

  expect((await spinney.json('secret', 'import', '.env', 'NOPE')).error.code).toBe('entry-not-found')
  expect((await spinney.json('secret', 'import', '.env', 'DB_PASSWORD')).warnings[0]).toContain(
    'is a link to the original',
  )
  await spinney.json('secret', 'import', 'api/.env', 'DB_PASSWORD', '--rewrite')
  expect([repo.read('.env'), lstatSync(join(repo.path, 'api/.env')).mode & 0o777]).toEqual([DOTENV, 0o600])
  const [third] = await Promise.all([create('third'), answer('hour')])
  for (const text of [repo.read('api/.env'), first.read('api/.env'), third.read('.env')])
    expect(text).toMatch(/^\ufeffPORT_HINT=1\r\n# DB_PASSWORD is kept by Spinney.*\r\n$/)

  const { worktreeId } = third
  const [[app], item] = await Promise.all([call('apps.start', { worktreeId }), answer('week')])
  expect([app.state, item.title, item.detail]).toEqual([
    'listening',
    'Grant DB_PASSWORD to third?',
    'The app web',
  ])
  expect(await call('apps.logs', { worktreeId, name: 'web' })).toContain('app has [secret:DB_PASSWORD]')
  expect((await call('secrets.list', { projectId }))[0].grants[0].running).toEqual(['web'])
  await spinney.killHost()
  await spinney.json('secret', 'revoke', 'DB_PASSWORD')
  await expect.poll(async () => (await call('apps.list', { worktreeId }))[0].state).toBe('exited')
  expect([existsSync(third.path), filesHolding(spinney.home, VALUE)]).toEqual([true, []])
})
