// Resolving the conflicts of a paused merge, rebase, cherry-pick or revert.
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { addProject } from './support/project.ts'
import { Checkout, createRepository } from './support/repository.ts'
import { Spinney } from './support/spinney.ts'

const spinney = new Spinney()
afterAll(() => spinney.stop())
const { call } = spinney

const OPEN = { code: 'unresolved-conflicts' }
const lines = (first: string, last = 'last') => `${first}\n${'same\n'.repeat(8)}${last}\n`
const oddName = ({ path }: Checkout) => Buffer.from(`${path}/caf\xe9.txt`, 'latin1')
const pausedIn = async (topic: { worktreeId: string }) => (await call('review.paused', topic))!

/** Changes one side so that it clashes with the other in every way. */
function clash(side: Checkout, name: 'mine' | 'theirs', submodule: string) {
  side.write({
    'text.txt': lines(name),
    'both.txt': `${name}\n`,
    'logo.bin': `\0${name}`,
    'x.lock': `${name}\n`,
  })
  writeFileSync(oddName(side), `${name}\n`)
  symlinkSync(name, join(side.path, 'link'))
  side.write({ [name === 'mine' ? 'kept-here.txt' : 'kept-there.txt']: 'changed\n' })
  side.git('rm', '-q', name === 'mine' ? 'kept-there.txt' : 'kept-here.txt')
  side.git('mv', 'old.txt', `${name}.txt`)
  side.write({ [name === 'mine' ? 'thing' : 'thing/inside.txt']: `a thing of ${name}\n` })
  mkdirSync(join(side.path, 'sub'), { recursive: true })
  side.git('update-index', '--cacheinfo', `160000,${submodule},sub`)
  return side.commit({}, `All of ${name}`)
}

test.each([
  ['merge', 'theirs'],
  ['rebase', 'mine'],
  ['rebase', 'theirs'],
  ['merge', 'mine'],
] as const)('in a %s, every kind of conflict stays open until %s is taken', async (operation, take) => {
  const repo = createRepository({
    '.gitattributes': '*.lock merge=binary\n',
    'text.txt': lines('first'),
    'logo.bin': '\0',
    'x.lock': 'x\n',
    'kept-here.txt': 'here\n',
    'kept-there.txt': 'there\n',
    'old.txt': 'a file that is renamed\n',
  })
  const commitLike = (digit: string) => digit.repeat(repo.git('rev-parse', 'HEAD').length)
  mkdirSync(join(repo.path, 'sub'))
  repo.git('update-index', '--add', '--cacheinfo', `160000,${commitLike('1')},sub`)
  repo.git('commit', '-qm', 'Submodule')
  const topic = await (await addProject(spinney, repo)).create('topic')
  const { worktreeId } = topic
  const tips = { mine: clash(topic, 'mine', commitLike('2')), theirs: clash(repo, 'theirs', commitLike('3')) }
  await expect(call('merge.update', { worktreeId, rebase: operation === 'rebase' })).rejects.toMatchObject({
    code: 'merge-conflict',
  })

  const paused = await pausedIn(topic)
  expect(paused).toMatchObject({ operation, mine: 'topic', theirs: 'main' })
  expect(paused.conflicts.map(({ path, kind, state }) => `${path} ${kind} ${state}`)).toEqual([
    'both.txt added-by-both markers',
    'caf\udce9.txt added-by-both markers',
    'kept-here.txt deleted-by-theirs undecided',
    'kept-there.txt deleted-by-mine undecided',
    'link binary undecided',
    'logo.bin binary undecided',
    'old.txt renamed undecided',
    'sub submodule undecided',
    'text.txt changed-by-both markers',
    'thing file-or-folder undecided',
    'x.lock binary undecided',
  ])
  expect(await call('review.conflict', { worktreeId, path: 'text.txt' })).toEqual({
    places: [{ line: 1, mine: 'mine\n', theirs: 'theirs\n' }],
  })
  expect(await call('review.conflict', { worktreeId, path: 'thing' })).toMatchObject({
    mine: { content: { text: 'a thing of mine\n' } },
    theirs: { content: { files: ['thing/inside.txt'] } },
  })
  await expect(call('merge.continue', { worktreeId })).rejects.toMatchObject(OPEN)

  // A choice can be changed.
  await call('merge.resolve', { worktreeId, path: 'thing', take: take === 'mine' ? 'theirs' : 'mine' })
  for (const { path } of paused.conflicts) await call('merge.resolve', { worktreeId, path, take })
  await call('merge.continue', { worktreeId })
  expect(topic.git('diff', '--name-status', tips[take], 'HEAD')).toBe('')
  expect([topic.git('status', '--porcelain'), readFileSync(oddName(topic), 'utf8')]).toEqual([
    '',
    `${take}\n`,
  ])
  expect(await call('review.summary', topic)).toMatchObject({ behind: 0, paused: null })
})

