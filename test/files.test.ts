import {
  chmodSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, onTestFinished, test } from 'vitest'
import { CAN_MOUNT, withMount } from '../bench/loop-mount.ts'
import { addProject, startSpinney } from './support/project.ts'
import { Checkout, createRepository } from './support/repository.ts'
import { temporaryFolder } from './support/sandbox.ts'
import { Spinney } from './support/spinney.ts'

const shared = new Spinney()
afterAll(() => shared.stop())
const { call } = shared

/** The main checkout of a new project. */
async function open(repo: Checkout, spinney = shared) {
  const project = await addProject(spinney, repo)
  const [{ id: worktreeId }] = await spinney.call('worktrees.list', { projectId: project.projectId })
  return {
    ...project,
    worktreeId,
    at: (path: string) => ({ worktreeId, path }),
    full: (path: string) => join(repo.path, path),
  }
}

const codeOf = (work: Promise<unknown>) =>
  work.then(
    () => 'done',
    ({ code }) => code,
  )

describe('saving', () => {
  test('keeps a BOM and a private mode, and leaves a hard link’s other name alone', async () => {
    const { repo, at, full } = await open(createRepository({ 'a.txt': '\uFEFFa\r\n' }))
    chmodSync(full('a.txt'), 0o600)
    linkSync(full('a.txt'), full('store.txt'))
    const { content, version } = await call('files.read', at('a.txt'))
    expect(content).toEqual({ kind: 'text', text: '\uFEFFa\r\n' })
    const saved = await call('files.write', { ...at('a.txt'), text: '\uFEFFb\r\n', version })
    expect(await call('files.read', at('a.txt'))).toMatchObject(saved)
    expect(lstatSync(full('a.txt')).mode & 0o777).toBe(0o600)
    expect([repo.read('a.txt'), repo.read('store.txt')]).toEqual(['\uFEFFb\r\n', '\uFEFFa\r\n'])
  })

  test('goes through a link to the same file of the main checkout, and through no other', async () => {
    const { repo, create, full } = await open(createRepository({ '.gitignore': '.env*\n' }))
    const topic = await create('topic')
    const { worktreeId } = topic
    const elsewhere = new Checkout(temporaryFolder()).write({ secret: 'S=1\n' })
    repo.write({ '.env': 'A=1\n' })
    symlinkSync(join(elsewhere.path, 'secret'), full('.env.far'))
    const links = {
      '.env': full('.env'),
      '.env.other': full('.env'),
      '.env.far': full('.env.far'),
      '.env.out': join(elsewhere.path, 'secret'),
    }
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(topic.path, name))

    const { version, linkedToMain } = await call('files.read', { worktreeId, path: '.env' })
    await call('files.write', { worktreeId, path: '.env', text: 'A=2\n', version })
    expect([linkedToMain, repo.read('.env')]).toEqual([true, 'A=2\n'])
    for (const path of ['.env.other', '.env.far', '.env.out', '.git']) {
      expect(await codeOf(call('files.read', { worktreeId, path }))).toBe('outside-checkout')
      expect(await codeOf(call('files.write', { worktreeId, path, text: '', version: null }))).toBe(
        'outside-checkout',
      )
    }

    const { id } = await call('files.delete', { worktreeId, path: '.env' })
    expect([topic.has('.env'), repo.read('.env')]).toEqual([false, 'A=2\n'])
    await call('files.restore', { worktreeId, id, path: '.env' })
    expect(readlinkSync(join(topic.path, '.env'))).toBe(full('.env'))
  })
})

test('creating and renaming replace nothing, and stay in the checkout', async () => {
  const { repo, at, full } = await open(createRepository({ 'a.txt': 'a', 'src/b.txt': 'b' }))
  const outside = temporaryFolder()
  symlinkSync(outside, full('out'))
  symlinkSync('nowhere', full('dangling'))
  linkSync(full('a.txt'), full('twin.txt'))
  const refusals = {
    'src/b.txt': 'file-exists',
    'twin.txt': 'file-exists',
    src: 'file-exists',
    dangling: 'file-exists',
    'src/b.txt/c': 'bad-path',
    'src/': 'bad-path',
    '': 'bad-path',
    ['n'.repeat(300)]: 'bad-path',
    '../x': 'outside-checkout',
    'out/x': 'outside-checkout',
    '.git/hooks/x': 'outside-checkout',
    'src/.GIT': 'outside-checkout',
  }
  for (const [path, code] of Object.entries(refusals)) {
    const outcomes = [
      await codeOf(call('files.create', at(path))),
      await codeOf(call('files.createFolder', at(path))),
      await codeOf(call('files.rename', { ...at('a.txt'), to: path })),
    ]
    expect(outcomes, path).toEqual([code, code, code])
  }
  expect(await codeOf(call('files.rename', { ...at('src'), to: 'src/in/side' }))).toBe('bad-path')
  for (const path of ['', '.', '.git', 'src/..', 'missing'])
    expect(await codeOf(call('files.delete', at(path))), path).not.toBe('done')
  expect(readdirSync(outside)).toEqual([])
  expect(repo.git('status', '--porcelain')).toBe('?? dangling\n?? out\n?? twin.txt')

  await call('files.create', { ...at('new/-rf $(x).txt'), text: 'new' })
  await call('files.createFolder', at('empty/inner'))
  await call('files.rename', { ...at('a.txt'), to: 'A.txt' })
  await call('files.rename', { ...at('src'), to: 'deep/lib' })
  expect(['new/-rf $(x).txt', 'A.txt', 'deep/lib/b.txt'].map((path) => repo.read(path))).toEqual([
    'new',
    'a',
    'b',
  ])
  expect(repo.has('empty/inner')).toBe(true)
})

