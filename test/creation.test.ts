import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { addProject, startProject, startSpinney } from './support/project.ts'
import { Checkout, createRepository } from './support/repository.ts'
import { temporaryFolder } from './support/sandbox.ts'
import { Spinney } from './support/spinney.ts'

const shared = new Spinney()
afterAll(() => shared.stop())

const setup = (content: object) => ({ '.spinney/worktree.json': JSON.stringify(content) })
const RECORD = [
  'node',
  '-e',
  'fs.writeFileSync("seen.json", JSON.stringify({ args: process.argv.slice(2), ready: fs.existsSync("ready") }))',
  'x',
  '{task}',
]
const untilFile = (path: string) => `until [ -e '${path}' ]; do sleep 0.05; done`

describe('creating', () => {
  test('runs every step before the agent, which gets the task as one argument', async () => {
    const files = {
      '.gitignore': '.env\nready\n',
      ...setup({ include: ['.env'], setup: ['test -f .env', 'echo "$SPINNEY_BRANCH" > ready'] }),
    }
    const { spinney, repo } = await addProject(
      shared,
      createRepository(files, { name: `my "shop" 修正 $(x)` }),
    )
    repo.write({ '.env': 'KEY=1' })
    await spinney.run(['agent', 'add', 'recorder', '--', ...RECORD])
    const task = `Fix "l'été" $(touch pwned); 修正\nsecond line`

    expect((await spinney.json('new', '--task', task, '--agent', 'recorder')).error.code).toBe(
      'setup-not-trusted',
    )
    expect(repo.git('branch', '--format=%(refname:short)')).toBe('main')

    const made = await spinney.json('new', '--task', task, '--agent', 'recorder', '--trust')
    expect(made).toMatchObject({
      branch: 'fix-lete-touch-pwned-修正',
      base: 'main',
      managed: true,
      ports: { count: 100 },
      agents: [{ name: 'recorder' }],
    })
    const checkout = new Checkout(made.path)
    await expect
      .poll(() => checkout.has('seen.json') && checkout.read('seen.json'))
      .toBe(JSON.stringify({ args: [task], ready: true }))
    expect(checkout.read('ready')).toBe(`${made.branch}\n`)
    expect(checkout.has('pwned')).toBe(false)

    repo.write(setup({ setup: ['echo changed'] }))
    expect((await spinney.json('new', 'second', '--agent', 'none')).error.code).toBe('setup-not-trusted')
  })

  test('twenty at once get their own branches, folders and ports', async () => {
    const repo = createRepository()
    repo.addRemote()
    const { spinney } = await addProject(shared, repo)
    const made = await Promise.all(
      Array.from({ length: 20 }, () => spinney.json('new', '--task', 'Same task', '--agent', 'none')),
    )
    for (const key of [(w) => w.branch, (w) => w.path, (w) => w.ports.first])
      expect(new Set(made.map(key)).size).toBe(20)
    for (const { path } of made) expect(new Checkout(path).git('status', '--porcelain')).toBe('')
    expect(await spinney.json('list')).toHaveLength(20)
  })

  test('starts from whichever base is ahead, tracks nothing, and finds remote branches', async () => {
    const repo = createRepository(undefined, { branch: 'trunk' })
    const other = repo.addRemote()
    const pushed = other.commit({ 'remote.txt': '1' })
    other.git('push', '-q', 'origin', 'trunk')
    const theirs = other.commit({ 'theirs.txt': '1' })
    other.git('push', '-q', 'origin', 'HEAD:refs/heads/theirs')
    const { create } = await addProject(shared, repo)

    const first = await create('first')
    expect([first.worktree.base, first.git('rev-parse', 'HEAD')]).toEqual(['trunk', pushed])
    expect(repo.git('for-each-ref', '--format=%(upstream)', 'refs/heads/first')).toBe('')
    expect((await create('theirs')).git('rev-parse', 'HEAD')).toBe(theirs)

    const local = repo.commit({ 'local.txt': '1' })
    const diverged = await create('diverged')
    expect(diverged.git('rev-parse', 'HEAD')).toBe(local)
    expect(diverged.worktree.preparation.warnings.join()).toContain('diverged')
  })

  test('an unreachable remote and a failing hook are only warnings', async () => {
    const repo = createRepository()
    repo.git('remote', 'add', 'origin', join(temporaryFolder(), 'gone.git'))
    repo.write({ '.git/hooks/post-checkout': '#!/bin/sh\necho hook says no >&2\nexit 3\n' }, 0o755)
    const { worktree } = await (await addProject(shared, repo)).create('offline')
    expect(worktree.preparation.state).toBe('ready')
    expect(worktree.preparation.warnings).toEqual([
      expect.stringContaining('Could not reach origin'),
      expect.stringContaining('hook says no'),
    ])
  })

  test('the user’s own SSH command is used, and an inherited GIT_DIR is not', async () => {
    const folder = new Checkout(temporaryFolder()).write(
      { ssh: '#!/bin/sh\ntouch "$(dirname "$0")/used"\nexit 1\n' },
      0o755,
    )
    const repo = createRepository()
    repo.git('remote', 'add', 'origin', 'git@example.invalid:shop.git')
    const spinney = startSpinney({
      ...process.env,
      GIT_SSH_COMMAND: join(folder.path, 'ssh'),
      GIT_DIR: folder.path,
      EDITOR: 'vi',
      PAGER: 'less',
    })
    await (await addProject(spinney, repo)).create('over-ssh')
    expect(folder.has('used')).toBe(true)
  })

  test('works in a bare clone, and fills submodules', async () => {
    const source = createRepository()
    source.git('submodule', '-q', 'add', createRepository({ 'lib.txt': 'lib' }).path, 'lib')
    source.commit()
    const bare = new Checkout(join(temporaryFolder(), 'shop.git'))
    source.git('clone', '-q', '--bare', '.', bare.path)
    expect((await (await addProject(shared, bare)).create('from-bare')).read('lib/lib.txt')).toBe('lib')
  })

  test('takes uncommitted changes along and leaves the originals', async () => {
    const { repo, create } = await addProject(shared, createRepository({ 'a.txt': 'a', 'b.txt': 'b' }))
    repo.write({ 'a.txt': 'edited', 'new file.txt': 'new' })
    rmSync(join(repo.path, 'b.txt'))
    const before = repo.git('status', '--porcelain')
    const carried = await create('carried', { carryChanges: true })
    expect(carried.git('status', '--porcelain')).toBe(before)
    expect(carried.read('a.txt')).toBe('edited')
    expect(repo.git('status', '--porcelain')).toBe(before)
  })

  test('names that mean something to a shell stay text, and similar ones get their own folders', async () => {
    const { create } = await addProject(shared)
    const made = [await create('a$(b);c'), await create('a/b'), await create('a-b')]
    expect(made.map((checkout) => checkout.git('branch', '--show-current'))).toEqual([
      'a$(b);c',
      'a/b',
      'a-b',
    ])
    expect(new Set(made.map(({ path }) => path)).size).toBe(3)
  })
})

