// What comes back from the trash, and what a restore must not replace.
import { execFileSync } from 'node:child_process'
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statfsSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { afterAll, describe, expect, test } from 'vitest'
import { CAN_MOUNT, withMount } from '../bench/loop-mount.ts'
import { addProject, startProject } from './support/project.ts'
import { Checkout, createRepository } from './support/repository.ts'
import { temporaryFolder } from './support/sandbox.ts'
import { Spinney } from './support/spinney.ts'

const spinney = new Spinney()
afterAll(() => spinney.stop())
const { call } = spinney

const IGNORED = 'node_modules\n.env\n*.db\nout\ndata\nbuild\ncache\nvenv\ngenerated\n.next\n'
const repository = (setup: object = {}, files = {}) =>
  createRepository({
    'a.txt': 'a\n',
    '.gitignore': IGNORED,
    '.spinney/worktree.json': JSON.stringify(setup),
    ...files,
  })

async function start(setup: object = {}, files = {}) {
  const project = await addProject(spinney, repository(setup, files).write({ '.env': 'A=1\n' }))
  await project.trust()
  return project
}

async function removeAndSlim({ worktreeId }: { worktreeId: string }, host = spinney) {
  const { id } = await host.call('cleanup.remove', { worktreeId, force: true })
  await expect
    .poll(async () => (await host.call('trash.list', {})).find((entry) => entry.id === id)?.bytes)
    .toBeTypeOf('number')
  return id
}

function fill(disk: string) {
  const filler = join(disk, `filler-${readdirSync(disk).length}`)
  expect(() => writeFileSync(filler, Buffer.alloc(32_000_000))).toThrow('ENOSPC')
  expect(() =>
    Array.from({ length: 9999 }, (_, n) => writeFileSync(`${filler}-${n}`, 'x'.repeat(1024))),
  ).toThrow('ENOSPC')
  return () =>
    readdirSync(disk)
      .filter((name) => name.startsWith('filler'))
      .forEach((name) => rmSync(join(disk, name)))
}

