import { rmSync, statSync, symlinkSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { addProject } from './support/project.ts'
import { createRepository } from './support/repository.ts'
import { Spinney } from './support/spinney.ts'

const spinney = new Spinney()
afterAll(() => spinney.stop())
const { call } = spinney

describe('reading changes', () => {
  test('counts committed, uncommitted and untracked work whatever the settings hide, and leaves the index alone', async () => {
    const { repo, create } = await addProject(
      spinney,
      createRepository({ 'a.txt': 'a\n', 'old.txt': 'same\n'.repeat(9), 'still.txt': 's\n' }),
    )
    repo.git('config', 'status.showUntrackedFiles', 'no')
    repo.git('config', 'diff.renames', 'false')
    const topic = await create('topic')
    const { worktreeId } = topic
    topic.git('mv', 'old.txt', 'new.txt')
    topic.commit()
    repo.commit({ 'elsewhere.txt': 'not ours\n' })
    topic.write({ 'a.txt': 'b\nc\n', ':(glob) "é".txt': 'new\n' })
    utimesSync(join(topic.path, 'still.txt'), 1, 1)
    const index = () => statSync(topic.git('rev-parse', '--git-path', 'index')).mtimeMs
    const before = index()

    expect(await call('review.changes', { worktreeId, scope: 'all' })).toMatchObject([
      { path: ':(glob) "é".txt', status: 'untracked', added: 1 },
      { path: 'a.txt', status: 'modified', added: 2, removed: 1, staged: 'no' },
      { path: 'new.txt', oldPath: 'old.txt', status: 'renamed', staged: null },
    ])
    expect(await call('review.summary', { worktreeId })).toMatchObject({
      ahead: 1,
      behind: 1,
      added: 3,
      removed: 1,
      uncommitted: 2,
      merged: false,
    })
    expect(index()).toBe(before)

    await call('review.stage', { worktreeId, paths: [':(glob) "é".txt'] })
    await call('review.commit', { worktreeId, message: '--amend\n\n# not a comment' })
    expect(topic.git('log', '-1', '--format=%B')).toBe('--amend\n\n# not a comment')
    expect(topic.git('status', '--porcelain')).toBe(' M a.txt')
  })
})

describe('files', () => {
  test('cannot leave their checkout', async () => {
    const { repo, create } = await addProject(spinney)
    const { worktreeId, path } = await create('topic')
    symlinkSync(repo.path, join(path, 'out'))
    for (const target of [
      '../x',
      join(repo.path, 'README.md'),
      'out/README.md',
      'out/new.txt',
      '.git',
      'a/../../x',
    ]) {
      await expect(call('files.read', { worktreeId, path: target })).rejects.toMatchObject({
        code: 'outside-checkout',
      })
      await expect(
        call('files.write', { worktreeId, path: target, text: 'x', version: null }),
      ).rejects.toMatchObject({ code: 'outside-checkout' })
    }
    await expect(call('files.list', { worktreeId, path: 'out' })).rejects.toMatchObject({
      code: 'outside-checkout',
    })
    expect(repo.git('status', '--porcelain')).toBe('')
  })

  test('a save keeps line endings and mode, and refuses a file that changed meanwhile', async () => {
    const topic = await (await addProject(spinney)).create('topic')
    const file = { worktreeId: topic.worktreeId, path: 'run.sh' }
    topic.write({ 'run.sh': 'a\r\nb\r\n' }, 0o755)
    const saved = await call('files.write', {
      ...file,
      text: 'a\nc\n',
      version: (await call('files.read', file)).version,
    })
    expect([topic.read('run.sh'), statSync(join(topic.path, 'run.sh')).mode & 0o111]).toEqual([
      'a\r\nc\r\n',
      0o111,
    ])
    topic.write({ 'run.sh': 'by the agent' })
    await expect(call('files.write', { ...file, text: 'mine', ...saved })).rejects.toMatchObject({
      code: 'file-changed',
    })
    expect(topic.read('run.sh')).toBe('by the agent')
  })
})

describe('merging locally', () => {
  test('refuses uncommitted work without --commit, and moves the base’s checkout with it', async () => {
    const { repo, create } = await addProject(spinney)
    const topic = (await create('topic', { task: 'Add a feature' })).write({ 'feature.txt': 'done' })
    repo.commit({ 'other.txt': 'other' })
    expect((await spinney.json('merge', 'topic')).error.code).toBe('uncommitted-changes')
    expect(await spinney.json('merge', 'topic', '--commit')).toMatchObject({
      base: 'main',
      commit: repo.git('rev-parse', 'main'),
    })
    expect([repo.read('feature.txt'), repo.git('status', '--porcelain')]).toEqual(['done', ''])
    expect((await call('review.summary', topic)).merged).toBe(true)
    expect((await spinney.json('merge', 'topic')).error.code).toBe('nothing-to-merge')
  })

  test('a squash over a stale local base holds only the branch’s own changes', async () => {
    const repo = createRepository()
    const other = repo.addRemote()
    const theirs = other.commit({ 'theirs.txt': '1' })
    other.git('push', '-q')
    repo.git('switch', '-q', '-c', 'elsewhere')
    const topic = await (await addProject(spinney, repo)).create('topic')
    topic.commit({ 'one.txt': '1' })
    topic.commit({ 'two.txt': '2' })
    await spinney.json('merge', 'topic', '--squash')
    expect(repo.git('rev-parse', 'main^')).toBe(theirs)
    expect(repo.git('show', '--name-only', '--format=', 'main')).toBe('one.txt\ntwo.txt')
    expect((await call('review.summary', topic)).merged).toBe(true)
  })

  test('a conflict, an edit in the way or an ignored file in the way changes nothing', async () => {
    const { repo, create } = await addProject(
      spinney,
      createRepository({ 'a.txt': 'a', 'b.txt': 'b', '.gitignore': '.env' }),
    )
    const [clash, edits, env] = [await create('clash'), await create('edits'), await create('env')]
    clash.commit({ 'a.txt': 'theirs' })
    edits.commit({ 'b.txt': 'theirs' })
    env.write({ '.env': 'theirs' }).git('add', '-f', '.env')
    env.commit()
    const tip = repo.commit({ 'a.txt': 'ours' })
    repo.write({ 'b.txt': 'unsaved', '.env': 'mine' })

    expect((await spinney.json('merge', 'clash')).error).toMatchObject({
      code: 'merge-conflict',
      message: expect.stringContaining('a.txt'),
    })
    expect((await spinney.json('merge', 'edits')).error).toMatchObject({
      code: 'base-busy',
      message: expect.stringContaining('b.txt'),
    })
    expect((await spinney.json('merge', 'env')).error).toMatchObject({
      code: 'base-busy',
      message: expect.stringContaining('.env'),
    })
    expect([repo.git('rev-parse', 'HEAD'), repo.read('b.txt'), repo.read('.env')]).toEqual([
      tip,
      'unsaved',
      'mine',
    ])
  })

  test('a diverged base is refused until it is reconciled', async () => {
    const repo = createRepository()
    const other = repo.addRemote()
    other.commit({ 'theirs.txt': '1' })
    other.git('push', '-q')
    repo.commit({ 'ours.txt': '1' })
    ;(await (await addProject(spinney, repo)).create('topic')).commit({ 'topic.txt': '1' })
    expect((await spinney.json('merge', 'topic')).error.code).toBe('base-diverged')
    await spinney.json('merge', 'topic', '--reconcile')
    expect(['theirs.txt', 'ours.txt', 'topic.txt'].every((name) => repo.has(name))).toBe(true)
  })
})

test('the list follows Git, whoever changes it', async () => {
  const { repo, create } = await addProject(spinney)
  const [moved, gone] = [await create('moved'), await create('gone')]
  repo.git('worktree', 'add', '-q', '--detach', '--lock', join(repo.path, '..', 'foreign'))
  repo.git('worktree', 'move', moved.path, `${moved.path}-2`)
  rmSync(gone.path, { recursive: true })
  expect(await spinney.json('list')).toMatchObject([
    { id: moved.worktreeId, path: `${moved.path}-2`, managed: true },
    { branch: 'gone', missing: true },
    { branch: null, managed: false, locked: true },
  ])
})

test('an update that brings a lockfile says to install', async () => {
  const { repo, create } = await addProject(spinney)
  await create('topic')
  repo.commit({ 'a.txt': '1' })
  expect((await spinney.json('update', 'topic')).warnings).toEqual([])
  repo.commit({ 'web/yarn.lock': '1' })
  expect((await spinney.json('update', 'topic')).warnings).toEqual([
    expect.stringMatching(/web\/yarn.lock.*install/),
  ])
})
