import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ensurePrograms } from '../../scripts/system-packages.js'
import { startProject } from '../support/project.ts'
import { Checkout, createRepository } from '../support/repository.ts'
import { temporaryFolder } from '../support/sandbox.ts'

const FILE = '.spinney/worktree.json'
const SERVER = `require('http').createServer(({ url }, response) => response.writeHead(url === '/' ? 302 : Number(process.argv[3] ?? 200), { location: '/shop/' }).end()).listen(process.argv[2], '127.0.0.1')`

async function start(setup: object | null, files = {}) {
  const repo = createRepository({
    '.gitignore': '.env\n*.log\n',
    'server.cjs': SERVER,
    ...(setup && { [FILE]: JSON.stringify(setup) }),
    ...files,
  })
  const project = await startProject(repo)
  await project.trust()
  return { ...project, change: (next: object) => repo.write({ [FILE]: JSON.stringify(next) }) }
}

const LOGGING = { setup: ['echo install >> steps.log'], migrate: ['echo migrate >> steps.log'] }
const ONCE = 'install\nmigrate\n'

test('an update runs the setup again when it brings dependencies or migrations, and only then', async () => {
  const { spinney, repo, create } = await start(LOGGING, { 'a.txt': 'a\n' })
  const one = await create('one')
  const update = async (files, ...options: string[]) => {
    repo.commit(files)
    return spinney.json('update', 'one', ...options)
  }
  expect(await update({ 'b.txt': '' })).toMatchObject({ prepared: false, warnings: [] })
  expect(await update({ 'web/package.json': '{}' })).toMatchObject({ prepared: true, warnings: [] })
  expect(one.read('steps.log')).toBe(ONCE.repeat(2))

  for (const [round, options] of [['--rebase'], []].entries()) {
    one.commit({ [`clash${round}`]: 'mine\n' })
    expect(
      await update({ [`clash${round}`]: 'theirs\n', [`db/migrations/${round}.sql`]: '' }, ...options),
    ).toMatchObject({ error: { code: 'merge-conflict' } })
    one.write({ [`clash${round}`]: 'both\n' })
    expect(await spinney.json('update', 'one', '--continue')).toMatchObject({ prepared: true })
  }
  expect(one.read('steps.log')).toBe(ONCE.repeat(4))
})

test('an update stands when the setup after it fails, is not approved, or is switched off', async () => {
  const { spinney, repo, create, change } = await start({ setup: ['test ! -e broken'] })
  await create('one')
  const update = (files) => repo.commit(files) && spinney.json('update', 'one')
  expect(await update({ broken: '', 'yarn.lock': '1' })).toMatchObject({
    commits: 1,
    warnings: [expect.stringContaining('exit code 1')],
  })
  expect(await spinney.json('list')).toMatchObject([{ state: 'failed' }])
  change({ setup: ['true'] })
  expect(await update({ 'yarn.lock': '2' })).toMatchObject({
    warnings: [expect.stringContaining('not approved')],
  })
  change({ setup: ['true'], rerunAfterUpdate: false })
  expect(await update({ 'yarn.lock': '3' })).toMatchObject({
    warnings: [expect.stringContaining('install the dependencies again')],
  })
})

test('a retry uses the setup as it is now', async () => {
  const { spinney, repo, change } = await start({ setup: ['cat .env'] })
  repo.write({ '.env': 'A=1' })
  expect((await spinney.json('new', 'one', '--agent', 'none')).error.code).toBe('setup-failed')
  change({ include: ['.env'], setup: ['cat .env'] })
  expect(await spinney.json('retry', 'one')).toMatchObject({ state: 'ready' })
})

test('the setup runs again on a worktree made outside, keeps what it has, and never takes it back', async () => {
  const { spinney, repo, change } = await start({ include: ['.env', 'own.log'], setup: ['false'] })
  const outside = new Checkout(join(temporaryFolder(), 'outside'))
  repo.write({ '.env': 'A=1', 'own.log': 'theirs' }).git('worktree', 'add', '-q', outside.path)
  outside.write({ 'own.log': 'mine' })
  expect((await spinney.json('setup', 'rerun', 'outside')).error.code).toBe('setup-failed')
  change({ include: ['.env', 'own.log'], ...LOGGING })
  expect((await spinney.json('setup', 'rerun', 'outside')).error.code).toBe('setup-not-trusted')
  expect(await spinney.json('setup', 'rerun', 'outside', '--trust')).toMatchObject({
    state: 'ready',
    managed: true,
  })
  expect(['.env', 'own.log', 'steps.log'].map((file) => outside.read(file))).toEqual(['A=1', 'mine', ONCE])
  expect((await spinney.json('setup', 'rerun', 'main')).error.code).toBe('main-checkout')
})