describe('an ignored file is dropped only with proof that it can be made again', () => {
  test('a folder’s name is no proof, and its tool’s mark is', async () => {
    const { create } = await start({ disposable: ['generated'] }, { 'web/package.json': '{}' })
    const kept = [
      'out/results.csv',
      'data/target/x.csv',
      'data/vendor/x.csv',
      'build/notes.md',
      'node_modules/mine.js',
    ]
    const dropped = [
      'web/node_modules/dep.js',
      'cache/x',
      'venv/lib/x.py',
      'generated/x',
      '.next/x',
      'data/__pycache__/x',
    ]
    const topic = (await create('topic')).write({
      ...Object.fromEntries([...kept, ...dropped].map((path) => [path, path])),
      'cache/CACHEDIR.TAG': 'Signature: 8a477f597d28d172789f06886806bc55\n',
      'venv/pyvenv.cfg': '',
      'big.db': '',
    })
    truncateSync(join(topic.path, 'big.db'), 80_000_000)
    mkdirSync(join(topic.path, 'uploads/empty'), { recursive: true })
    expect(await call('contents.unsaved', topic)).toEqual([])

    await call('trash.restore', { id: await removeAndSlim(topic) })
    expect([...kept, ...dropped].filter((path) => topic.has(path))).toEqual(kept)
    expect([topic.has('uploads/empty'), topic.has('big.db'), topic.git('status', '--porcelain')]).toEqual([
      true,
      true,
      '',
    ])
  })

  test('what a filter hides from Git, and a copied folder with one edit, come back whole', async () => {
    const { repo, create } = await start(
      { include: ['data', 'build'] },
      { '.gitattributes': '*.nb filter=strip', 'x.nb': 'cell\n' },
    )
    const large = 'x'.repeat(10_000_000)
    repo
      .write({
        'data/one': '1',
        'data/two': '2',
        'data/large': large,
        'build/same': 'same',
        'build/large': large,
      })
      .git('config', 'filter.strip.clean', 'sed /result/d')
    const topic = (await create('topic')).write({ 'x.nb': 'cell\nresult\n', 'data/one': 'edited' })
    topic.git('add', 'x.nb')
    const id = await removeAndSlim(topic)
    expect(readdirSync(join(spinney.home, 'trash', id, 'checkout')).sort()).toEqual([
      '.gitattributes',
      'data',
      'x.nb',
    ])
    await call('trash.restore', { id })
    expect(['x.nb', 'data/one', 'data/two', 'build/same'].map((path) => topic.read(path))).toEqual([
      'cell\nresult\n',
      'edited',
      '2',
      'same',
    ])
  })

  test('an edit made while a setup runs is kept, in the first setup and in the restore’s', async () => {
    const signs = new Checkout(temporaryFolder())
    const waits = `touch ${signs.path}/started; until [ -e ${signs.path}/go ]; do sleep 0.05; done; rm ${signs.path}/*`
    const { create, projectId } = await start({ include: ['.env'], setup: [waits] })
    async function duringSetup(work: Promise<unknown>, files: Record<string, string>) {
      await expect.poll(() => signs.has('started')).toBe(true)
      const topic = (await call('worktrees.list', { projectId }))[1]
      const checkout = new Checkout(topic.path).write(files)
      signs.write({ go: '' })
      await work
      return Object.assign(checkout, { worktreeId: topic.id })
    }
    const topic = await duringSetup(create('topic'), { '.env': 'MINE=1\n', 'notes.db': 'notes' })
    const restore = call('trash.restore', { id: await removeAndSlim(topic) })
    await duringSetup(restore, { '.env': 'NEWER=1\n' })
    expect([topic.read('.env'), topic.read('notes.db')]).toEqual(['NEWER=1\n', 'notes'])
    const [, folder] = /rewrote \.env\. .* kept in (.*)\.$/.exec((await restore).preparation.warnings[0])!
    expect(new Checkout(folder).read('.env')).toBe('MINE=1\n')
  })
})

test('the pin, unsaved edits, conversation, comments, undo and upstream come back', async () => {
  const { repo, create, projectId } = await start()
  await call('agents.register', { name: 'quick', command: ['true'] })
  const topic = await create('topic', { agent: 'quick' })
  const { worktreeId } = topic
  await expect.poll(() => call('agents.list', { worktreeId })).toMatchObject([{ state: 'exited' }])
  const [agent] = await call('agents.list', { worktreeId })
  const draft = { key: `board:${worktreeId}:draft:a.txt`, value: 'v1\nTyped' }
  await call('views.save', draft)
  await call('worktrees.update', { worktreeId, pinned: true })
  const thread = await call('threads.create', { projectId, title: 'Export' })
  await call('threads.join', { threadId: thread.id, worktreeId })
  topic.write({ 'a.txt': 'discarded\n' })
  const discard = await call('review.discard', { worktreeId, paths: ['a.txt'] })
  repo.git('config', 'branch.topic.remote', 'origin')

  expect((await spinney.json('remove', 'topic')).error.message).toContain('Files card: a.txt')
  const id = await removeAndSlim(topic)
  repo.git('gc', '-q', '--prune=now')
  await spinney.killHost()
  expect(await call('trash.restore', { id })).toMatchObject({ id: worktreeId, pinned: true })
  expect(await call('views.all', {})).toMatchObject({ [draft.key]: draft.value })
  expect(await call('agents.list', { worktreeId })).toMatchObject([{ id: agent.id, state: 'exited' }])
  expect(await call('threads.list', { projectId })).toMatchObject([{}, { worktreeIds: [worktreeId] }])
  await call('review.undoDiscard', { worktreeId, id: discard.id })
  expect([topic.read('a.txt'), repo.git('config', 'branch.topic.remote')]).toEqual(['discarded\n', 'origin'])

  repo.git('worktree', 'remove', '--force', topic.path)
  await call('worktrees.list', { projectId })
  const [, folder] = /edits to a\.txt are kept for 30 days in (.*)\.$/.exec(
    (await call('machine.takeNews', {}))[0],
  )!
  expect(new Checkout(folder).read('a.txt')).toBe('Typed')
  await expect.poll(() => repo.git('for-each-ref', 'refs/spinney')).toBe('')
})

