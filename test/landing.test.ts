import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { startGitHub } from './support/github.ts'
import { registerListener } from './support/listener.ts'
import { addProject, startSpinney } from './support/project.ts'
import { createRepository } from './support/repository.ts'
import { temporaryFolder } from './support/sandbox.ts'
import { Spinney } from './support/spinney.ts'

const shared = new Spinney()
let listener
beforeAll(async () => void (listener = await registerListener(shared)))
afterAll(() => shared.stop())

/** Its check fails when two features are there together, logs the commit it ran on, and waits while `hold` exists. */
async function start(spinney = shared, prepare = (repo) => repo) {
  const folder = temporaryFolder()
  const [log, hold] = [join(folder, 'log'), join(folder, 'hold')]
  const setup = {
    include: ['.env'],
    setup: ['touch built.log'],
    cleanup: [`touch '${folder}/cleaned'`],
    checks: [
      `test -e .env && test -e built.log && git rev-parse HEAD >> '${log}'; while [ -e '${hold}' ]; do sleep 0.05; done`,
      'if [ -e rename.txt ] && [ -e caller.txt ]; then echo "total is not a $(echo function)"; exit 3; fi',
    ],
  }
  const files = {
    'a.txt': 'a\n',
    '.gitignore': '.env\n*.log\n',
    '.spinney/worktree.json': JSON.stringify(setup),
  }
  const project = await addProject(spinney, prepare(createRepository(files).write({ '.env': '' })))
  await project.trust()
  return {
    ...project,
    cleaned: () => existsSync(join(folder, 'cleaned')),
    tested: () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []),
    hold: () => writeFileSync(hold, ''),
    release: () => rmSync(hold),
    stateOf: async () =>
      (await spinney.call('landing.list', { projectId: project.projectId })).map(({ state }) => state),
    async branch(name: string, files: Record<string, string>) {
      const worktree = await project.create(name)
      worktree.commit(files, name)
      return worktree
    },
  }
}
const ended = (spinney: Spinney, { worktreeId }) => spinney.call('landing.wait', { worktreeId })

test('of two branches that pass alone and fail together, the first lands and the second goes back', async () => {
  const { repo, call, branch, create, tested, cleaned } = await start()
  const other = repo.addRemote()
  const rename = await branch('rename', { 'rename.txt': '', 'a.txt': 'renamed\n' })
  // It weakens the checks on its own branch, which must not count.
  const caller = await branch('caller', { 'caller.txt': '', '.spinney/worktree.json': '{}' })
  const clash = await branch('clash', { 'a.txt': 'clash\n' })
  await branch('last', { 'last.txt': '' })
  const bystander = await create('bystander')
  await call('settings.update', { sendFailuresBack: true })

  const { code, stdout } = await shared.run([
    '--json',
    'land',
    'rename',
    'caller',
    'clash',
    'last',
    '--update',
    '--push',
  ])
  await call('settings.update', { sendFailuresBack: false })
  expect([code, JSON.parse(stdout).map(({ result }) => result)]).toEqual([
    1,
    ['landed', 'checks-failed', 'conflict', 'landed'],
  ])
  const main = repo.git('rev-parse', 'main')
  expect([tested().length, tested().at(-1), other.git('ls-remote', 'origin', 'main').split('\t')[0]]).toEqual(
    [3, main, main],
  )
  expect([repo.has('rename.txt'), repo.has('caller.txt'), repo.git('status', '--porcelain')]).toEqual([
    true,
    false,
    '',
  ])
  await expect.poll(() => listener.heard(caller.worktreeId)).toContain('> total is not a function')
  await expect.poll(() => listener.heard(clash.worktreeId)).toContain('conflicts with main in a.txt')
  expect(caller.has('last.txt')).toBe(false)
  expect([bystander.has('last.txt'), clash.git('status', '--porcelain')]).toEqual([true, ''])
  expect([readdirSync(dirname(rename.path)).filter((name) => name.includes('scratch')), cleaned()]).toEqual([
    [],
    true,
  ])
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(6)
})

