// Git writes that outlive their host, and Git commands that would overwrite what Git does not track.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startProject } from '../support/project.ts'
import { Checkout, createRepository } from '../support/repository.ts'
import { temporaryFolder } from '../support/sandbox.ts'

/** A hook that runs once, and waits until it is let go. */
function holdingHook(repo: Checkout, name: string) {
  const signs = new Checkout(temporaryFolder())
  const script = `#!/bin/sh\nrm -- "$0"; touch ${signs.path}/held; until [ -e ${signs.path}/go ]; do sleep 0.05; done; echo done\n`
  repo.write({ [`.git/hooks/${name}`]: script }, 0o755)
  return {
    held: () => expect.poll(() => signs.has('held')).toBe(true),
    release: () => signs.write({ go: '' }),
  }
}

async function branchBehind() {
  const project = await startProject(
    createRepository({
      'a.txt': 'a\n',
      'b.txt': 'b\n',
      'config.json': '{}',
      'docs/a.md': 'a',
      '.gitignore': '*.local\n',
    }),
  )
  const topic = await project.create('topic')
  for (const name of ['1', '2', '3']) topic.commit({ [name]: name }, name)
  project.repo.commit({ base: 'base' })
  return { ...project, topic, worktreeId: topic.worktreeId }
}

test.each(['killed', 'stopped'])(
  'a rebase goes on when its host is %s, and the next host waits for it',
  async (how) => {
    const { spinney, call, repo, topic, worktreeId } = await branchBehind()
    const hook = holdingHook(repo, 'pre-rebase')
    const update = call('merge.update', { worktreeId, rebase: true }).catch(({ code }) => code)
    await hook.held()
    await (how === 'killed' ? spinney.killHost() : spinney.run(['host', 'stop']))
    expect(await update).toBe('host-lost')

    const next = call('review.commit', { worktreeId, message: 'Beside it' }).catch(({ code }) => code)
    await call('host.status', {})
    hook.release()
    expect(await next).toBe('nothing-to-commit')
    expect([topic.git('log', '--format=%s', 'main..topic'), topic.read('base')]).toEqual(['3\n2\n1', 'base'])
  },
)

test('a rebase whose Git was killed cannot be continued past the commit that it was picking', async () => {
  const { call, repo, topic, worktreeId } = await branchBehind()
  repo.write({ '.git/hooks/prepare-commit-msg': '#!/bin/sh\nrm -- "$0"; kill -9 $PPID\n' }, 0o755)
  await expect(call('merge.update', { worktreeId, rebase: true })).rejects.toThrow()
  await expect(call('merge.continue', { worktreeId })).rejects.toMatchObject({ code: 'rebase-cut-short' })
  await call('merge.abort', { worktreeId })
  expect(topic.git('log', '--format=%s', 'main..HEAD')).toBe('3\n2\n1')
})

test('giving up a rebase keeps the edits that were made while it was paused', async () => {
  const { call, repo, topic, worktreeId } = await branchBehind()
  topic.commit({ 'a.txt': 'mine\n' })
  repo.commit({ 'a.txt': 'theirs\n' })
  await expect(call('merge.update', { worktreeId, rebase: true })).rejects.toMatchObject({
    code: 'merge-conflict',
  })
  topic.write({ 'a.txt': 'resolved\n', 'b.txt': 'unrelated\n' })
  const kept = new Checkout((await call('merge.abort', { worktreeId })).keptIn!)
  expect([topic.read('b.txt'), kept.read('a.txt'), kept.read('b.txt')]).toEqual([
    'b\n',
    'resolved\n',
    'unrelated\n',
  ])
})

test('an update never overwrites an ignored file that was once tracked, or that lies in a replaced folder', async () => {
  const { call, repo, topic, worktreeId } = await branchBehind()
  topic.git('rm', '-q', '--cached', 'config.json')
  topic.commit({ '.gitignore': '*.local\nconfig.json\n', 'config.json': 'mine' })
  const refusal = (path: string) => ({ code: 'files-in-the-way', message: expect.stringContaining(path) })
  await expect(call('merge.update', { worktreeId, rebase: true })).rejects.toMatchObject(
    refusal('config.json'),
  )
  repo.commit({ 'config.json': 'changed on the base' })
  await expect(call('merge.update', { worktreeId })).rejects.toMatchObject(refusal('config.json'))
  expect(topic.read('config.json')).toBe('mine')

  rmSync(join(topic.path, 'config.json'))
  topic.write({ 'docs/notes.local': 'notes' })
  repo.git('rm', '-rq', 'docs')
  repo.commit({ docs: 'now a file' })
  await expect(call('merge.update', { worktreeId })).rejects.toMatchObject(refusal('docs'))
})

test('a worktree that was worked in after a crash in its hook is kept, and Retry completes it', async () => {
  const { spinney, call, repo, create, projectId } = await startProject(
    createRepository({ 'a.txt': 'a', '.gitignore': '.env' }),
  )
  const listed = async () => (await call('worktrees.list', { projectId })).slice(1)
  for (const [branch, files] of [
    ['untouched', {}],
    ['edited', { '.env': 'MINE=1' }],
  ] as const) {
    const hook = holdingHook(repo, 'post-checkout')
    create(branch).catch(() => {})
    await hook.held()
    const checkout = new Checkout((await listed()).at(-1)!.path)
    await spinney.killHost()
    checkout.write(files)
    hook.release()
    await expect.poll(async () => (await call('host.status', {})).running).toEqual([])
  }
  const [kept, ...others] = await listed()
  expect([kept, others]).toMatchObject([{ branch: 'edited', preparation: { state: 'failed' } }, []])
  repo.write({ '.git/hooks/post-checkout': '#!/bin/sh\ntouch hooked\n' }, 0o755)
  await call('creation.retry', { worktreeId: kept.id })
  expect([new Checkout(kept.path).read('.env'), new Checkout(kept.path).has('hooked')]).toEqual([
    'MINE=1',
    true,
  ])
})