test('a worktree that is restored beside another has its own submodule, with its unpushed commit', async () => {
  const { repo, create } = await start()
  repo.git('submodule', '-q', 'add', createRepository().path, 'lib')
  repo.commit()
  const topic = await create('topic')
  const commit = new Checkout(join(topic.path, 'lib')).commit({ 'fix.txt': 'unpushed' })
  const id = await removeAndSlim(topic)
  await create('topic')
  const lib = new Checkout(join((await call('trash.restore', { id })).path, 'lib'))
  expect([
    lib.git('rev-parse', 'HEAD'),
    lib.git('rev-parse', '--show-toplevel'),
    lib.git('status', '-s'),
  ]).toEqual([commit, lib.path, ''])
  expect(topic.git('status', '-s')).toBe('')
})

test('a graft or a replaced commit never makes a branch look held', async () => {
  const { repo, create } = await start()
  const topic = await create('topic')
  const tip = topic.commit({ 'work.txt': 'only here' })
  const base = repo.commit({ 'other.txt': 'other' })
  repo.git('replace', '--graft', base, tip)
  repo.write({ '.git/info/grafts': `${base} ${tip}\n` })
  expect(await spinney.json('proof', 'topic')).toMatchObject({ verdict: 'not-held' })
  expect(await spinney.json('remove', 'topic')).toMatchObject({ branchDeleted: false })
})

test('an entry is dropped for good on request, with all that it held', async () => {
  const { repo, create } = await start()
  const id = await removeAndSlim((await create('topic')).write({ 'out/big': 'big' }))
  expect(await spinney.json('trash', '--drop', id)).toEqual([])
  expect([existsSync(join(spinney.home, 'trash', id)), repo.git('for-each-ref', 'refs/spinney')]).toEqual([
    false,
    '',
  ])
  expect(readdirSync(join(repo.path, '.git/spinney-trash'))).toEqual([])
  expect((await spinney.json('trash', '--drop', id)).error.code).toBe('not-in-trash')
})

test('the trash describes itself: a stale, garbled or lost database hides no entry', async () => {
  const { spinney, call, create } = await startProject(repository())
  spinney.mayHaveBadRecords = true
  const [database, backup] = ['spinney.db', 'spinney.backup.db'].map((name) => join(spinney.home, name))
  const stop = () => spinney.disconnect().then(() => spinney.run(['host', 'stop']))
  const topic = (await create('topic', { task: 'Keep this' })).write({ 'draft.txt': 'Draft' })
  await spinney.json('task', 'add', 'My task')
  await stop()
  const earlier = join(temporaryFolder(), 'earlier.db')
  copyFileSync(backup, earlier)
  const { id } = await call('cleanup.remove', { ...topic, force: true })

  await stop()
  copyFileSync(earlier, backup)
  rmSync(database)
  writeFileSync(join(spinney.home, 'host.lock'), 'garbage'.repeat(99))
  const { stdout, stderr } = await spinney.run(['task', 'list'])
  expect([stdout, stderr]).toEqual([
    expect.stringContaining('My task'),
    expect.stringContaining('was missing'),
  ])
  expect(await spinney.json('trash')).toMatchObject([{ id }])

  await stop()
  const store = new DatabaseSync(database)
  store.exec('UPDATE trash SET record = substr(record, 2)')
  store.close()
  expect(await spinney.json('trash')).toMatchObject([{ id }])

  await stop()
  for (const file of [database, backup]) rmSync(file)
  expect(await spinney.json('restore', id)).toMatchObject({ title: 'Keep this' })
  expect(topic.read('draft.txt')).toBe('Draft')
})

