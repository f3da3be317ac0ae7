// What is fetched, and where a branch is pushed.
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { addProject } from './support/project.ts'
import { Checkout, createRepository } from './support/repository.ts'
import { temporaryFolder } from './support/sandbox.ts'
import { Spinney } from './support/spinney.ts'

const spinney = new Spinney()
const { call } = spinney
afterAll(() => spinney.stop())

async function withRemote(repo = createRepository()) {
  const colleague = repo.addRemote()
  return { ...(await addProject(spinney, repo)), colleague }
}

test.each([
  ['branch.topic.pushRemote', 'fork'],
  ['remote.pushDefault', 'fork'],
])('a push follows %s', async (key, remote) => {
  const { repo, create, colleague } = await withRemote()
  const fork = new Checkout(temporaryFolder())
  fork.git('init', '-q', '--bare')
  repo.git('remote', 'add', remote, fork.path)
  repo.git('config', key, remote)
  const head = (await create('topic')).commit({ a: 'a' })
  await spinney.json('push', 'topic')
  expect([fork.git('rev-parse', 'topic'), colleague.git('ls-remote', 'origin', 'topic')]).toEqual([head, ''])
})

test('a branch that is behind its remote is caught up, and nothing else is fetched', async () => {
  const { repo, create, colleague } = await withRemote()
  repo.git('branch', 'topic')
  colleague.commit({ theirs: 'theirs' })
  colleague.git('push', '-q', 'origin', 'HEAD:refs/heads/topic', 'HEAD:refs/heads/unrelated')
  const topic = await create('topic')
  expect([topic.has('theirs'), topic.git('rev-parse', '--abbrev-ref', '@{upstream}')]).toEqual([
    true,
    'origin/topic',
  ])
  expect(repo.git('branch', '--remotes')).not.toContain('unrelated')
})

test('a fetch that hangs holds up no deletion', async () => {
  const { repo, create, colleague, projectId } = await withRemote()
  const topic = await create('topic')
  const signs = new Checkout(temporaryFolder())
  const wait = `touch ${signs.path}/held; until [ -e ${signs.path}/go ]; do sleep 0.05; done`
  signs.write({ slow: `#!/bin/sh\n${wait}\nexec git upload-pack "$@"\n` }, 0o755)
  repo.git('config', 'remote.origin.uploadpack', join(signs.path, 'slow'))
  const theirs = colleague.commit({ theirs: 'theirs' })
  colleague.git('push', '-q')
  const fetching = call('remotes.fetch', { projectId })
  await expect.poll(() => signs.has('held')).toBe(true)
  await call('cleanup.remove', { worktreeId: topic.worktreeId })
  signs.write({ go: '' })
  await fetching
  expect(repo.git('rev-parse', 'origin/main')).toBe(theirs)
  expect(await call('remotes.status', { projectId })).toEqual({
    fetchedAt: expect.any(Number),
    failure: null,
  })
})

test('a name that could never be pushed is refused, and one that Spinney picks is free', async () => {
  const { create, colleague, projectId } = await withRemote()
  colleague.git('push', '-q', 'origin', 'HEAD:refs/heads/fix', 'HEAD:refs/heads/add-cart')
  await expect(create('fix/login')).rejects.toThrow(/fix/)
  const { branch } = await call('creation.create', { projectId, task: 'Add a cart', agent: 'none' })
  expect(branch).toBe('add-cart-2')
})

test('a submodule that the base has bumped stays bumped', async () => {
  const library = createRepository({ version: '1' })
  const repo = createRepository()
  repo.git('submodule', '-q', 'add', library.path, 'lib')
  repo.commit()
  const { create } = await addProject(spinney, repo)
  const [topic, byHand] = [await create('topic'), await create('by-hand')]
  const bumped = library.commit({ version: '2' })
  repo.git('-C', 'lib', 'pull', '-q')
  repo.commit()
  await spinney.json('update', 'topic')
  topic.write({ work: 'work' })
  await spinney.json('merge', 'topic', '--commit')
  expect([topic.read('lib/version'), repo.git('rev-parse', 'main:lib')]).toEqual(['2', bumped])

  byHand.git('merge', '-q', 'main')
  expect((await spinney.json('merge', 'by-hand', '--commit')).error.code).toBe('submodule-behind')
})

test('a branch that was rewritten pulls only what others added, and can then be forced', async () => {
  const { repo, create, colleague } = await withRemote()
  const topic = await create('topic')
  topic.commit({ work: 'work', secret: 'key' }, 'Mistake')
  await spinney.json('push', 'topic')
  topic.git('rm', '-q', 'secret')
  topic.git('commit', '-q', '--amend', '-m', 'Work')
  expect((await spinney.json('update', 'topic', '--remote')).commits).toBe(0)

  colleague.commit({ news: 'news' }, 'News')
  colleague.git('pull', '-q', '--no-rebase')
  colleague.git('push', '-q')
  colleague.git('checkout', '-q', 'topic')
  colleague.commit({ work: 'theirs' }, 'Suggestion')
  colleague.git('merge', '-q', '--no-edit', 'main')
  colleague.git('push', '-q')
  topic.commit({ work: 'mine' }, 'More')
  const force = async () => (await spinney.run(['push', 'topic', '--force'])).code
  expect((await spinney.run(['update', 'topic', '--remote'])).stderr).toContain('paused')
  await spinney.json('update', 'topic', '--abort')
  expect(await force()).not.toBe(0)

  await spinney.run(['update', 'topic', '--remote'])
  await spinney.json('update', 'topic', '--theirs', 'work', '--continue')
  expect((await spinney.json('update', 'topic', '--remote')).commits).toBe(0)
  expect(await force()).toBe(0)
  expect(repo.git('log', '--format=%s', 'origin/main..origin/topic')).toBe('Suggestion\nMore\nWork')
  expect([topic.read('work'), topic.has('secret')]).toEqual(['theirs', false])
})

test('a branch that was rebased on the remote is not doubled by a pull', async () => {
  const { repo, create, colleague } = await withRemote()
  const topic = await create('topic')
  topic.commit({ work: 'work' }, 'Pushed')
  await spinney.json('push', 'topic')
  topic.commit({ more: 'more' }, 'Unpushed')
  colleague.commit({ news: 'news' }, 'News')
  colleague.git('pull', '-q', '--no-rebase')
  colleague.git('push', '-q')
  colleague.git('rebase', '-q', 'main', 'origin/topic')
  colleague.git('push', '-q', '--force', 'origin', 'HEAD:topic')
  await spinney.json('update', 'topic', '--remote')
  expect(repo.git('log', '--format=%s', 'origin/main..topic')).toBe('Unpushed\nPushed')
})
