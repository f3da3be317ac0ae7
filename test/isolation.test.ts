import { execFileSync } from 'node:child_process'
import { lstatSync, mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ensurePrograms } from '../scripts/system-packages.js'
import { addProject, startProject, startSpinney } from './support/project.ts'
import { Checkout, createRepository } from './support/repository.ts'
import { temporaryFolder } from './support/sandbox.ts'

const repository = (setup: object, files = {}) =>
  createRepository({
    '.gitignore': '.env\n.venv/\n*.log\n',
    '.spinney/worktree.json': JSON.stringify(setup),
    ...files,
  })

async function environmentIn(spinney, name: string, env = {}) {
  return JSON.parse(
    (await spinney.run(['exec', name, '--', 'node', '-p', 'JSON.stringify(process.env)'], { env })).stdout,
  )
}

/** What the setup commands got, which comes from the host's own environment. */
const SAVE_ENVIRONMENT = `node -p 'JSON.stringify(process.env)' > env.log`

test('nothing that points into the main checkout reaches a worktree, its hooks included', async () => {
  const repo = repository({
    setup: ['mkdir -p .venv/bin; touch .venv/pyvenv.cfg'],
    migrate: [SAVE_ENVIRONMENT],
  }).write({ '.venv/pyvenv.cfg': '' })
  repo.write(
    { '.git/hooks/post-checkout': `#!/bin/sh\n${SAVE_ENVIRONMENT.replace('env.log', 'hook.log')}` },
    0o755,
  )
  const link = join(temporaryFolder(), 'link')
  symlinkSync(repo.path, link)
  const other = createRepository()
  const spinney = startSpinney({
    ...process.env,
    VIRTUAL_ENV: `${repo.path}/.venv`,
    VIRTUAL_ENV_PROMPT: 'shop',
    PATH: `${repo.path}/.venv/bin:${link}/bin:${other.path}/bin:${process.env.PATH}`,
    PYTHONPATH: `${repo.path}/src:/opt/lib`,
    NODE_OPTIONS: `--title=${repo.path}/x`,
    BUNDLE_GEMFILE: `${link}/Gemfile`,
    NEIGHBOUR: `${repo.path}-docs`,
  })
  await addProject(spinney, other)
  const { create, trust } = await addProject(spinney, repo)
  await trust()
  const one = await create('one')

  for (const env of [
    JSON.parse(one.read('env.log')),
    JSON.parse(one.read('hook.log')),
    await environmentIn(spinney, 'one'),
  ]) {
    const { SPINNEY_ROOT_PATH, NEIGHBOUR, GIT_DIR, ...rest } = env
    for (const foreign of [repo.path, link, other.path]) expect(JSON.stringify(rest)).not.toContain(foreign)
    expect([NEIGHBOUR, rest.PYTHONPATH, rest.VIRTUAL_ENV_PROMPT]).toEqual([
      `${repo.path}-docs`,
      '/opt/lib',
      undefined,
    ])
  }
  expect(JSON.parse(one.read('env.log'))).toMatchObject({
    VIRTUAL_ENV: `${one.path}/.venv`,
    PATH: expect.stringContaining(`${one.path}/.venv/bin`),
  })
  const fromWorktree = { VIRTUAL_ENV: `${one.path}/.venv`, DATABASE: `shop_${one.worktreeId}` }
  const inMain = await environmentIn(spinney, 'main', fromWorktree)
  expect([inMain.VIRTUAL_ENV, inMain.DATABASE, inMain.PYTHONPATH]).toEqual([
    `${repo.path}/.venv`,
    undefined,
    `${repo.path}/src:/opt/lib`,
  ])
})

test('an environment elsewhere that imports the main checkout’s code is left behind, and a plain one is not', async () => {
  const { spinney, repo, create } = await startProject()
  await create('one')
  const venvOf = (source: string) =>
    new Checkout(temporaryFolder()).write({ 'lib/python3.12/site-packages/shop.pth': `${source}\n` }).path
  const activated = (venv: string) => ({ VIRTUAL_ENV: venv, PATH: `${venv}/bin:${process.env.PATH}` })
  const [editable, plain] = [venvOf(`${repo.path}/src`), venvOf('/opt/tools')]
  expect(JSON.stringify(await environmentIn(spinney, 'one', activated(editable)))).not.toContain(editable)
  expect(await environmentIn(spinney, 'one', activated(plain))).toMatchObject({ VIRTUAL_ENV: plain })
})