test('a restore keeps uncommitted edits from its setup, small copies from the main checkout, and modes', async () => {
  const { create, repo } = await start(
    { include: ['.env'], setup: ['echo made > lock.txt; echo made > new.txt'] },
    { 'lock.txt': 'lock\n', 'private/key': 'key' },
  )
  const topic = (await create('topic')).write({ 'lock.txt': 'edited', 'new.txt': 'edited' })
  const modes = { 'a.txt': 0o600, private: 0o700 }
  for (const [path, mode] of Object.entries(modes)) chmodSync(join(topic.path, path), mode)
  const id = await removeAndSlim(topic)
  repo.write({ '.env': 'A=2\n' })
  await call('trash.restore', { id })
  expect(['lock.txt', 'new.txt', '.env'].map((path) => topic.read(path))).toEqual([
    'edited',
    'edited',
    'A=1\n',
  ])
  for (const [path, mode] of Object.entries(modes))
    expect(statSync(join(topic.path, path)).mode & 0o777).toBe(mode)
})

test.each(['main', '.bare'])(
  'a bare clone that moved with its worktrees is relinked from %s',
  async (from) => {
    const parent = new Checkout(join(temporaryFolder(), 'shop'))
    mkdirSync(parent.path)
    parent.git('clone', '-q', '--bare', repository().path, '.bare')
    for (const args of [['main'], ['one', '-b', 'one'], ['two', '-b', 'two']])
      parent.git('-C', '.bare', 'worktree', 'add', '-q', `../${args[0]}`, ...args.slice(1))
    const { spinney } = await startProject(new Checkout(join(parent.path, 'main')))
    parent.write({ 'one/draft': 'Draft' })
    const { id } = await spinney.json('remove', 'one', '--force')
    const moved = new Checkout(join(dirname(parent.path), 'renamed'))
    renameSync(parent.path, moved.path)
    spinney.cwd = join(moved.path, from)
    expect(await spinney.json('relink')).toMatchObject({ path: join(moved.path, 'main') })
    await spinney.json('restore', id)
    expect([
      moved.read('one/draft'),
      moved.git('-C', 'two', 'status', '-s'),
      existsSync(parent.path),
    ]).toEqual(['Draft', '', false])
  },
)

test('a fresh clone in a moved repository’s place does not keep its worktrees and trash from it', async () => {
  const { spinney, create, repo } = await startProject(repository())
  const topic = await create('topic')
  const id = await removeAndSlim((await create('old')).write({ 'old.txt': 'Old' }), spinney)
  const moved = new Checkout(`${repo.path}-old`)
  renameSync(repo.path, moved.path)
  moved.git('clone', '-q', '.', repo.path)
  await spinney.json('list')
  spinney.cwd = moved.path
  expect((await spinney.json('list')).error.code).toBe('repository-moved')
  await spinney.json('relink')
  expect(topic.git('branch', '--show-current')).toBe('topic')
  expect(new Checkout((await spinney.json('restore', id)).path).read('old.txt')).toBe('Old')
  spinney.cwd = repo.path
  expect(await spinney.json('list')).toEqual([])
})

test('a renamed repository is recognised, and relinked with its worktrees, plans and trash', async () => {
  const { spinney, call, create, repo, trust } = await startProject(
    repository({ include: [{ path: '.env', link: true }] }),
  )
  repo.write({ '.env': 'A=1' }).git('submodule', '-q', 'add', createRepository().path, 'lib')
  repo.commit()
  await trust()
  const topic = (await create('topic', { task: 'Still here' })).write({ 'draft.txt': 'Draft' })
  const id = await removeAndSlim((await create('old')).write({ 'old.txt': 'Old' }), spinney)
  await spinney.json('task', 'add', 'My task')
  spinney.cwd = `${repo.path}-renamed`
  renameSync(repo.path, spinney.cwd)

  expect((await spinney.json('list')).error).toMatchObject({
    code: 'repository-moved',
    hint: expect.stringContaining('relink'),
  })
  expect((await spinney.run(['list'], { cwd: topic.path })).stderr).toContain('relink')
  for (let times = 0; times < 2; times++)
    expect(await spinney.json('relink')).toMatchObject({ name: 'shop-renamed' })
  expect(await call('projects.list', {})).toHaveLength(1)
  expect(await spinney.json('list')).toMatchObject([{ title: 'Still here', managed: true }])
  expect(await spinney.json('task', 'list')).toMatchObject([{ title: 'My task' }])
  expect([topic.git('status', '-s'), topic.git('-C', 'lib', 'status', '-s'), topic.read('.env')]).toEqual([
    '?? draft.txt',
    '',
    'A=1',
  ])
  expect(new Checkout((await spinney.json('restore', id)).path).read('old.txt')).toBe('Old')
})