test('a host that dies during the setup commands is followed by one that runs the migrations', async () => {
  const hold = new Checkout(temporaryFolder()).write({ hold: '' })
  const { spinney } = await start({
    ...LOGGING,
    setup: [`touch ${hold.path}/began; while [ -e ${hold.path}/hold ]; do sleep 0.05; done`],
  })
  const creation = spinney.run(['new', 'one', '--agent', 'none'])
  await expect.poll(() => hold.has('began')).toBe(true)
  await spinney.killHost()
  await creation
  rmSync(join(hold.path, 'hold'))
  await expect.poll(() => spinney.json('list')).toMatchObject([{ state: 'ready' }])
  expect(new Checkout((await spinney.json('path', 'one')).path).read('steps.log')).toBe('migrate\n')
})

test('verify passes a setup that works, names what does not, and leaves nothing behind', async () => {
  const web = { name: 'web', steps: ['node server.cjs $PORT'], page: '/' }
  const { spinney, repo, change } = await start({
    run: [web, { name: 'watch', steps: ['sleep 600'], portless: true }],
    checks: ['true'],
  })
  const verify = async (setup?: object) => {
    if (setup) change(setup)
    const { code, stdout } = await spinney.run(['--json', 'setup', 'verify', '--trust'])
    const { ok, steps } = JSON.parse(stdout)
    expect(code).toBe(ok ? 0 : 1)
    expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1)
    return { steps, failed: steps.filter(({ ok }) => !ok).map(({ name, detail }) => `${name}: ${detail}`) }
  }
  const { steps, failed } = await verify()
  expect([steps.length, failed]).toEqual([6, []])
  expect((await verify({ setup: ['echo no luck; false'] })).failed).toEqual([
    expect.stringMatching(/^Prepare the first[^]*no luck/),
  ])
  expect(
    (await verify({ run: [{ ...web, steps: ['node server.cjs $PORT 500'] }], checks: ['echo red; false'] }))
      .failed,
  ).toEqual([
    expect.stringMatching(/^Run web.*leads to \/shop\/, which answers 500/),
    expect.stringMatching(/^Checks[^]*red/),
  ])
  repo.write({ '.env': 'DATABASE_URL=postgres://localhost:1/shop\nAPI=http://localhost:4311\n' })
  expect((await verify({ include: ['.env'], run: [{ ...web, usualPort: 4311 }] })).failed).toEqual([
    expect.stringMatching(
      /share the database that DATABASE_URL[^]*API in .env still points at the main checkout’s web/,
    ),
  ])
  await expect.poll(async () => (await spinney.call('host.status', {})).running).toEqual([])
})

test('a saved proposal says what it hides, and keeps the setup that it replaces', async () => {
  const { spinney, call, projectId } = await start({ setup: ['team'] }, { 'package.json': '{}' })
  const draft = { include: [], setup: ['mine'], run: [], cleanup: [], checks: [], env: {} }
  await call('setup.save', { projectId, draft, where: 'local' })
  const { stderr } = await spinney.run(['setup', 'propose', '--save'])
  expect(new Checkout('/').read(/kept in (.*)\./.exec(stderr)![1])).toContain('mine')
  expect(await spinney.json('setup', 'show')).toMatchObject({
    source: 'local',
    hides: FILE,
    trusted: true,
    setup: [expect.stringMatching(/^npm install/)],
  })
  expect((await spinney.run(['setup', 'propose', '--save'])).stderr).toMatch(
    /^warning: .* hides the repository’s \.spinney/,
  )
})