describe('deleting', () => {
  test('refuses a folder that holds a worktree', async () => {
    const { repo, at } = await open(createRepository())
    repo.git('worktree', 'add', '-q', 'trees/one')
    expect(await codeOf(call('files.delete', at('trees')))).toBe('holds-worktree')
    expect(await codeOf(call('files.rename', { ...at('trees/one'), to: 'two' }))).toBe('holds-worktree')
  })

  test('is taken back without replacing anything, until it expires', async () => {
    const spinney = startSpinney()
    const { repo, at, worktreeId } = await open(createRepository({ 'a.txt': 'a', 'b.txt': 'b' }), spinney)
    const first = await spinney.call('files.delete', at('a.txt'))
    const second = await spinney.call('files.delete', at('b.txt'))
    repo.write({ 'a.txt': 'newer' })
    expect(await codeOf(spinney.call('files.restore', { ...at('a.txt'), id: first.id }))).toBe('file-exists')
    expect(await spinney.call('files.deleted', { worktreeId })).toEqual([second, first])

    await spinney.stop()
    const kept = new Checkout(join(spinney.home, 'deleted-files'))
    for (const [{ id }, days] of [[first, 29] as const, [second, 31] as const]) {
      const about = { ...JSON.parse(kept.read(`${id}/about.json`)), deletedAt: Date.now() - days * 864e5 }
      kept.write({ [`${id}/about.json`]: JSON.stringify(about) })
    }
    kept.write({ 'damaged/about.json': '{', 'damaged/content': 'kept' })
    await spinney.call('files.restore', { ...at('old/a.txt'), id: first.id })
    expect([repo.read('a.txt'), repo.read('old/a.txt')]).toEqual(['newer', 'a'])
    await expect.poll(() => readdirSync(kept.path)).toEqual(['damaged'])
  })

  test.runIf(CAN_MOUNT)('crosses file systems, and a full disk loses nothing', () =>
    withMount('ext4', temporaryFolder(), 32_000_000, async (disk) => {
      const spinney = new Spinney(process.env, join(disk, 'home'))
      spinney.cwd = disk
      new Checkout(disk).write({ 'home/.keep': '' })
      try {
        const { repo, at, full, worktreeId } = await open(createRepository(), spinney)
        repo.write({ 'tools/run.sh': 'run' }, 0o750).write({ 'big/a': 'a', 'big/z': Buffer.alloc(40e6) })
        symlinkSync('../README.md', full('tools/link'))

        expect(await codeOf(spinney.call('files.delete', at('big')))).toBe('disk-full')
        expect([repo.read('big/a'), lstatSync(full('big/z')).size]).toEqual(['a', 40e6])
        expect(readdirSync(join(spinney.home, 'deleted-files'))).toEqual([])

        const { id } = await spinney.call('files.delete', at('tools'))
        expect(repo.has('tools')).toBe(false)
        await spinney.call('files.restore', { ...at('tools'), id })
        expect(lstatSync(full('tools/run.sh')).mode & 0o777).toBe(0o750)
        expect(readlinkSync(full('tools/link'))).toBe('../README.md')
        expect(await spinney.call('files.deleted', { worktreeId })).toEqual([])

        const topic = await spinney.call('creation.create', {
          projectId: (await spinney.call('projects.list', {}))[0].id,
          branch: 'on-the-small-disk',
          agent: 'none',
        })
        const file = { worktreeId: topic.id, path: 'README.md' }
        const { version } = await spinney.call('files.read', file)
        const text = 'x'.repeat(5e6)
        expect(() => writeFileSync(join(disk, 'filler'), Buffer.alloc(32e6))).toThrow('ENOSPC')
        expect(await codeOf(spinney.call('files.write', { ...file, text, version }))).toBe('disk-full')
        expect(await codeOf(spinney.call('files.create', { ...file, path: 'new', text }))).toBe('disk-full')
        rmSync(join(disk, 'filler'))
        expect(readdirSync(topic.path).sort()).toEqual(['.git', 'README.md'])
        expect(readFileSync(join(topic.path, 'README.md'), 'utf8')).toBe('# Shop\n')
      } finally {
        await spinney.stop()
      }
    }),
  )
})