describe('bad input', () => {
  test('is refused with its cause, and leaves nothing', async () => {
    const { spinney, repo, create } = await addProject(shared)
    const folder = dirname((await create('rel/1')).path)
    mkdirSync(join(folder, 'blocked'))
    writeFileSync(join(folder, 'blocked', 'mine.txt'), 'mine')
    expect((await create('blocked')).path).toBe(join(folder, 'blocked-2'))
    const state = () => [repo.git('for-each-ref'), repo.git('worktree', 'list'), readdirSync(folder)]
    const before = state()

    const cases = {
      'invalid-branch-name': [['a b'], ['--', '-f'], ['a..b'], ['x'.repeat(300)]],
      'branch-taken': [['main'], ['rel/1'], ['rel']],
      'base-not-found': [['x', '--base', 'nowhere']],
      'agent-not-found': [['x', '--agent', 'nobody']],
      'agent-not-installed': [['x', '--agent', 'codex']],
      'invalid-input': [['x', '--task', 'x'.repeat(100_001)]],
    }
    for (const [code, attempts] of Object.entries(cases)) {
      for (const args of attempts) {
        const result = await spinney.run(['--json', 'new', ...args])
        expect([result.code, JSON.parse(result.stdout).error]).toEqual([
          1,
          { code, message: expect.any(String), hint: expect.any(String) },
        ])
      }
    }
    repo.write({ '.spinney/worktree.json': '{\n  "setup": [\n  oops\n}' })
    expect((await spinney.json('new', 'x')).error).toMatchObject({
      code: 'setup-invalid',
      message: expect.stringMatching(/worktree\.json.*3/),
    })
    expect(state()).toEqual(before)
    expect((await spinney.run(['new', '--no-such-flag'])).code).toBe(2)
  })

  test('a plain folder, an empty repository and an old Git', async () => {
    const empty = new Checkout(temporaryFolder())
    expect((await shared.json('-C', empty.path, 'list')).error.code).toBe('not-a-repository')
    empty.git('init', '-q')
    expect((await shared.json('-C', empty.path, 'new', 'x')).error.code).toBe('no-commits')

    const old = new Checkout(temporaryFolder())
    old.write(
      {
        git: `#!/bin/sh\ncase "$*" in *--version) echo git version 2.30.1;; *) PATH='${process.env.PATH}' exec git "$@";; esac\n`,
      },
      0o755,
    )
    const spinney = startSpinney({ ...process.env, PATH: `${old.path}:${process.env.PATH}` })
    expect((await spinney.json('-C', createRepository().path, 'list')).error).toMatchObject({
      code: 'git-too-old',
      message: expect.stringContaining('2.30.1'),
    })
  })

  test('a checkout that fails takes its branch and folder back', async () => {
    const repo = createRepository({ '.gitattributes': '*.bin filter=broken\n', 'a.bin': 'x' })
    repo.git('config', 'filter.broken.smudge', 'false')
    repo.git('config', 'filter.broken.required', 'true')
    const { spinney } = await addProject(shared, repo)
    expect((await spinney.json('new', 'doomed', '--agent', 'none')).error.code).toBe('git-failed')
    expect(repo.git('branch', '--list', 'doomed')).toBe('')
    expect(await spinney.json('list')).toEqual([])
  })
})