test('a base that moves is tested again, files in the way are waited for, and an edit or a cancel stops it', async () => {
  const { repo, call, branch, create, tested, hold, release, stateOf } = await start()
  const topic = await branch('topic', { 'a.txt': 'topic\n' })
  const worktreeIds = [topic.worktreeId]
  const before = repo.git('rev-parse', 'main')
  await expect(
    call('landing.add', { worktreeIds: [...worktreeIds, (await create('empty')).worktreeId] }),
  ).rejects.toMatchObject({ code: 'nothing-to-merge' })
  expect(await stateOf()).toEqual([])

  hold()
  await call('landing.add', { worktreeIds })
  await expect.poll(tested).toHaveLength(1)
  expect(await shared.json('list')).toHaveLength(2)
  await shared.json('land', 'topic', '--cancel')
  expect((await ended(shared, topic)).state).toBe('cancelled')

  await call('landing.add', { worktreeIds })
  await expect.poll(tested).toHaveLength(2)
  topic.commit({ 'later.txt': '' })
  release()
  expect([(await ended(shared, topic)).state, repo.git('rev-parse', 'main')]).toEqual(['failed', before])

  hold()
  await call('landing.add', { worktreeIds })
  await expect.poll(tested).toHaveLength(3)
  repo.commit({ 'meanwhile.txt': '' })
  repo.write({ 'a.txt': 'unsaved\n' })
  release()
  await expect.poll(stateOf).toEqual(['waiting'])
  expect([(await call('landing.list', topic.worktree))[0].detail, repo.read('a.txt')]).toEqual([
    expect.stringContaining('in the way: a.txt'),
    'unsaved\n',
  ])
  repo.git('checkout', 'a.txt')
  expect(await ended(shared, topic)).toMatchObject({ state: 'landed', commit: tested()[3] })
  expect([tested().length, repo.git('rev-parse', 'main'), repo.has('meanwhile.txt')]).toEqual([
    4,
    tested()[3],
    true,
  ])
})

test('checks that outlast the time limit are ended, and count as failed', async () => {
  const { call, branch, hold } = await start()
  await branch('slow', { 'slow.txt': '' })
  hold()
  await call('settings.update', { checkMinutes: 0.05 })
  const results = await shared.json('land', 'slow')
  await call('settings.update', { checkMinutes: 30 })
  expect(results).toMatchObject([
    { result: 'checks-failed', detail: expect.stringMatching(/stopped after|ran out of time/) },
  ])
  expect((await call('host.status', {})).running.join()).not.toContain('Checks')
})

test('with no checks it says so, and an agent lands only with approval', async () => {
  const { repo, call, create } = await addProject(shared)
  const topic = (await create('topic', { agent: 'listener' })).write({ 'a.txt': '' })
  await expect.poll(() => listener.token(topic.worktreeId)).not.toBe('')
  const landing = shared.run(['land', 'topic', '--commit'], {
    env: { SPINNEY_AGENT_TOKEN: listener.token(topic.worktreeId) },
  })
  const question = async () =>
    (await call('inbox.list', {})).find(({ title }) => title === 'Land topic on main?')
  await expect.poll(question).toBeDefined()
  expect(repo.has('a.txt')).toBe(false)
  await call('inbox.answer', { id: (await question())!.id, choice: 'allow' })
  expect([await landing, repo.has('a.txt')]).toMatchObject([
    { code: 0, stderr: expect.stringContaining('No checks are configured') },
    true,
  ])
})

