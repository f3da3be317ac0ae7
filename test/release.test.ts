// What format version 1 stored, and what it left running, under today's Spinney.
import { spawn } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, onTestFinished, test } from 'vitest'
import { migrations } from '../src/main/platform/store/migrations.ts'
import { awaitLink } from '../src/sockets/link.ts'
import { registerLaneAgent } from './support/lanes.ts'
import { unpackRelease } from './support/release.ts'
import { Checkout } from './support/repository.ts'
import { Spinney } from './support/spinney.ts'

function open({ home, repo }) {
  const spinney = Object.assign(new Spinney(process.env, home), { cwd: repo.path })
  onTestFinished(() => spinney.stop())
  return spinney
}

test('the released migrations are frozen', () => {
  const digest = createHash('sha256').update(migrations().slice(0, 18).join('').replaceAll('\r', ''))
  expect(digest.digest('hex')).toBe('7ac577e8ebe5b240a017c5dafaea17a110083380a62ea8cfe4f850125652d3e6')
})

test('a new database and one that was upgraded have the same tables', async () => {
  const release = unpackRelease()
  await open(release).json('list')
  const fresh = new DatabaseSync(':memory:')
  for (const script of migrations()) fresh.exec(script)
  const upgraded = new DatabaseSync(join(release.home, 'spinney.db'), { readOnly: true })
  const tables = (database: DatabaseSync) =>
    database
      .prepare('SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name')
      .all()
      .map(({ sql }) => String(sql).replace(/\s+/g, ' '))
  expect(tables(upgraded)).toEqual(tables(fresh))
  upgraded.close()
})

test('a released data folder opens whole, and its group, trash and undo carry on', async () => {
  const release = unpackRelease()
  const spinney = open(release)
  const { call } = spinney
  const kept = await call('worktrees.find', { cwd: release.repo.path, name: 'kept' })
  const { id: worktreeId, projectId } = kept
  expect(kept).toMatchObject({ title: 'Keep this', preparation: { state: 'ready' }, ports: { count: 100 } })
  expect(await call('settings.get', {})).toMatchObject({ theme: 'light', maxAgents: 5 })
  expect(await call('setup.show', { projectId })).toMatchObject({ trusted: true })
  expect(await call('agents.list', { worktreeId })).toMatchObject([{ name: 'echo', state: 'exited' }])
  expect(await call('comments.list', { worktreeId })).toMatchObject([{ text: 'Why?' }])
  expect(await call('threads.read', { worktreeId })).toMatch(
    /# Export\n\nGo by CSV[^]*Write the header[^]*dead end/,
  )
  await call('threads.writePlan', { worktreeId, plan: 'Go by JSON.' })
  expect(await call('threads.planVersions', { worktreeId })).toMatchObject([
    { version: 2, author: 'User' },
    { version: 1, author: null, writtenAt: null, firstLine: 'Go by CSV.' },
  ])
  expect(await call('secrets.list', { projectId })).toMatchObject([
    { name: 'KEY', api: { origin: 'https://api.example.com' }, grants: [{}] },
  ])
  expect(await call('landing.list', { projectId })).toMatchObject([
    { branch: 'failing', state: 'checks-failed' },
  ])

  const { discard } = await call('review.undoable', { worktreeId })
  await call('review.undoDiscard', { worktreeId, id: discard!.id })
  expect(new Checkout(kept.path).read('a.txt')).toBe('discarded\n')

  const [{ id }] = await call('trash.list', {})
  const restored = new Checkout((await call('trash.restore', { id })).path)
  expect(['committed.txt', 'draft.txt', '.env'].map((name) => restored.read(name))).toEqual([
    'committed\n',
    'draft\n',
    'NAME=edited\n',
  ])

  expect(await spinney.json('status')).toMatchObject([
    { state: 'paused', lanes: [{ id: 'api', failures: 1 }, { phase: 'review' }] },
  ])
  await registerLaneAgent(spinney, {})
  expect(await spinney.json('orchestrate', 'resume')).toMatchObject({
    lanes: [{ phase: 'landed' }, { phase: 'landed' }],
  })
  expect([release.repo.read('api.txt'), release.repo.read('docs.txt')]).toEqual(['api\n', 'docs\n'])
})