describe('a preparation that does not finish', () => {
  test('a failed setup keeps the worktree, starts no agent, and can be retried', async () => {
    const { spinney } = await addProject(
      shared,
      createRepository(setup({ setup: ['test -f ok || { echo no ok file; exit 7; }', 'touch ready'] })),
    )
    await spinney.run(['agent', 'add', 'recorder', '--', ...RECORD])
    const { error } = await spinney.json('new', 'flaky', '--agent', 'recorder', '--trust')
    expect(error).toMatchObject({
      code: 'setup-failed',
      message: expect.stringMatching(/code 7[^]*no ok file/),
    })
    const [kept] = await spinney.json('list')
    expect(kept).toMatchObject({ state: 'failed', agents: [] })
    writeFileSync(join(kept.path, 'ok'), '')
    expect(await spinney.json('retry', 'flaky')).toMatchObject({
      state: 'ready',
      agents: [{ name: 'recorder' }],
    })
  })

  function slowCheckout() {
    const gate = new Checkout(temporaryFolder())
    const repo = createRepository()
    repo.write(
      {
        '.git/hooks/post-checkout': `#!/bin/sh\ntouch '${gate.path}/entered'\nwhile [ -e '${gate.path}/entered' ]; do sleep 0.05; done\n`,
      },
      0o755,
    )
    return { repo, gate }
  }

  test.each(['a cancel', 'a SIGKILL of the host'])('%s during the checkout leaves nothing', async (how) => {
    const { repo, gate } = slowCheckout()
    const { spinney, call, projectId, create } = await startProject(repo)
    const outcome = create('half').catch((error) => error.code)
    await expect.poll(() => gate.has('entered')).toBe(true)
    const [, half] = await call('worktrees.list', { projectId })
    await (how === 'a cancel' ? call('creation.cancel', { worktreeId: half.id }) : spinney.killHost())
    rmSync(join(gate.path, 'entered'))
    expect(await outcome).toBe(how === 'a cancel' ? 'cancelled' : 'host-lost')
    await expect.poll(() => call('worktrees.list', { projectId })).toHaveLength(1)
    expect([existsSync(half.path), repo.git('branch', '--list', 'half')]).toEqual([false, ''])
  })

  test('a setup outlives a SIGKILL of the host, and the next host starts the agent', async () => {
    const go = join(temporaryFolder(), 'go')
    const { spinney, call, projectId, trust, create } = await startProject(
      createRepository(setup({ setup: [untilFile(go), 'echo once >> ready'] })),
    )
    await trust()
    await call('agents.register', { name: 'recorder', command: RECORD })
    create('survivor', { agent: 'recorder', task: 'Go on' }).catch(() => {})
    const current = async () => (await call('worktrees.list', { projectId }))[1]
    await expect.poll(async () => (await current())?.preparation.terminalId).toBeTruthy()
    await spinney.killHost()
    writeFileSync(go, '')
    await expect.poll(async () => (await current()).preparation.state).toBe('ready')
    const checkout = new Checkout((await current()).path)
    await expect.poll(() => checkout.has('seen.json')).toBe(true)
    expect(checkout.read('ready')).toBe('once\n')
  })
})
