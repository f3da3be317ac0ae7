// The whole story, from a new worktree to its restore, in every shape of repository.
import { expect, test } from 'vitest'
import { Checkout } from '../support/repository.ts'
import { Spinney } from '../support/spinney.ts'
import { arrange, SHAPES } from './shapes.ts'

test.concurrent.for(Object.entries(SHAPES))('%s', async ([, shape], { onTestFinished }) => {
  const { env, repo, colleague } = arrange(shape)
  const spinney = new Spinney(env)
  onTestFinished(() => spinney.stop())
  spinney.cwd = repo.path
  async function run(...args: string[]) {
    const { code, stdout, stderr } = await spinney.run(['--json', ...args])
    expect(code, `spinney ${args.join(' ')}: ${stdout}${stderr}`).toBe(0)
    const answer = JSON.parse(stdout)
    expect(answer.warnings ?? answer.preparation?.warnings ?? []).toEqual([])
    return answer
  }
  async function create(...args: string[]) {
    const { id, path } = await run('new', ...args, '--agent', 'none', '--trust')
    const checkout = new Checkout(path, env)
    expect(checkout.git('status', '--porcelain')).toBe('')
    shape.holds?.(checkout)
    return Object.assign(checkout, { worktreeId: id })
  }
  function onRemote(branch: string, path: string) {
    colleague.git('fetch', '-q', 'origin')
    return colleague.git('cat-file', '--filters', `origin/${branch}:${path}`)
  }

  const topic = (await create('topic')).write({ 'src/app.txt': 'mine\n', 'src/new.txt': 'new\n' })
  const { worktreeId } = topic
  const changes = await spinney.call('review.changes', { worktreeId, scope: 'all' })
  expect(changes.map(({ path }) => path)).toEqual(['src/app.txt', 'src/new.txt'])
  await spinney.call('review.commit', { worktreeId, message: 'Mine' })
  await run('push', 'topic')
  expect(onRemote('topic', 'src/new.txt')).toBe('new')
  expect(topic.git('rev-parse', '--abbrev-ref', '@{upstream}')).toBe('origin/topic')

  colleague.commit({ 'src/app.txt': 'theirs\n', 'src/more.txt': 'more\n' })
  colleague.git('push', '-q')
  expect((await spinney.json('update', 'topic', '--rebase')).error?.code).toBe('merge-conflict')
  await run('update', 'topic', '--mine', 'src/app.txt', '--continue')
  expect([topic.read('src/app.txt'), topic.read('src/more.txt')]).toEqual(['mine\n', 'more\n'])
  await run('push', 'topic', '--force')

  const child = await create('child', '--base', 'topic')
  child.commit({ 'src/app.txt': 'child\n' }, 'Child')
  await run('land', 'topic', '--squash')
  await run('land', 'child')
  expect(repo.git('log', '-3', '--format=%s', 'main').split('\n')).toEqual(['Child', 'Mine', 'Change'])
  expect([repo.read('src/app.txt'), repo.git('status', '--porcelain')]).toEqual(['child\n', ''])
  await run('push', 'main')
  expect(onRemote('main', 'src/app.txt')).toBe('child')

  colleague.git('push', '-q', 'origin', 'HEAD:refs/heads/shared')
  const shared = await create('shared')
  expect(shared.read('src/app.txt')).toBe('theirs\n')
  expect(shared.git('rev-parse', '--abbrev-ref', '@{upstream}')).toBe('origin/shared')

  topic.write({ 'notes.local': 'notes', 'src/draft.txt': 'draft' })
  const { id, branchDeleted } = await run('remove', 'topic', '--force')
  expect([branchDeleted, topic.has('.')]).toEqual([true, false])
  repo.git('gc', '-q', '--prune=now')
  await run('restore', id)
  expect([topic.read('notes.local'), topic.read('src/app.txt')]).toEqual(['notes', 'mine\n'])
  expect(topic.git('status', '--porcelain', '--branch').split('\n').slice(1)).toEqual(['?? src/draft.txt'])
  shape.holds?.(topic)
})
