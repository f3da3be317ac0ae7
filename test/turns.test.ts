import { chmodSync, statSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { afterAll, expect, test } from 'vitest'
import { addProject } from './support/project.ts'
import { createRepository } from './support/repository.ts'
import { startShellAgent } from './support/shell-agent.ts'
import { Spinney } from './support/spinney.ts'

const spinney = new Spinney()
const { call } = spinney
afterAll(() => spinney.stop())

const TEXT = Array.from({ length: 30 }, (_, index) => `line ${index + 1}\n`).join('')
const edited = (...lines: number[]) =>
  lines.reduce((text, line) => text.replace(`line ${line}\n`, `edit ${line}\n`), TEXT)

async function open(files: Record<string, string> = { 'a.txt': TEXT }) {
  const { repo, create } = await addProject(spinney, createRepository(files))
  const topic = await create('topic')
  const { worktreeId } = topic
  const preview = (undoId?: string) => call('review.previewUndo', { worktreeId, undoId })
  return {
    repo,
    topic,
    worktreeId,
    preview,
    listed: async () => (await preview()).files.map(({ path }) => path),
    appears: (path: string) => expect.poll(() => topic.has(path)).toBe(true),
    undoIds: async () => (await call('review.undoable', { worktreeId })).undoneTurns.map(({ id }) => id),
    undo: async (leaveOut: string[] = []) =>
      call('review.undoTurn', { worktreeId, undone: true, shown: (await preview()).digest, leaveOut }),
    redo: async (undoId: string) =>
      call('review.undoTurn', { worktreeId, undone: false, undoId, shown: (await preview(undoId)).digest }),
    /** The test itself makes the agent's edits. */
    async turn(work: () => unknown) {
      const agent = await startShellAgent(spinney, worktreeId, 'exec sleep 600')
      await work()
      await agent.close()
      await expect.poll(async () => (await call('review.undoable', { worktreeId })).turn).toBe('done')
    },
    async save(path: string, text: string) {
      const { version } = await call('files.read', { worktreeId, path })
      await call('files.write', { worktreeId, path, text, version })
    },
  }
}

test('an undo leaves out what the user saved, discarded and merged in during the turn', async () => {
  const { repo, topic, worktreeId, turn, save, preview, undo } = await open(
    Object.fromEntries(['both', 'mine', 'tangled', 'draft'].map((name) => [name, TEXT])),
  )
  topic.write({ draft: edited(1) })
  repo.commit({ 'from-base': 'x' })
  await turn(async () => {
    topic.write({ both: edited(2), tangled: edited(2), made: 'x' })
    await save('both', edited(2, 28))
    await save('mine', edited(5))
    await save('tangled', edited(2).replace('edit 2', 'my 2'))
    await call('review.discard', { worktreeId, paths: ['draft'] })
    await spinney.json('update', 'topic')
    topic.write({ both: edited(2, 15, 28) })
  })
  expect(await preview()).toMatchObject({
    files: [
      { path: 'both', effect: 'change' },
      { path: 'made', effect: 'delete' },
    ],
    leftAlone: [{ path: 'tangled', reason: 'edited-by-user' }],
    yours: ['both', 'draft', 'from-base', 'mine', 'tangled'],
  })
  await undo()
  expect(['both', 'mine', 'draft', 'from-base'].map((path) => topic.read(path))).toEqual([
    edited(28),
    edited(5),
    TEXT,
    'x',
  ])
  expect([topic.read('tangled').includes('my 2'), topic.has('made')]).toEqual([true, false])
})

test('each message to an agent with no hooks is a turn, however short, and keys stay in order', async () => {
  const { worktreeId, appears, listed, topic } = await open()
  const agent = await startShellAgent(spinney, worktreeId, 'touch first')
  await appears('first')
  await Promise.all([...'touch second\rtouch thi'].map(agent.type))
  await appears('second')
  await agent.type('rd\r')
  await appears('third')
  await agent.isDone()
  expect(await listed()).toEqual(['third'])

  topic.write({ 'between-turns': 'x' })
  await call('agents.send', { worktreeId, text: 'touch fourth' })
  await agent.type('\r')
  await appears('fourth')
  await agent.isDone()
  expect([await listed(), (await agent.describe()).turns]).toEqual([['fourth'], 4])
  await agent.close()
})

test('neither an answer to a prompt nor a silence splits a turn', async () => {
  const { worktreeId, appears, listed, topic, save } = await open()
  const agent = await startShellAgent(spinney, worktreeId)
  const think = 'until [ -e go ]; do sleep 0.1; done; rm go'
  await agent.type(`touch one; printf 'Go on? [y/n] '; read -r _; touch two; ${think}; touch three\r`)
  await appears('one')
  await agent.isDone()
  await agent.type('y\r')
  await appears('two')
  await agent.isDone()
  await save('a.txt', edited(1))
  topic.write({ go: '' })
  await expect.poll(() => listed().catch(() => [])).toEqual(['one', 'three', 'two'])
  await agent.close()
})

test('an undo does only what was shown, and is taken back after later turns, edits and a restart', async () => {
  const { topic, worktreeId, turn, preview, undo, redo, undoIds } = await open({ a: TEXT, b: TEXT, c: TEXT })
  await turn(() => topic.write({ a: edited(2), b: edited(2), outside: 'from an editor' }).git('rm', 'c'))
  const { digest: shown } = await preview()
  topic.write({ a: edited(2, 28) })
  await expect(call('review.undoTurn', { worktreeId, undone: true, shown })).rejects.toMatchObject({
    code: 'files-changed',
  })
  await undo(['outside'])
  expect(['a', 'b', 'c'].map((path) => topic.read(path))).toEqual([edited(28), TEXT, TEXT])
  expect(topic.has('outside')).toBe(true)

  await turn(() => topic.write({ b: TEXT.replace('line 2\n', 'newer\n') }))
  await spinney.killHost()
  topic.git('gc', '-q', '--prune=now')
  const [first] = await undoIds()
  expect((await preview(first)).leftAlone).toEqual([{ path: 'b', reason: 'edited-since' }])
  await redo(first)
  expect([topic.read('a'), topic.has('c')]).toEqual([edited(2, 28), false])
  expect(topic.read('b')).toContain('newer')

  await undo()
  await redo(first)
  expect([topic.read('b'), (await undoIds()).includes(first)]).toEqual([edited(2), false])
})

test('files that no snapshot holds are named and never touched', async () => {
  const { topic, turn, preview, undo } = await open({ '.gitignore': '.env\n', swapped: 'a file' })
  const resize = (path: string, bytes: number) => truncateSync(join(topic.path, path), bytes)
  topic.write({ '.env': 'KEY=1', shrinks: '', grows: 'small', stays: '' })
  for (const path of ['shrinks', 'stays']) resize(path, 51e6)
  await turn(() => {
    topic.git('rm', 'swapped')
    topic.write({ '.gitignore': '', shrinks: 'small', 'swapped/new': 'x' })
    resize('grows', 51e6)
  })
  topic.write({ 'swapped/later': 'mine' })
  expect((await preview()).leftAlone).toEqual([
    { path: '.env', reason: 'ignored' },
    { path: 'grows', reason: 'too-large' },
    { path: 'shrinks', reason: 'too-large' },
    { path: 'swapped', reason: 'edited-since' },
  ])
  await undo()
  expect(['.env', 'shrinks', 'swapped/later'].map((path) => topic.read(path))).toEqual([
    'KEY=1',
    'small',
    'mine',
  ])
  expect(statSync(join(topic.path, 'grows')).size).toBe(51e6)
  expect(topic.git('cat-file', '--batch-all-objects', '--batch-check')).not.toContain('51000000')
})

test('a turn that the earlier release undid is taken back, also after a later one', async () => {
  const { topic, worktreeId, turn, redo, undoIds } = await open()
  await turn(() => topic.write({ 'a.txt': edited(2) }))
  topic.write({ 'a.txt': TEXT })
  const database = new DatabaseSync(join(spinney.home, 'spinney.db'), { timeout: 5000 })
  database
    .prepare(`UPDATE snapshots SET details = '{"undone":true}' WHERE worktreeId = ? AND name = 'turn'`)
    .run(worktreeId)
  database.close()

  await turn(() => topic.write({ later: 'x' }))
  await redo((await undoIds())[0])
  expect([topic.read('a.txt'), topic.has('later')]).toEqual([edited(2), true])
})

test('an undo keeps modes, and names the files that Git could not give back', async () => {
  const { topic, worktreeId, turn, preview, undo } = await open({
    '.gitattributes': '*.nb filter=strip\n',
    'results.nb': TEXT,
    'plain.nb': TEXT,
    local: TEXT,
  })
  topic.git('config', 'filter.strip.clean', "sed '/^OUT/d'")
  topic.git('update-index', '--skip-worktree', 'local')
  topic.write({ key: 'mine' }, 0o600)
  chmodSync(join(topic.path, 'key'), 0o600)
  await turn(() =>
    topic.write({ 'results.nb': edited(1), 'plain.nb': edited(1), local: edited(1, 2), key: 'theirs' }),
  )
  topic.write({ 'results.nb': `${edited(1)}OUT my results\n` })
  expect((await preview()).leftAlone).toEqual([
    { path: 'local', reason: 'ignored' },
    { path: 'results.nb', reason: 'filtered' },
  ])
  await undo()
  expect([topic.read('plain.nb'), topic.read('key')]).toEqual([TEXT, 'mine'])
  expect(statSync(join(topic.path, 'key')).mode & 0o777).toBe(0o600)
  await expect(call('review.discard', { worktreeId, paths: ['results.nb'] })).rejects.toMatchObject({
    code: 'hidden-by-filter',
  })
  expect(topic.read('results.nb')).toContain('OUT my results')
})