test('direnv loads a worktree’s own file if it equals the trusted one, and nothing that it loaded elsewhere', async () => {
  ensurePrograms({ direnv: 'direnv' })
  const repo = repository({ setup: [SAVE_ENVIRONMENT] }, { '.envrc': 'export HERE=$PWD FROM_ENVRC=first\n' })
  const direnv = (...args: string[]) =>
    execFileSync('direnv', args, { cwd: repo.path, encoding: 'utf8', stdio: 'pipe' })
  repo.git('switch', '-qc', 'changed')
  repo.commit({ '.envrc': 'export HERE=changed\n' })
  repo.git('switch', '-q', 'main')
  direnv('allow')
  const { create, trust } = await addProject(
    startSpinney({ ...process.env, ...JSON.parse(direnv('export', 'json')) }),
    repo,
  )
  await trust()

  const [same, changed] = [await create('same'), await create('changed')]
  expect(JSON.parse(same.read('env.log'))).toMatchObject({ HERE: same.path, FROM_ENVRC: 'first' })
  expect(changed.read('env.log')).not.toMatch(/"(HERE|FROM_ENVRC)"/)
  expect(changed.worktree.preparation.warnings).toEqual([expect.stringContaining('direnv allow')])
})

const WEB = { name: 'web', steps: ['true'], usualPort: 4310 }
const PORT = { PORT: '${SPINNEY_RUN_WEB_PORT}' }

test('dotenv values are the worktree’s own, follow the setup, and never undo an edit', async () => {
  const setup = {
    run: [WEB],
    dotenv: {
      '.env': {
        ...PORT,
        URL: 'http://${SPINNEY_HOST}:${SPINNEY_RUN_WEB_PORT}/',
        BRANCH: '${SPINNEY_BRANCH}',
      },
    },
  }
  const dotenv = Buffer.from(
    '# caf\xe9\r\nexport PORT = 4310 # web\r\nsource other\r\nURL="http://localhost:4310/"',
    'latin1',
  )
  const { spinney, repo, create, trust } = await addProject(
    startSpinney({ ...process.env, PORT: '4310' }),
    repository(setup).write({ '.env': dotenv }),
  )
  await trust()
  const one = await create('a$(b)')
  const { first } = one.worktree.ports!
  const bytes = () => execFileSync('cat', ['.env'], { cwd: one.path }).toString('latin1')
  expect(bytes()).toBe(`${dotenv.toString('latin1').replaceAll('4310', `${first}`)}\r\nBRANCH='a$(b)'\r\n`)
  expect((await environmentIn(spinney, 'a$(b)')).PORT).toBeUndefined()
  expect(await environmentIn(spinney, 'main')).toMatchObject({ PORT: '4310', SPINNEY_RUN_WEB_PORT: '4310' })

  one.write({ '.env': `PORT=${first}\nURL=http://mine\n` })
  repo.write({
    '.spinney/worktree.json': JSON.stringify({ ...setup, run: [{ name: 'api', steps: ['true'] }, WEB] }),
  })
  const { stderr } = await spinney.run(['setup', 'rerun', 'a$(b)', '--trust'])
  expect(one.read('.env')).toBe(`PORT=${first + 1}\nURL=http://mine\nBRANCH='a$(b)'\n`)
  expect(stderr).toContain('URL in .env was changed in this worktree')
})