async function pausedMerge() {
  const start = { 'a.txt': lines('first'), 'logo.bin': '\0', 'notes.txt': 'notes\n' }
  const { repo, create } = await addProject(spinney, createRepository(start))
  const topic = await create('topic')
  topic.commit({ 'a.txt': lines('mine'), 'logo.bin': '\0mine' })
  repo.commit({ 'a.txt': lines('theirs', 'their last'), 'logo.bin': '\0theirs', 'incoming.txt': 'new\n' })
  await spinney.json('update', 'topic')
  return { repo, topic, worktreeId: topic.worktreeId }
}

test('nothing gets round an open conflict, and the CLI says how to settle it', async () => {
  const { topic, worktreeId } = await pausedMerge()
  topic.git('add', 'a.txt')
  const { error } = await spinney.json('update', 'topic', '--continue')
  expect(error.message).toMatch(/a\.txt: changed on both sides.*markers\nlogo\.bin: cannot be merged/)
  expect(error.hint).toContain('`--theirs <file>` (main)')
  await expect(call('merge.resolve', { worktreeId, path: 'a.txt', take: 'file' })).rejects.toMatchObject(OPEN)
  for (const step of [
    () => call('review.stage', { worktreeId, paths: ['logo.bin'] }),
    () => call('review.unstage', { worktreeId, paths: ['incoming.txt'] }),
    () => call('review.commit', { worktreeId, message: 'Round it' }),
    () => call('review.amend', { worktreeId }),
  ])
    await expect(step()).rejects.toMatchObject({ code: 'operation-in-progress' })

  const [{ digest: shown }] = (await pausedIn(topic)).conflicts
  topic.write({ 'a.txt': `${topic.read('a.txt')}half done\n` })
  await expect(
    call('merge.resolve', { worktreeId, path: 'a.txt', take: 'mine', shown }),
  ).rejects.toMatchObject({
    code: 'changed-since-shown',
  })
  const { kept } = await spinney.json(
    'update',
    'topic',
    '--mine',
    'a.txt',
    '--resolved',
    'logo.bin',
    '--continue',
  )
  expect(new Checkout(kept[0]).read('a.txt')).toContain('half done')
  expect([topic.read('a.txt'), topic.git('status', '--porcelain')]).toEqual([lines('mine', 'their last'), ''])
})

test('Continue commits what was mended after a hook refused, and leaves unrelated edits out', async () => {
  const { repo, topic, worktreeId } = await pausedMerge()
  repo.write({ '.git/hooks/pre-commit': '#!/bin/sh\n! git grep --cached -q BAD\n' }, 0o755)
  await call('merge.resolve', { worktreeId, path: 'logo.bin', take: 'theirs' })
  topic.write({ 'a.txt': 'BAD\n', 'notes.txt': 'unrelated\n' })
  const before = topic.git('ls-files', '--stage')
  await expect(call('merge.continue', { worktreeId })).rejects.toMatchObject({ code: 'commit-failed' })
  expect(topic.git('ls-files', '--stage')).toBe(before)
  topic.write({ 'a.txt': 'good\n', 'incoming.txt': 'mended\n' })
  await call('merge.continue', { worktreeId })
  expect(topic.git('show', 'HEAD:a.txt', 'HEAD:incoming.txt')).toBe('good\nmended')
  expect([topic.git('status', '--porcelain'), topic.git('log', '-1', '--format=%B')]).toEqual([
    ' M notes.txt',
    'Merge main into topic',
  ])
})

test('a rebase that cannot commit is left as it was, and then stops at its next conflict', async () => {
  const { repo, create } = await addProject(spinney, createRepository({ 'a.txt': 'a\n', 'b.txt': 'b\n' }))
  const topic = await create('topic')
  topic.commit({ 'a.txt': 'mine\n' }, 'One')
  topic.commit({ 'b.txt': 'mine\n' }, 'Two')
  repo.commit({ 'a.txt': 'theirs\n', 'b.txt': 'theirs\n' })
  await spinney.json('update', 'topic', '--rebase')
  repo.write({ '.git/hooks/prepare-commit-msg': '#!/bin/sh\nrm -- "$0"; false\n' }, 0o755)
  const before = topic.write({ 'a.txt': 'both\n' }).git('ls-files', '--stage')
  await expect(call('merge.continue', topic)).rejects.toMatchObject({ code: 'git-failed' })
  expect(topic.git('ls-files', '--stage')).toBe(before)
  await expect(call('merge.continue', topic)).rejects.toMatchObject({ code: 'merge-conflict' })
  expect(await pausedIn(topic)).toMatchObject({
    step: { subject: 'Two', number: 2, total: 2 },
    conflicts: [{ path: 'b.txt' }],
  })
})