test('a file is traced through renames, and a deleted one is not taken for another', async () => {
  const lines = (word: string) => Array.from({ length: 20 }, (_, index) => `${word} ${index}\n`).join('')
  const { repo, at, full } = await open(
    createRepository({ '.gitignore': 'dist*\n', 'a.txt': lines('a'), 'b.txt': lines('b'), 'c.txt': 'c' }),
  )
  repo.write({ 'dist/js/out.js': 'out', 'untracked.txt': 'u', 'far/away/.keep': '' })
  async function after(path: string, change: () => unknown) {
    const { identity } = await call('files.read', at(path))
    change()
    return call('files.trace', { ...at(path), identity })
  }
  const move = (from: string, to: string) => renameSync(full(from), full(to))

  expect(await after('a.txt', () => {})).toBe('a.txt')
  expect(await after('a.txt', () => repo.git('mv', 'a.txt', 'far/away/x.txt'))).toBe('far/away/x.txt')
  expect(await after('untracked.txt', () => move('untracked.txt', 'far/away/u'))).toBe('far/away/u')
  expect(await after('dist/js/out.js', () => move('dist', 'dist-old'))).toBe('dist-old/js/out.js')
  const rewriteAndCommit = () => {
    rmSync(full('b.txt'))
    repo.commit({ 'far/b2.txt': `${lines('b')}more\n` })
  }
  expect(await after('b.txt', rewriteAndCommit)).toBe('far/b2.txt')
  const replaceByStranger = () => {
    rmSync(full('c.txt'))
    repo.write({ 'stranger.txt': 'unrelated' })
  }
  expect(await after('c.txt', replaceByStranger)).toBeNull()
})

test('an ignored file is still watched after its folder is made anew', async () => {
  const { repo, worktreeId, full } = await open(createRepository({ '.gitignore': 'dist\n' }))
  repo.write({ 'dist/js/out.js': 'first' })
  const controller = new AbortController()
  onTestFinished(() => controller.abort())
  const { signal } = controller
  const seen: unknown[] = []
  const look = () => (repo.has('dist/js/out.js') ? repo.read('dist/js/out.js') : 'gone')
  void call(
    'host.events',
    {},
    {
      signal,
      onItem: (event) => event.type === 'changed' && event.topic === 'files' && seen.push(look()),
    },
  ).catch(() => {})
  void call('files.watch', { worktreeId, paths: ['dist/js/out.js', '../out'] }, { signal }).catch(() => {})

  await expect.poll(() => seen.at(-1)).toBe('first')
  rmSync(full('dist'), { recursive: true })
  await expect.poll(() => seen.at(-1)).toBe('gone')
  for (const text of ['second', 'third']) {
    repo.write({ 'dist/js/out.js': text })
    await expect.poll(() => seen.at(-1)).toBe(text)
  }
})

test('a search takes its text literally, covers all that is not ignored, and is bounded', async () => {
  const { repo, worktreeId } = await open(
    createRepository({ 'a.txt': 'one\n  --Needle.*\n', 'kept.log': '--needle.*', binary: '\0--needle.*' }),
  )
  repo.git('config', 'submodule.recurse', 'true')
  repo.git('config', 'grep.patternType', 'perl')
  repo.write({
    '.gitignore': '*.log\n',
    'ignored.log': '--needle.*',
    'new:\n.txt': `--needleX\n${'x'.repeat(1e5)}--needle.*${'x'.repeat(1e5)}`,
    'many.txt': 'hay\n'.repeat(500),
  })
  const search = (text: string) => call('files.searchText', { worktreeId, text })

  expect(await search('--needle.*')).toEqual({
    more: false,
    hits: [
      { path: 'a.txt', line: 2, excerpt: '--Needle.*' },
      { path: 'kept.log', line: 1, excerpt: '--needle.*' },
      { path: 'new:\n.txt', line: 2, excerpt: expect.stringMatching(/^…x{36}--needle\.\*x{114}$/) },
    ],
  })
  expect((await search('Needle')).hits).toHaveLength(1)
  expect(await search('nowhere')).toEqual({ hits: [], more: false })
  const { hits, more } = await search('hay')
  expect([hits.length, more]).toEqual([200, true])
})
