import { execFileSync } from 'node:child_process'
import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { CAN_MOUNT, withMount } from '../bench/loop-mount.ts'
import { addProject, startProject } from './support/project.ts'
import { temporaryFolder } from './support/sandbox.ts'
import { Spinney } from './support/spinney.ts'

test('a damaged database is set aside, the last backup restored, and the user told once', async () => {
  const { spinney, create } = await startProject()
  const { worktree } = await create('kept', { task: 'Remember this' })
  const database = join(spinney.home, 'spinney.db')
  const damages = [
    () =>
      writeFileSync(database, 'not a database, though long enough to be read as the header of one'.repeat(9)),
    () => writeFileSync(database, ''),
    () => {
      const file = openSync(database, 'r+')
      writeSync(file, Buffer.alloc(statSync(database).size / 2, 0xa5), 0, undefined, 8192)
      closeSync(file)
    },
  ]
  await spinney.disconnect()
  for (const damage of damages) {
    await spinney.run(['host', 'stop'])
    damage()
    const damaged = readFileSync(database)
    const { stdout, stderr } = await spinney.run(['--json', 'list'])
    expect(JSON.parse(stdout)).toMatchObject([{ id: worktree.id, title: 'Remember this', managed: true }])
    const [, aside] = /set aside as (.*\.db)\. The backup of .* was restored/.exec(stderr)!
    expect(readFileSync(aside).equals(damaged)).toBe(true)
  }
  await spinney.run(['host', 'stop'])
  expect((await spinney.run(['list'])).stderr).toBe('')

  await spinney.run(['host', 'stop'])
  for (const name of ['spinney.db', 'spinney.backup.db'])
    writeFileSync(join(spinney.home, name), 'x'.repeat(5000))
  const { stdout, stderr } = await spinney.run(['--json', 'list'])
  expect([JSON.parse(stdout), stderr]).toMatchObject([
    [{ branch: 'kept', managed: false }],
    expect.stringContaining('starts empty'),
  ])
})

test('a repository that is moved or deleted while open loses nothing, and is found again', async () => {
  const { spinney, call, create, repo, projectId } = await startProject()
  const topic = (await create('topic', { task: 'Still here' })).write({ 'draft.md': 'Unsaved' })
  void call('host.watch', {}).catch(() => {})
  spinney.cwd = spinney.home

  renameSync(repo.path, `${repo.path}-moved`)
  expect(await call('projects.list', {})).toMatchObject([{ missing: true }])
  await expect(create('another')).rejects.toMatchObject({ code: expect.stringMatching(/missing/) })
  await expect(call('cleanup.remove', { worktreeId: topic.worktreeId, force: true })).rejects.toMatchObject({
    code: expect.stringMatching(/missing/),
  })
  renameSync(`${repo.path}-moved`, repo.path)
  expect((await call('worktrees.list', { projectId })).map(({ title }) => title)).toEqual([
    'main',
    'Still here',
  ])

  rmSync(repo.path, { recursive: true })
  expect(await spinney.json('doctor')).toContainEqual(
    expect.objectContaining({ name: 'Project shop', state: 'warning' }),
  )
  await call('projects.remove', { projectId })
  expect(topic.read('draft.md')).toBe('Unsaved')
})

test('a window hears that a repository has gone, and that it is back', async () => {
  const { call, create, repo } = await startProject()
  const { worktreeId } = await create('topic')
  let shownAsMissing
  const onItem = async ({ topic }) => {
    if (topic === 'projects') shownAsMissing = (await call('projects.list', {}).catch(() => []))[0]?.missing
  }
  void call('host.events', {}, { onItem }).catch(() => {})
  void call('host.watch', {}).catch(() => {})
  await expect.poll(() => shownAsMissing).toBe(false)

  const away = `${repo.path}-moved`
  for (const missing of [true, false, true]) {
    if (missing) renameSync(repo.path, away)
    else renameSync(away, repo.path)
    // Another change, which reaches the watcher before the file system's report does.
    if (missing) await call('worktrees.update', { worktreeId, pinned: true })
    await expect.poll(() => shownAsMissing).toBe(missing)
  }
})

test('after the terminal host crashes, its agents show as exited and new terminals work', async () => {
  const { call, create } = await startProject()
  await call('agents.register', { name: 'waits', command: ['cat'] })
  const topic = await create('topic', { agent: 'waits' })
  const { worktreeId } = topic
  const [{ pid }] = await call('agents.list', { worktreeId })
  const terminalHost = Number(execFileSync('ps', ['-o', 'ppid=', '-p', `${pid}`]))
  process.kill(terminalHost, 'SIGKILL')

  await expect.poll(() => call('agents.list', { worktreeId })).toMatchObject([{ state: 'exited' }])
  const { id: terminalId } = await call('terminals.open', { worktreeId })
  await call('terminals.write', { terminalId, data: 'touch alive\r' })
  await expect.poll(() => topic.has('alive')).toBe(true)
})

test.runIf(CAN_MOUNT)('a full disk is named, leaves nothing half made, and passes', () =>
  withMount('ext4', temporaryFolder(), 32_000_000, async (disk) => {
    const spinney = new Spinney(process.env, disk)
    try {
      const { call, create, repo, projectId } = await addProject(spinney)
      const kept = (await create('kept')).write({ 'draft.md': 'Unsaved' })
      const filler = join(disk, 'filler')
      expect(() => writeFileSync(filler, Buffer.alloc(32_000_000))).toThrow('ENOSPC')
      expect(() =>
        Array.from({ length: 9999 }, (_, index) => writeFileSync(`${filler}-${index}`, 'x')),
      ).toThrow('ENOSPC')

      await expect(create('no-room')).rejects.toMatchObject({ code: 'disk-full' })
      for (const name of readdirSync(disk)) if (name.startsWith('filler')) rmSync(join(disk, name))

      await expect
        .poll(async () => (await call('worktrees.list', { projectId })).map(({ branch }) => branch))
        .toEqual(['main', 'kept'])
      expect([repo.git('branch', '--list', 'no-room'), kept.read('draft.md')]).toEqual(['', 'Unsaved'])
      expect(existsSync((await create('no-room')).path)).toBe(true)
    } finally {
      await spinney.stop()
    }
  }),
)

test('a message past the limit is refused, and the host goes on', async () => {
  const { call, projectId } = await startProject()
  await expect(
    call('creation.suggestBranch', { projectId, task: 'x'.repeat(200_000) }),
  ).rejects.toMatchObject({ code: 'invalid-input' })
  await expect(call('views.save', { key: 'big', value: 'x'.repeat(60_000_000) })).rejects.toMatchObject({
    code: 'too-large',
  })
  expect(await call('views.all', {})).toEqual({})
})