test('a half-made worktree is kept for a commit that only its reflog has', async () => {
  const { spinney, call, repo, create, projectId } = await startProject()
  const hook = holdingHook(repo, 'post-checkout')
  create('topic').catch(() => {})
  await hook.held()
  const checkout = new Checkout((await call('worktrees.list', { projectId })).at(-1)!.path)
  await spinney.killHost()
  const commit = checkout.commit({ idea: 'idea' })
  checkout.git('reset', '-q', '--hard', 'HEAD^')
  hook.release()
  await expect.poll(async () => (await call('host.status', {})).running).toEqual([])
  expect(repo.git('rev-list', '--reflog')).toContain(commit)
})

/** A rebase that has stopped at its first commit, with `later` still to come. */
async function pausedRebase(later: Record<string, string> = {}) {
  const project = await startProject(createRepository({ 'a.txt': 'a\n', '.gitignore': '*.local\n' }))
  const topic = await project.create('topic')
  topic.commit({ 'a.txt': 'mine\n' })
  topic.write({ ...later, last: 'last' }).git('add', '--force', '.')
  topic.commit()
  project.repo.commit({ 'a.txt': 'theirs\n' })
  expect((await project.spinney.json('update', 'topic', '--rebase')).error.code).toBe('merge-conflict')
  return { ...project, topic }
}

test('going on with a rebase never overwrites an ignored file that a later commit adds', async () => {
  const { spinney, topic } = await pausedRebase({ 'x.local': 'template' })
  topic.write({ 'x.local': 'my data', 'a.txt': 'both\n' })
  expect((await spinney.json('update', 'topic', '--continue')).error.code).toBe('files-in-the-way')
  expect(topic.read('x.local')).toBe('my data')
})

test('giving up a rebase keeps what was committed or only staged meanwhile, and what is in its way', async () => {
  const { spinney, topic } = await pausedRebase()
  topic.commit({ 'a.txt': 'both\n', extra: 'committed' })
  topic.write({ twice: 'staged' }).git('add', 'twice')
  topic.write({ twice: 'edited', last: 'in the way' })
  const kept = new Checkout((await spinney.json('update', 'topic', '--abort')).keptIn)
  expect(['a.txt', 'extra', 'twice', '.staged/twice', 'last'].map((path) => kept.read(path))).toEqual([
    'both\n',
    'committed',
    'edited',
    'staged',
    'in the way',
  ])
  expect([topic.git('status', '-s'), topic.read('last')]).toEqual(['', 'last'])
})

test('a merge is given up also when a file was staged and then edited again', async () => {
  const { spinney, repo, topic } = await branchBehind()
  topic.commit({ 'a.txt': 'mine\n' })
  repo.commit({ 'a.txt': 'theirs\n' })
  await spinney.json('update', 'topic')
  topic.write({ 'a.txt': 'first\n' }).git('add', 'a.txt')
  topic.write({ 'a.txt': 'second\n' })
  const kept = new Checkout((await spinney.json('update', 'topic', '--abort')).keptIn)
  expect([kept.read('a.txt'), topic.read('a.txt')]).toEqual(['second\n', 'mine\n'])
})

test('a rebase is refused if it would drop what was written in a merge commit', async () => {
  const { spinney, repo, topic } = await branchBehind()
  topic.git('merge', '--no-commit', 'main')
  topic.commit({ fix: 'made in the merge' })
  repo.commit({ more: 'more' })
  expect((await spinney.json('update', 'topic', '--rebase')).error).toMatchObject({
    code: 'work-in-merge',
    message: expect.stringContaining('fix'),
  })
  expect(await spinney.json('update', 'topic')).toMatchObject({ commits: 1 })
})

test.each(['--abort', '--continue'])(
  '%s in a restored rebase leaves newer work on its branch',
  async (step) => {
    const { spinney, call, repo, topic } = await pausedRebase()
    const { id } = await call('cleanup.remove', { worktreeId: topic.worktreeId, force: true })
    const newer = repo.git('commit-tree', '-p', 'topic', '-m', 'Newer', 'topic^{tree}')
    repo.git('update-ref', 'refs/heads/topic', newer)
    const back = new Checkout((await spinney.json('restore', id)).path).write({ 'a.txt': 'both\n' })
    expect((await spinney.json('update', back.path, step)).error).toBeUndefined()
    expect([repo.git('rev-parse', 'topic'), back.git('branch', '--show-current'), back.read('last')]).toEqual(
      [newer, 'topic-restored', 'last'],
    )
  },
)

test('giving up a rebase never rewinds a branch that has moved meanwhile', async () => {
  const { spinney, repo } = await pausedRebase()
  const newer = repo.git('commit-tree', '-p', 'topic', '-m', 'Newer', 'topic^{tree}')
  repo.git('update-ref', 'refs/heads/topic', newer)
  expect((await spinney.json('update', 'topic', '--abort')).error.code).toBe('head-moved')
  expect(repo.git('rev-parse', 'topic')).toBe(newer)
})
