import { statSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { registerListener } from './support/listener.ts'
import { addProject } from './support/project.ts'
import { createRepository } from './support/repository.ts'
import { Spinney } from './support/spinney.ts'

const spinney = new Spinney()
const { call } = spinney
let listener
beforeAll(async () => void (listener = await registerListener(spinney)))
afterAll(() => spinney.stop())

const TEXT = Array.from({ length: 30 }, (_, index) => `line ${index + 1}\n`).join('')
const edited = (...lines: number[]) =>
  lines.reduce((text, line) => text.replace(`line ${line}\n`, `edit ${line}\n`), TEXT)
const paths = async ({ worktreeId }, scope: string) =>
  (await call('review.changes', { worktreeId, scope })).map(({ path }) => path)
const code = async (...args: string[]) => (await spinney.json(...args)).error?.code

test('hunks are staged and discarded one by one, and a discard is undone with what was staged', async () => {
  const { create } = await addProject(
    spinney,
    createRepository({ 'a.txt': TEXT, 'gone.txt': 'x\n', '.gitattributes': 'a.txt text eol=crlf\n' }),
  )
  const topic = await create('topic')
  const crlf = (text: string) => text.replaceAll('\n', '\r\n')
  const file = { worktreeId: topic.worktreeId, path: 'a.txt' }
  const hunks = async () =>
    (await call('review.diff', { ...file, scope: 'uncommitted', oldPath: null })).hunks
  topic.write({ 'a.txt': crlf(edited(2, 28)), '[new].txt': 'new\n' }).git('rm', '-q', 'gone.txt')

  const [first, second] = await hunks()
  await call('review.stageHunk', { ...file, hunkId: second.id, staged: true })
  expect(topic.git('show', ':a.txt')).toBe(edited(28).trimEnd())
  expect(await hunks()).toMatchObject([
    { line: 2, staged: 'no' },
    { line: 28, staged: 'yes' },
  ])
  const status = topic.git('status', '--porcelain')

  const hunk = await call('review.discardHunk', { ...file, hunkId: second.id })
  expect([topic.read('a.txt'), topic.git('diff', '--cached', 'a.txt')]).toEqual([crlf(edited(2)), ''])
  const rest = await call('review.discard', { ...file, paths: ['a.txt', '[new].txt', 'gone.txt'] })
  expect(topic.git('status', '--porcelain')).toBe('')
  await expect(call('review.stageHunk', { ...file, hunkId: first.id, staged: true })).rejects.toMatchObject({
    code: 'file-changed',
  })

  topic.git('gc', '-q', '--prune=now')
  topic.write({ 'a.txt': crlf(TEXT.replace('line 2\n', 'later\n')) })
  await expect(call('review.undoDiscard', { ...file, ...rest })).rejects.toMatchObject({
    code: 'edited-since',
  })
  topic.write({ 'a.txt': crlf(edited(15)) })
  await call('review.undoDiscard', { ...file, ...rest })
  await call('review.undoDiscard', { ...file, ...hunk })
  expect([topic.read('a.txt'), topic.git('status', '--porcelain')]).toEqual([crlf(edited(2, 15, 28)), status])
})

test('snapshots are bounded, show in no log, and go when their worktree leaves the trash', async () => {
  const { repo, create } = await addProject(spinney)
  const topic = await create('topic')
  for (let round = 0; round < 22; round++) {
    topic.write({ 'README.md': String(round) })
    await call('review.discard', { worktreeId: topic.worktreeId, paths: ['README.md'] })
  }
  const refs = () => repo.git('for-each-ref', 'refs/spinney/snapshots').split('\n').filter(Boolean)
  expect([refs().length, repo.git('log', '--all', '--format=%s')]).toEqual([20, 'Start'])
  await call('trash.drop', await spinney.json('remove', 'topic').then(({ id }) => ({ id })))
  await expect.poll(refs).toEqual([])
})

test('a turn is shown, undone and redone without touching the index or other edits', async () => {
  const { create } = await addProject(spinney, createRepository({ 'a.txt': TEXT }))
  const topic = (await create('topic')).write({ 'mine.txt': 'before the turn' })
  const { worktreeId } = topic
  const index = () => statSync(topic.git('rev-parse', '--git-path', 'index')).mtimeMs
  const before = index()
  const agent = await call('agents.start', { worktreeId, task: 'Work' })
  await expect.poll(() => listener.heard(worktreeId)).toBe('Work')
  topic.write({ 'a.txt': edited(2), 'made/new.txt': 'new' })
  expect(await paths(topic, 'turn')).toEqual(['a.txt', 'made/new.txt'])
  await call('agents.close', { agentId: agent.id })

  await call('review.undoTurn', { worktreeId, undone: true })
  expect([topic.read('a.txt'), topic.has('made'), topic.has('mine.txt')]).toEqual([TEXT, false, true])
  topic.write({ 'a.txt': edited(28) })
  await call('review.undoTurn', { worktreeId, undone: false })
  expect([topic.read('a.txt'), topic.read('made/new.txt'), index()]).toEqual([edited(2, 28), 'new', before])
})

test('viewed marks, what is new since the last look, history, amending and comments', async () => {
  const { repo, create } = await addProject(spinney, createRepository({ 'a.txt': TEXT }))
  const topic = await create('topic')
  const { worktreeId } = topic
  await expect(call('review.amend', { worktreeId, message: 'Mine' })).rejects.toMatchObject({
    code: 'not-own-commit',
  })
  topic.write({ 'a.txt': edited(2), 'yarn.lock': 'v1' })
  await call('review.markViewed', { worktreeId, scope: 'all', paths: ['a.txt'], viewed: true })
  topic.commit({}, 'First')
  expect(await call('review.changes', { worktreeId, scope: 'all' })).toMatchObject([
    { viewed: true },
    { viewed: false, lockfile: true },
  ])

  repo.commit({ 'base.txt': 'not this branch’s work' })
  await spinney.json('update', 'topic', '--rebase')
  expect(await paths(topic, 'unseen')).toEqual(['yarn.lock'])
  topic.write({ 'a.txt': edited(2, 9) })
  expect((await call('review.changes', { worktreeId, scope: 'all' }))[0].viewed).toBe(false)
  expect((await call('review.changes', { worktreeId, scope: 'unseen' }))[0]).toMatchObject({
    path: 'a.txt',
    added: 1,
  })

  await call('review.amend', { worktreeId })
  const history = await call('review.history', { worktreeId })
  expect(history).toMatchObject([{ subject: 'First', own: true }, { own: false }, { subject: 'Start' }])
  expect([await paths(topic, history[0].id), await paths(topic, history[2].id)]).toEqual([
    ['a.txt', 'yarn.lock'],
    ['a.txt'],
  ])

  for (const line of [9, 2])
    await call('comments.save', {
      worktreeId,
      path: 'a.txt',
      side: 'after',
      firstLine: line,
      line,
      code: `edit ${line}`,
      text: `Why ${line}?`,
    })
  topic.write({ 'a.txt': `new\n${edited(9)}` })
  await call('comments.send', { worktreeId })
  await expect
    .poll(() => listener.heard(worktreeId))
    .toContain('a.txt:2 (no longer there) > edit 2 Why 2? a.txt:10 > edit 9 Why 9?')
  expect([await call('comments.list', { worktreeId }), await paths(topic, 'unseen')]).toEqual([[], []])
  for (const path of ['yarn.lock', 'a.txt']) {
    await call('review.markViewed', { worktreeId, scope: 'all', paths: [path], viewed: false })
    expect(await paths(topic, 'unseen')).toContain(path)
  }
})

test('an update refuses to lose work, pauses at a conflict, and is aborted or continued', async () => {
  const { repo, create } = await addProject(
    spinney,
    createRepository({ 'a.txt': TEXT, '.gitignore': '.env\n' }),
  )
  const topic = await create('topic')
  const tip = topic.commit({ 'a.txt': edited(2) })
  repo.write({ '.env': 'theirs' }).git('add', '-f', '.env')
  repo.commit({ 'a.txt': TEXT.replace('line 2\n', 'base\n') })

  topic.write({ '.env': 'mine', 'loose.txt': '' })
  expect(await code('update', 'topic')).toBe('uncommitted-changes')
  topic.git('clean', '-fq')
  expect([await code('update', 'topic', '--rebase'), topic.read('.env')]).toEqual([
    'files-in-the-way',
    'mine',
  ])
  topic.git('clean', '-fqx')

  expect(await code('update', 'topic', '--rebase')).toBe('merge-conflict')
  expect(await call('review.branch', topic)).toMatchObject({ operation: 'rebase', conflicts: ['a.txt'] })
  await spinney.json('update', 'topic', '--abort')
  expect(topic.git('rev-parse', 'HEAD')).toBe(tip)

  await call('merge.sendConflicts', topic)
  await expect
    .poll(() => listener.heard(topic.worktreeId))
    .toContain('A merge is paused in this worktree, with conflicts in: a.txt')
  expect(await code('update', 'topic', '--continue')).toBe('unresolved-conflicts')
  topic.write({ 'a.txt': edited(2) })
  await spinney.json('update', 'topic', '--continue')
  expect(await call('review.summary', topic)).toMatchObject({ behind: 0, uncommitted: 0 })
})

test('a push moves only its own branch, and forcing replaces only its own commits', async () => {
  const repo = createRepository()
  const other = repo.addRemote()
  const topic = await (await addProject(spinney, repo)).create('topic')
  repo.git('config', 'push.default', 'upstream')
  topic.git('branch', '--set-upstream-to=origin/main')
  const onRemote = (branch: string) => other.git('ls-remote', 'origin', branch).split('\t')[0]
  const commit = topic.commit({ 'a.txt': '1' })
  await spinney.json('push', 'topic')
  expect([onRemote('topic'), onRemote('main')]).toEqual([commit, repo.git('rev-parse', 'main')])

  topic.git('commit', '-q', '--amend', '-m', 'Reworded')
  expect((await call('review.branch', topic)).remote?.state).toBe('rewritten')
  expect(await code('push', 'topic')).toBe('force-needed')
  await spinney.json('push', 'topic', '--force')

  other.git('fetch', '-q')
  other.git('switch', '-q', 'topic')
  const theirs = other.commit({ 'theirs.txt': '1' })
  other.git('push', '-q')
  topic.commit({ 'b.txt': '1' })
  expect([await code('push', 'topic', '--force'), onRemote('topic')]).toEqual(['push-rejected', theirs])
  await spinney.json('update', 'topic', '--remote')
  expect((await spinney.json('push', 'topic')).commit).toBe(onRemote('topic'))
  expect(await code('pr', 'topic')).toBe('no-forge')
})

test('a file that changed after it was shown gets no viewed mark', async () => {
  const { call, create } = await addProject(spinney)
  const topic = (await create('topic')).write({ 'seen.txt': 'a\n', 'changed.txt': 'a\n' })
  const { worktreeId } = topic
  const changedAt = (name: string) => statSync(join(topic.path, name)).ctimeMs
  const shownAt = changedAt('changed.txt')
  // The file system's clock moves in ticks.
  await expect
    .poll(() => topic.write({ 'changed.txt': 'b\n' }) && changedAt('changed.txt'))
    .toBeGreaterThan(shownAt + 1)
  await call('review.markViewed', {
    worktreeId,
    scope: 'all',
    paths: ['seen.txt', 'changed.txt'],
    viewed: true,
    shownAt,
  })
  expect(await call('review.changes', { worktreeId, scope: 'all' })).toMatchObject([
    { path: 'changed.txt', viewed: false },
    { path: 'seen.txt', viewed: true },
  ])
  expect(await call('review.changes', { worktreeId, scope: 'unseen' })).toMatchObject([
    { path: 'changed.txt' },
  ])
})