test('nothing is written into a tracked file or through a link', async () => {
  const outside = new Checkout(temporaryFolder()).write({ '.env': 'PORT=4310\n' })
  const dotenv = {
    '.env': PORT,
    'tracked.env': { API: '${SPINNEY_RUN_WEB_PORT}' },
    'linked/.env': { OTHER: '1' },
  }
  const repo = repository(
    { run: [WEB], include: [{ path: '.env', link: true }], dotenv },
    { 'tracked.env': 'API=4310\n' },
  )
  symlinkSync(outside.path, join(repo.path, 'linked'))
  repo.commit({ '.env': 'PORT=4310\n' })
  const { spinney, create, trust } = await startProject(repo)
  await trust()
  const one = await create('one')
  const port = String(one.worktree.ports!.first)

  expect([one.read('.env'), lstatSync(join(one.path, '.env')).isFile()]).toEqual([`PORT=${port}\n`, true])
  expect([repo.read('.env'), outside.read('.env'), one.git('status', '--porcelain')]).toEqual([
    'PORT=4310\n',
    'PORT=4310\n',
    '',
  ])
  expect(await environmentIn(spinney, 'one')).toMatchObject({ API: port, OTHER: '1' })
  expect(one.worktree.preparation.warnings.join()).toContain('tracked.env is not an ignored file')
})

test('a file that a setup command copies over is rewritten again', async () => {
  const repo = repository({
    run: [WEB],
    dotenv: { '.env': PORT },
    setup: ['cp "$SPINNEY_ROOT_PATH/.env" .env'],
  }).write({ '.env': 'PORT=4310\n' })
  const { spinney, create, trust } = await startProject(repo)
  await trust()
  const one = await create('one')
  const own = `PORT=${one.worktree.ports!.first}\n`
  expect(one.read('.env')).toBe(own)

  one.write({ '.env': `${own}MINE=1\n` })
  const { stderr } = await spinney.run(['setup', 'rerun', 'one'])
  const [, kept] = /The setup rewrote \.env\. What was there before is kept in (.*)\./.exec(stderr)!
  expect([one.read('.env'), new Checkout(kept).read('.env')]).toEqual([own, `${own}MINE=1\n`])
})

test('the main checkout keeps its own value where the setup makes one from the worktree’s id', async () => {
  const env = { DATABASE_URL: 'postgres:///shop_${SPINNEY_WORKTREE_ID}', LABEL: '${SPINNEY_WORKTREE_ID}' }
  const { spinney, create, trust } = await startProject(
    repository({ env }).write({ '.env': 'DATABASE_URL=postgres:///shop\n' }),
  )
  await trust()
  const one = await create('one')
  expect(await spinney.json('env', 'one')).toMatchObject({
    DATABASE_URL: `postgres:///shop_${one.worktreeId}`,
  })
  const inMain = await spinney.json('env', 'main')
  expect([inMain.DATABASE_URL, inMain.LABEL]).toEqual([undefined, inMain.SPINNEY_WORKTREE_ID])
})

test('an unlocked git-crypt repository gets worktrees, which land and come back from the trash', async () => {
  ensurePrograms({ 'git-crypt': 'git-crypt' })
  const repo = repository({ checks: ['grep -q plain keys.txt'] })
  repo.git('crypt', 'init')
  repo.commit({ '.gitattributes': 'keys.txt filter=git-crypt diff=git-crypt\n', 'keys.txt': 'plain\n' })
  const { spinney, create, trust } = await startProject(repo)
  await trust()
  const one = await create('one')
  one.commit({ 'keys.txt': 'plain too\n' })
  await spinney.json('restore', (await spinney.json('remove', 'one')).id)
  expect([one.read('keys.txt'), one.git('status', '--porcelain')]).toEqual(['plain too\n', ''])
  expect(await spinney.run(['land', 'one'])).toMatchObject({ code: 0 })
  expect([repo.read('keys.txt'), repo.git('cat-file', 'blob', 'HEAD:keys.txt').includes('plain')]).toEqual([
    'plain too\n',
    false,
  ])
})

test('a linked node_modules is warned of, and an agent starts in the setup’s folder', async () => {
  const repo = repository(
    { include: [{ path: 'node_modules', link: true }], cwd: 'web' },
    { '.gitignore': 'node_modules\n', 'web/a': '' },
  )
  mkdirSync(join(repo.path, 'node_modules'))
  const { spinney } = await startProject(repo)
  await spinney.json('agent', 'add', 'where', '--', 'sh', '-c', 'touch here', '{task}')
  const { stdout, stderr } = await spinney.run(['new', 'one', '--agent', 'where', '--task', 'Go'])
  expect(stderr).toMatch(/warning: node_modules is linked/)
  await expect.poll(() => new Checkout(stdout.trim()).has('web/here')).toBe(true)
})