describe.runIf(CAN_MOUNT)('on a full disk', () => {
  test('a restore changes nothing, and works once there is room', () =>
    withMount('ext4', temporaryFolder(), 32_000_000, async (disk) => {
      const { create, projectId } = await start(
        { worktreeDir: join(disk, 'worktrees') },
        { 'big.txt': 'x'.repeat(500_000) },
      )
      const topic = (await create('topic')).write({ 'my.db': 'mine' })
      const id = await removeAndSlim(topic)
      const makeRoom = fill(disk)
      await expect(call('trash.restore', { id })).rejects.toMatchObject({ code: 'disk-full' })
      expect([await call('trash.list', { projectId }), existsSync(topic.path)]).toMatchObject([
        [{ id }],
        false,
      ])
      makeRoom()
      await call('trash.restore', { id })
      expect([topic.read('my.db'), topic.git('status', '-s')]).toEqual(['mine', ''])
    }))

  test('a removal frees it, and terminals can be stopped even if no host can start', () =>
    withMount('ext4', temporaryFolder(), 32_000_000, async (disk) => {
      const host = new Spinney(process.env, disk)
      try {
        const { call, create } = await addProject(host, repository({}, { 'package.json': '{}' }))
        const topic = (await create('topic')).write({
          'node_modules/big': Buffer.alloc(8_000_000),
          'my.db': 'mine',
        })
        const { pid } = await call('terminals.open', await create('other'))
        fill(disk)
        await removeAndSlim(topic, host)
        await expect.poll(() => statfsSync(disk).bfree * statfsSync(disk).bsize).toBeGreaterThan(5_000_000)

        await host.disconnect()
        await host.run(['host', 'stop'])
        fill(disk)
        expect(await host.json('trash')).toHaveLength(1)
        await host.run(['host', 'stop'])
        rmSync(join(disk, 'reserve'), { force: true })
        const makeRoom = fill(disk)
        expect((await host.run(['host', 'stop', '--all'])).code).toBe(0)
        await expect
          .poll(() => execFileSync('ps', ['-eo', 'pid='], { encoding: 'utf8' }).split(/\s+/))
          .not.toContain(`${pid}`)
        makeRoom()
        await call('trash.restore', (await call('trash.list', {}))[0])
        expect(topic.read('my.db')).toBe('mine')
      } finally {
        await host.stop()
      }
    }))
})

test('an entry expires although its space was still to be freed when the host started', async () => {
  const { spinney, call, repo, create } = await startProject()
  const { id } = await call('cleanup.remove', await create('old'))
  await spinney.stop()
  const entry = new Checkout(join(spinney.home, 'trash', id))
  const { bytes, ...unsized } = JSON.parse(entry.read('entry.json'))
  entry.write({ 'entry.json': JSON.stringify({ ...unsized, state: 'erasing' }) })
  const store = new DatabaseSync(join(spinney.home, 'spinney.db'))
  store.prepare('UPDATE trash SET deletedAt = ?').run(Date.now() - 31 * 864e5)
  store.close()

  await call('projects.list', {})
  await expect.poll(() => repo.git('for-each-ref', 'refs/spinney/trash')).toBe('')
})