test('a released terminal host is taken over, with its agent, that agent’s token and its app', async () => {
  const release = unpackRelease()
  const env = { ...process.env, SPINNEY_HOME: release.home }
  const program = spawn(process.execPath, [release.terminalHost], { env, stdio: 'ignore' })
  onTestFinished(() => void program.kill())
  const link = (await awaitLink(release.home, 'terminals', () => program.exitCode !== null))!
  expect(link).toMatchObject({ version: 1 })
  const { id: agentId, terminalId, worktreeId, token } = release.agents.find(({ name }) => name === 'echo')
  const start = (terminal: object) =>
    link.call('start', { worktreeId, argv: ['cat'], cwd: release.home, env, ...terminal })
  const { pid } = await start({ id: terminalId, kind: 'agent', name: 'echo' })
  await start({ id: 'abcdef12-20123', kind: 'app', name: 'app' })
  await start({ id: 'abcdef13', kind: 'setup', name: 'Checks' })
  link.close()

  const spinney = open(release)
  const { call } = spinney
  expect(await call('agents.list', { worktreeId })).toMatchObject([{ id: agentId, pid }])
  // The checks that nobody waits for any more are ended.
  await expect
    .poll(() => call('terminals.list', { worktreeId }))
    .toMatchObject([{ kind: 'agent' }, { port: 20123 }])
  await call('terminals.write', { terminalId, data: 'still here\r' })
  const again = (await awaitLink(release.home, 'terminals', () => true))!
  await expect
    .poll(() => again.call('text', { id: terminalId, lines: 50 }))
    .toMatch(/still here\s+still here/)
  again.close()

  const asAgent = (...args: string[]) =>
    spinney.run(['--json', ...args], { env: { SPINNEY_AGENT_TOKEN: token } })
  const { path } = await call('worktrees.find', { cwd: release.repo.path, name: 'kept' })
  expect(JSON.parse((await asAgent('-C', path, 'note', 'add', 'Taken over')).stdout)).toMatchObject({
    author: 'echo in Keep this',
  })
  expect(JSON.parse((await asAgent('trust')).stdout).error.code).toBe('user-only')
  const shell = await call('terminals.open', { worktreeId })
  expect([shell.exitCode, program.exitCode]).toEqual([null, null])
})

test('any one stored record may be damaged: it is set aside and reported, and the rest opens', async () => {
  const release = unpackRelease()
  const database = new DatabaseSync(join(release.home, 'spinney.db'))
  database.exec(`
    UPDATE settings SET value = '"purple"' WHERE key = 'theme';
    UPDATE agents SET record = '{"id": ' WHERE record ->> 'name' = 'echo';
    UPDATE agentCommands SET command = '7' WHERE name = 'echo';
    UPDATE tasks SET record = '{}' WHERE record ->> 'title' = 'Build docs';
    UPDATE tasks SET record = 'not JSON' WHERE record ->> 'title' = 'Write the header';
    UPDATE journal SET entry = '{"type": "from-the-future"}' WHERE entry ->> 'type' = 'check-failed';
    UPDATE worktrees SET preparation = '[]' WHERE branch = 'kept';
    UPDATE worktrees SET source = '{' WHERE branch = 'failing';
    UPDATE landings SET entry = json_set(entry, '$."$version"', 9);
    UPDATE lineComments SET comment = 'null';
    UPDATE snapshots SET details = '{"label": 1}' WHERE name GLOB 'discard-*';
    UPDATE secrets SET api = '{}';
    UPDATE trash SET record = ''`)
  database.close()
  const spinney = Object.assign(open(release), { mayHaveBadRecords: true })
  const { call } = spinney
  const { stderr } = await spinney.run(['list'])
  expect(stderr).toMatch(/record of an agent.* could not be read, and was set aside as/)

  const {
    id: worktreeId,
    projectId,
    preparation,
  } = await call('worktrees.find', { cwd: release.repo.path, name: 'kept' })
  expect(preparation.warnings).toEqual([expect.stringContaining('could not be read')])
  expect(await call('settings.get', {})).toMatchObject({ theme: 'system', maxAgents: 5 })
  expect((await call('agents.programs', {})).flatMap(({ name, command }) => (command ? [name] : []))).toEqual(
    ['scripted'],
  )
  expect((await call('tasks.all', { projectId })).map(({ title }) => title)).toEqual(['Build api'])
  expect(await call('threads.read', { worktreeId })).toContain('Go by CSV')
  expect(await call('secrets.list', { projectId })).toMatchObject([{ name: 'KEY', api: null }])
  expect((await spinney.json('run', 'failing')).error.code).toBe('fork-not-trusted')
  expect(
    await Promise.all([
      call('groups.list', { projectId }),
      call('landing.list', { projectId }),
      call('comments.list', { worktreeId }),
      call('trash.list', {}),
      call('review.undoable', { worktreeId }).then(({ discard }) => discard),
    ]),
  ).toEqual([[], [], [], [], null])

  const folder = join(release.home, 'set-aside')
  const aside = readdirSync(folder).map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')))
  expect(aside).toHaveLength(13)
  expect(aside).toContainEqual({ what: 'a task', record: 'not JSON', fault: expect.any(String) })
  expect(
    existsSync(join(release.home, 'trash', readdirSync(join(release.home, 'trash'))[0], 'files/draft.txt')),
  ).toBe(true)
  await call('machine.takeNews', {})
  await call('tasks.all', { projectId })
  expect(await call('machine.takeNews', {})).toEqual([])
})
