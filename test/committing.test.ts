// A commit takes what was shown, and a failed one leaves the index as it was.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { addProject, startProject } from './support/project.ts'
import { Checkout, createRepository } from './support/repository.ts'
import { temporaryFolder } from './support/sandbox.ts'
import { Spinney } from './support/spinney.ts'

const spinney = new Spinney()
afterAll(() => spinney.stop())
const { call } = spinney

const FILES = { 'a.txt': 'a\n', 'b.txt': 'b\n', 'c.txt': 'c\n' }
const hook = (repo: Checkout, script: string) =>
  repo.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${script}\n` }, 0o755)
const committed = (checkout: Checkout) => checkout.git('show', '--name-only', '--format=', 'HEAD')

function holdCommit(repo: Checkout) {
  const signs = new Checkout(temporaryFolder())
  hook(repo, `cd ${signs.path}; touch held; until [ -s go ]; do sleep 0.05; done; exit $(cat go)`)
  return {
    held: () => expect.poll(() => signs.has('held')).toBe(true),
    release: (code: number) => signs.write({ go: `${code}` }),
  }
}

test('every kind of commit that a hook refuses leaves the index alone, even if the hook stages', async () => {
  const { repo, create } = await addProject(spinney, createRepository(FILES))
  const topic = await create('topic')
  const { worktreeId } = topic
  topic.commit({ 'own.txt': '' })
  repo.commit({ 'base.txt': '' })
  const { id: threadId } = await call('threads.create', {
    projectId: topic.worktree.projectId,
    title: 'Plan',
  })
  hook(repo, 'echo made > made.txt; git add made.txt; ! git grep --cached -q BAD')
  topic.write({ 'a.txt': 'BAD\n', 'new.txt': 'new\n' })
  const index = () => topic.git('ls-files', '--stage')
  const before = index()
  for (const step of [
    () => call('review.commit', { worktreeId, message: 'Work' }),
    () => call('review.amend', { worktreeId }),
    () => call('merge.run', { worktreeId, commit: true }),
    () => call('merge.update', { worktreeId, commit: true }),
    () =>
      call('threads.commit', { worktreeId, threadId, path: hook(repo, 'git add -A; false') && 'plan.md' }),
  ]) {
    await expect(step()).rejects.toMatchObject({ code: 'commit-failed' })
    expect(index()).toBe(before)
  }

  hook(repo, 'echo formatted >> new.txt; git add new.txt')
  topic.write({ 'a.txt': 'good\n' })
  await call('review.commit', { worktreeId, message: 'Work' })
  expect([topic.git('show', 'HEAD:a.txt'), topic.git('show', 'HEAD:new.txt')]).toEqual([
    'good',
    'new\nformatted',
  ])
  expect(topic.git('status', '--porcelain')).toBe('')
})

test.each([0, 1])('what an agent stages during a hook that exits with %i stays staged', async (code) => {
  const { repo, create } = await addProject(spinney, createRepository(FILES))
  const topic = (await create('topic')).write({ 'a.txt': 'mine\n' })
  const commit = holdCommit(repo)
  const ended = call('review.commit', { worktreeId: topic.worktreeId, message: 'Work' }).catch(() => {})
  await commit.held()
  topic.write({ 'b.txt': 'the agent’s\n' }).git('add', 'b.txt')
  commit.release(code)
  await ended
  expect(topic.git('status', '--porcelain')).toBe(code === 0 ? 'M  b.txt' : ' M a.txt\nM  b.txt')
})

test.each([0, 1])('a host that dies during a hook that exits with %i leaves nothing staged', async (code) => {
  const { spinney, call, repo, create } = await startProject(createRepository(FILES))
  const topic = (await create('topic')).write({ 'a.txt': 'mine\n' })
  const commit = holdCommit(repo)
  void call('review.commit', { worktreeId: topic.worktreeId, message: 'Work' }).catch(() => {})
  await commit.held()
  await spinney.killHost()
  commit.release(code)
  await call('host.status', {})
  const status = () => topic.git('--no-optional-locks', 'status', '--porcelain')
  await expect.poll(status).toBe(code === 0 ? '' : ' M a.txt')
  expect(topic.git('show', 'HEAD:a.txt')).toBe(code === 0 ? 'mine' : 'a')
})

test('merging, landing and updating commit what was shown, and --commit everything', async () => {
  const { repo, create } = await addProject(spinney, createRepository(FILES))
  const topic = await create('topic')
  const { worktreeId } = topic
  topic.write({ 'a.txt': '1\n', 'b.txt': '2\n', 'c.txt': '3\n', 'd.txt': '4\n', 'e.txt': '5\n' })
  const look = async () => ({ [worktreeId]: (await call('review.uncommitted', { worktreeId })).digest })
  const stale = { code: 'changed-since-shown' }

  let shown = await look()
  topic.write({ 'c.txt': 'by the agent\n' })
  await expect(call('merge.run', { worktreeId, commit: true, shown })).rejects.toMatchObject(stale)
  await expect(
    call('review.commit', { worktreeId, message: 'All', shown: shown[worktreeId] }),
  ).rejects.toMatchObject(stale)

  topic.git('add', 'a.txt')
  shown = await look()
  topic.write({ 'c.txt': 'not ticked, so it may change\n' })
  await call('merge.run', { worktreeId, commit: true, shown })
  expect(committed(repo)).toBe('a.txt')

  topic.git('add', 'b.txt')
  await call('landing.add', { worktreeIds: [worktreeId], commit: true, shown: await look() })
  await call('landing.wait', { worktreeId })
  expect(committed(repo)).toBe('b.txt')

  topic.git('add', 'c.txt')
  topic.git('commit', '-qm', 'Own')
  repo.commit({ 'base.txt': '' })
  topic.git('add', 'd.txt')
  await call('merge.update', { worktreeId, commit: true, shown: await look() })
  expect(topic.git('status', '--porcelain')).toBe('?? e.txt')

  topic.write({ 'f.txt': '6\n' }).git('add', 'e.txt')
  await spinney.json('merge', 'topic', '--commit')
  expect(committed(topic)).toBe('e.txt\nf.txt')
})

test('a change that is only in the index is listed, since a commit would take it', async () => {
  const topic = await (await addProject(spinney, createRepository(FILES))).create('topic')
  topic.write({ 'gone.txt': 'secret\n' }).git('add', 'gone.txt')
  rmSync(join(topic.path, 'gone.txt'))
  topic.git('rm', '-q', '--cached', 'a.txt')
  expect((await call('review.uncommitted', topic)).files).toMatchObject([
    { path: 'a.txt', status: 'deleted', staged: 'partly' },
    { path: 'gone.txt', staged: 'partly' },
  ])
})

test('staged text that the file no longer has is not committed unseen, and a staged hunk is', async () => {
  const text = (first: string, last: string) => `${first}\n${'same\n'.repeat(9)}${last}\n`
  const topic = await (await addProject(spinney, createRepository({ a: text('one', 'two') }))).create('topic')
  const { worktreeId } = topic
  const commit = async () =>
    call('review.commit', {
      worktreeId,
      message: 'Work',
      shown: (await call('review.uncommitted', topic)).digest,
    })
  for (const [staged, onDisk] of [
    [text('secret', 'two'), text('mended', 'two')],
    [text('secret', 'two'), text('one', 'two')],
    [text('one', 'two').slice(4), text('one', 'more')],
    ['\0old', '\0new'],
  ]) {
    topic.write({ a: staged }).git('add', 'a')
    topic.write({ a: onDisk })
    await expect(commit()).rejects.toMatchObject({ code: 'staged-unseen' })
  }
  topic.write({ a: text('first', 'two') }).git('add', 'a')
  topic.write({ a: text('first', 'later') })
  await commit()
  expect(topic.git('show', 'HEAD:a')).toBe(text('first', 'two').trim())
})

test('a file that a hook adds to a commit is named, and stops the merge', async () => {
  const { repo, create } = await addProject(spinney, createRepository(FILES))
  const topic = await create('topic')
  hook(repo, 'git add -A')
  topic.write({ 'a.txt': '1\n', 'b.txt': '2\n' }).git('add', 'a.txt')
  const shown = { [topic.worktreeId]: (await call('review.uncommitted', topic)).digest }
  await expect(call('merge.run', { worktreeId: topic.worktreeId, commit: true, shown })).rejects.toThrow(
    'hook added b.txt',
  )
  expect([committed(topic), repo.read('b.txt')]).toEqual(['a.txt\nb.txt', 'b\n'])
})