test('cherry-picks and reverts from a terminal are settled the same way', async () => {
  const { repo, create } = await addProject(spinney, createRepository({ 'a.txt': 'a\n' }))
  const topic = await create('topic')
  const { worktreeId } = topic
  const first = topic.commit({ 'a.txt': 'mine\n' })
  const picks = [
    repo.commit({ 'a.txt': 'one\n' }),
    repo.commit({ 'a.txt': 'two\n' }),
    repo.commit({ 'b.txt': '' }),
  ]
  expect(() => topic.git('cherry-pick', ...picks)).toThrow()
  expect(await pausedIn(topic)).toMatchObject({ operation: 'cherry-pick', mine: 'topic', theirs: 'main' })
  expect((await spinney.json('update', 'topic', '--mine', 'a.txt', '--continue')).error.code).toBe(
    'merge-conflict',
  )
  await spinney.json('update', 'topic', '--theirs', 'a.txt', '--continue')
  expect([topic.read('a.txt'), topic.has('b.txt'), await pausedIn(topic)]).toEqual(['two\n', true, null])

  expect(() => topic.git('revert', '--no-edit', first)).toThrow()
  expect((await call('review.summary', topic)).paused).toBe('revert')
  await call('merge.resolve', { worktreeId, path: 'a.txt', take: 'theirs' })
  await call('merge.continue', { worktreeId })
  expect([topic.git('show', 'HEAD:a.txt'), topic.git('status', '--porcelain')]).toEqual(['a', ''])
})

test('taking a file refuses to replace a folder that holds untracked work', async () => {
  const { repo, create } = await addProject(spinney)
  const topic = await create('topic')
  topic.commit({ thing: 'a file\n' })
  repo.commit({ 'thing/inside.txt': 'inside\n' })
  await spinney.json('update', 'topic')
  topic.write({ 'thing/draft.txt': 'draft\n' })
  expect((await spinney.json('update', 'topic', '--mine', 'thing')).error.code).toBe('files-in-the-way')
  rmSync(join(topic.path, 'thing/draft.txt'))
  await spinney.json('update', 'topic', '--mine', 'thing', '--continue')
  expect(topic.git('show', 'HEAD:thing')).toBe('a file')
})

test('a submodule’s folder follows the side that is taken, and a file’s own markers are no conflict', async () => {
  const library = createRepository()
  const [start, mine] = [library.git('rev-parse', 'HEAD'), library.commit({ 'mine.txt': '' })]
  library.git('switch', '-qc', 'other', start)
  const theirs = library.commit({ 'theirs.txt': '' })
  const guide = (first: string) => lines(first, '<<<<<<< is how a conflict starts')
  const { repo, create } = await addProject(spinney, createRepository({ 'guide.md': guide('first') }))
  const topic = await create('topic')
  for (const [side, commit, word] of [
    [topic, mine, 'mine'],
    [repo, theirs, 'theirs'],
  ] as const) {
    side.git('clone', '-q', library.path, 'library')
    side.git('-C', 'library', 'checkout', '-q', commit)
    side.commit({ 'guide.md': guide(word) })
  }
  await spinney.json('update', 'topic')
  topic.write({ 'guide.md': guide('both') })
  await spinney.json('update', 'topic', '--theirs', 'library', '--continue')
  expect([topic.git('rev-parse', 'HEAD:library'), topic.git('status', '--porcelain')]).toEqual([theirs, ''])
})

test('taking one name of a file that was renamed differently keeps the edits of both sides', async () => {
  const { repo, create } = await addProject(spinney, createRepository({ 'old.txt': lines('first') }))
  const topic = await create('topic')
  topic.git('mv', 'old.txt', 'mine.txt')
  topic.commit({ 'mine.txt': lines('mine') })
  repo.git('mv', 'old.txt', 'theirs.txt')
  repo.commit({ 'theirs.txt': lines('first', 'fix') })
  await spinney.run(['update', 'topic'])
  await spinney.json('update', 'topic', '--mine', 'old.txt', '--continue')
  expect([topic.git('ls-files'), topic.read('mine.txt')]).toEqual(['mine.txt', lines('mine', 'fix')])
})