test('Conductor’s scripts run in zsh, with the personal file on top, and its teardown spares a landing', async () => {
  ensurePrograms({ zsh: 'zsh' })
  const out = new Checkout(temporaryFolder())
  const action = (name: string, more = '') =>
    `[scripts.run.${name}]\ncommand = "echo ${name} >> ${out.path}/ran; exit 3"\n${more}\n`
  const { spinney, create, call, projectId } = await start(null, {
    '.conductor/settings.toml': `[scripts]\nsetup = "false"\narchive = "echo $SPINNEY_BRANCH >> ${out.path}/archived"\n${action('server')}${action('all', 'default = true')}`,
    '.conductor/settings.local.toml':
      '[scripts]\nsetup = "list=(a b); echo $list[1] ${ZSH_VERSION:+zsh} > shell.log"\n',
  })
  const one = await create('one')
  expect(one.read('shell.log')).toBe('a zsh\n')
  await spinney.run(['run', 'one'])
  await spinney.run(['run', 'one', 'server'])
  expect(out.read('ran')).toBe('all\nserver\n')

  await call('setup.save', {
    projectId,
    draft: { ...(await call('setup.show', { projectId })), checks: ['true'] },
    where: 'local',
  })
  one.commit({ 'a.txt': '' })
  expect(await spinney.run(['land', 'one'])).toMatchObject({ code: 0 })
  expect(out.has('archived')).toBe(false)
  await spinney.json('remove', 'one')
  expect(out.read('archived')).toBe('one\n')
})

test('a branch’s name stays text in Worktrunk’s templates, however they are quoted', async () => {
  const hook = `printf '%s|' {{ branch }} '{{ branch }}' "x {{ branch | sanitize }}" {{ branch | hash_port }} > hook.log`
  const { create } = await start(null, { '.config/wt.toml': `pre-start = """${hook}"""\n` })
  const one = await create("a/$(touch${IFS}b)'c")
  expect(one.read('hook.log')).toBe(
    `a/$(touch\${IFS}b)'c|a/$(touch\${IFS}b)'c|x a-$(touch\${IFS}b)'c|${one.worktree.ports!.first}|`,
  )
})

test('exec, path, cd, open and cancel work from a shell', async () => {
  const { spinney, call, create, change } = await start({})
  const one = await create('one')
  expect(
    await spinney.run(
      ['exec', 'one', '--', 'sh', '-c', 'cat; echo $PWD $SPINNEY_BRANCH $MINE "$1"; exit 7', 'sh', '--json'],
      { input: 'in ', env: { MINE: 'x' } },
    ),
  ).toMatchObject({
    code: 7,
    stdout: `in ${one.path} one x --json\n`,
  })
  expect(await spinney.run(['exec', 'one', '--', 'no such program'])).toMatchObject({ code: 127 })
  const env = { ...spinney.env, PATH: `${spinney.home}/bin:${process.env.PATH}` }
  const script = 'eval "$(spinney shell-init bash)"; spinney cd one; pwd; spinney cd nope || pwd'
  expect(
    execFileSync('bash', ['-c', script], { cwd: spinney.cwd, env, encoding: 'utf8', stdio: 'pipe' }),
  ).toBe(`${one.path}\n${one.path}\n`)

  await call('settings.update', { editor: `sh -c 'touch "$0/opened.log"'` })
  await spinney.json('open', 'one')
  await expect.poll(() => one.has('opened.log')).toBe(true)

  expect((await spinney.json('cancel', 'one')).error.code).toBe('not-preparing')
  change({ setup: [`touch ${one.path}/began.log; sleep 600`] })
  const creation = spinney.json('new', 'two', '--agent', 'none', '--trust')
  await expect.poll(() => one.has('began.log')).toBe(true)
  expect(await spinney.json('cancel', 'two')).toEqual({ cancelled: true, kept: true })
  expect((await creation).error.code).toBe('cancelled')
})

test.each(['.venv', 'venv', 'env'])(
  'the environment %s is active in the very commands that make it',
  async (name) => {
    const make = `mkdir -p ${name}/bin; ln -s /bin/echo ${name}/bin/python`
    const { create } = await start({ setup: [make, 'python own > python.log'] }, { 'requirements.txt': '' })
    expect((await create('topic')).read('python.log')).toBe('own\n')
  },
)

test('a retry shows only its own steps', async () => {
  const { spinney, change } = await start({ setup: ['false'] })
  expect((await spinney.run(['new', 'topic', '--agent', 'none'])).stderr).toContain('✗ Setup')
  change({ setup: ['true'] })
  expect((await spinney.run(['retry', 'topic', '--trust'])).stderr.match(/. Setup/g)).toEqual(['✓ Setup'])
})