test('the queue survives a SIGKILL during the checks and just after the base moved, landing nothing twice', async () => {
  const spinney = startSpinney()
  const { repo, call, branch, tested, hold, release } = await start(spinney)
  const [one, two] = [await branch('one', { 'one.txt': '' }), await branch('two', { 'two.txt': '' })]
  hold()
  await call('landing.add', { worktreeIds: [one.worktreeId, two.worktreeId], squash: true })
  await expect.poll(tested).toHaveLength(1)
  await spinney.killHost()

  // Git runs this hook once the base has moved, and before the host hears of it.
  const { pid } = await call('host.status', {})
  repo.write({ '.git/hooks/post-merge': `#!/bin/sh\nrm "$0"\nkill -9 ${pid}\n` }, 0o755)
  const lost = ended(spinney, one)
  release()
  await expect(lost).rejects.toMatchObject({ code: 'host-lost' })
  await spinney.disconnect()

  expect([(await ended(spinney, one)).state, (await ended(spinney, two)).state]).toEqual(['landed', 'landed'])
  expect(repo.git('log', '--format=%s')).toBe('two\none\nStart')
  expect([tested().length, repo.git('worktree', 'list').split('\n').length]).toEqual([3, 3])
})

test('on a protected base it tests the same way, waits for the forge’s checks, and merges there', async () => {
  const github = await startGitHub()
  onTestFinished(github.stop)
  const { model } = github
  model.protectedBranches = ['main']
  const spinney = startSpinney({ ...process.env, ...github.env })
  const { repo, call, branch, tested, stateOf } = await start(spinney, (repo) => model.host(repo))
  const [rename, caller] = [
    await branch('rename', { 'rename.txt': '' }),
    await branch('caller', { 'caller.txt': '' }),
  ]
  const [before, head] = [repo.git('rev-parse', 'main'), rename.git('rev-parse', 'HEAD')]
  model.setCheckRun(head, 'ci', null)
  await call('landing.add', { worktreeIds: [rename.worktreeId] })
  await expect.poll(stateOf).toEqual(['waiting'])
  model.setCheckRun(head, 'ci', 'SUCCESS')
  expect(await ended(spinney, rename)).toMatchObject({
    state: 'landed',
    commit: model.bare().git('rev-parse', 'main'),
  })
  expect(await spinney.json('land', 'caller')).toMatchObject([{ result: 'checks-failed' }])
  expect([model.bare().git('log', '--format=%s', 'main'), repo.git('rev-parse', 'main')]).toEqual([
    'rename (#1)\nStart',
    before,
  ])
  expect([tested().length, caller.has('rename.txt'), github.violations]).toEqual([2, false, []])
})

test('a failure names its check, says whether the base fails alone, and waits in the inbox', async () => {
  const { repo, call, branch, projectId } = await start()
  const failures = async () =>
    (await call('inbox.list', {})).filter((item) => item.projectId === projectId && item.kind === 'failed')
  repo.commit({ 'rename.txt': '' })
  const caller = await branch('caller', { 'caller.txt': '' })
  await call('landing.add', { worktreeIds: [caller.worktreeId] })
  expect((await ended(shared, caller)).detail).toMatch(/if \[ -e rename.txt.*main alone passes/)
  await expect.poll(failures).toMatchObject([{ title: 'Did not land on main' }])
  caller.commit({ more: '' })
  await shared.json('list')
  await expect.poll(failures).toEqual([])

  repo.commit({ 'caller.txt': '' })
  await call('landing.add', { worktreeIds: [caller.worktreeId] })
  expect((await ended(shared, caller)).detail).toContain('main alone fails too')
})

test('only a landing whose own merge was tested says that it passed', async () => {
  const { call, create, repo } = await start()
  async function land(branch: string, beforehand = () => {}) {
    const worktree = await create(branch)
    worktree.commit({ [`${branch}.txt`]: 'new\n' })
    beforehand()
    await call('landing.add', { worktreeIds: [worktree.worktreeId] })
    return call('landing.wait', worktree)
  }
  expect(await land('queued')).toMatchObject({ state: 'landed', passedAsLanded: true })
  const merge = () => repo.git('merge', '-q', 'by-hand')
  expect(await land('by-hand', merge)).toMatchObject({
    state: 'landed',
    checked: true,
    passedAsLanded: false,
  })
})
