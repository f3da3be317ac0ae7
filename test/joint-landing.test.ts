import { readdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { startApiAndWeb } from './support/bundle-project.ts'
import { onceMainMoves, setupOf, WEB_SETUP } from './support/bundle.ts'

const results = ({ members }) => members.map(({ result }) => result)

test('one side of a contract is refused, and both land together', async () => {
  const { spinney, api, web, createTask } = await startApiAndWeb()
  const task = await createTask('rename')
  const bases = () => [api, web].map(({ repo }) => repo.git('rev-parse', 'main'))
  const before = bases()
  expect((await spinney.json('land', 'rename')).error.code).toBe('nothing-to-merge')
  task.api.commit({ 'greeting.json': '{"message":"Hello"}' })
  const [refused] = await spinney.json('land', 'rename')
  expect(refused).toMatchObject({
    result: 'checks-failed',
    detail: expect.stringMatching(/^web: /),
    output: expect.stringContaining('The API has no field text'),
  })
  expect([results(refused), bases()]).toEqual([['not-landed', 'skipped'], before])

  task.web.write({ 'field.txt': 'message' })
  expect((await spinney.json('land', 'rename')).error).toMatchObject({
    code: 'uncommitted-changes',
    message: expect.stringMatching(/^web: /),
  })
  const [landed] = await spinney.json('-C', web.repo.path, 'land', 'rename', '--commit', '-m', 'Rename it')
  expect([landed.detail, results(landed)]).toEqual(['Landed api on main, web on main.', ['landed', 'landed']])
  expect(landed.members.map(({ commit }) => commit)).toEqual(bases())
  expect(web.repo.read('field.txt')).toBe('message')
  expect(readdirSync(dirname(task.folder))).toEqual(['rename'])
  expect(await spinney.json('stale')).toMatchObject([{ reason: 'merged' }])
})

test('no base moves until every base can', async () => {
  const { spinney, call, api, web, renameField } = await startApiAndWeb()
  const task = await renameField('rename')
  web.repo.write({ 'field.txt': 'In the way' })
  await call('landing.add', { worktreeIds: [task.api.worktreeId] })
  const waiting = (text: string) => [{ state: 'waiting', detail: expect.stringContaining(text) }]
  await expect
    .poll(() => call('landing.list', api))
    .toMatchObject(waiting('web: The checkout of main has uncommitted files'))
  web.repo.write({ '.git/index.lock': '', 'field.txt': 'text\n' })
  await expect.poll(() => call('landing.list', web)).toMatchObject(waiting('index.lock'))
  expect(api.repo.read('greeting.json')).toContain('text')

  // Meanwhile an ordinary landing passes it.
  ;(await api.create('small')).commit({ 'small.txt': '' })
  expect(await spinney.json('land', 'small')).toMatchObject([{ result: 'landed' }])
  rmSync(join(web.repo.path, '.git/index.lock'))
  expect(await call('landing.wait', task.web)).toMatchObject({ state: 'landed', passedAsLanded: true })
  expect([api.repo.has('small.txt'), api.repo.read('greeting.json')]).toEqual([true, '{"message":"Hello"}\n'])
})

test('a kill between the two bases is finished by the next host, at the commits that were tested', async () => {
  const { spinney, call, api, web, renameField } = await startApiAndWeb()
  const task = await renameField('rename')
  const { pid } = await call('host.status', {})
  onceMainMoves(api.repo, `kill -9 ${pid}`)
  await call('landing.add', { worktreeIds: [task.api.worktreeId] })
  await expect(call('landing.wait', task.api)).rejects.toMatchObject({ code: 'host-lost' })
  expect([api.repo.read('greeting.json'), web.repo.read('field.txt')]).toEqual([
    '{"message":"Hello"}\n',
    'text\n',
  ])

  const tested = task.web.git('rev-parse', 'HEAD')
  task.web.commit({ 'later.txt': '' })
  await spinney.disconnect()
  expect(await call('landing.wait', task.web)).toMatchObject({ state: 'landed', passedAsLanded: true })
  expect(web.repo.git('rev-parse', 'main')).toBe(tested)
})

test('a base that moves in between is tested again, and the landing says which members are through', async () => {
  const { spinney, call, api, web, renameField } = await startApiAndWeb()
  const task = await renameField('rename')
  onceMainMoves(
    api.repo,
    `cd '${web.repo.path}' && echo 'process.exit(1)' >> contract.js && git commit -qam Break`,
  )
  const [half] = await spinney.json('land', 'rename')
  expect([half.result, results(half)]).toEqual(['checks-failed', ['landed', 'not-landed']])
  expect(half.detail).toMatch(/^Landed: api on main\. Not landed: web\. web: The check/)
  expect((await call('inbox.list', {})).map(({ title }) => title)).toEqual(['Landed only in part'])

  web.repo.git('revert', '--no-edit', 'HEAD')
  const [rest] = await spinney.json('land', 'rename')
  expect([rest.detail, results(rest)]).toEqual([
    'Landed web on main. api had landed before.',
    ['skipped', 'landed'],
  ])
  expect(web.repo.read('field.txt')).toBe(task.web.read('field.txt'))
})

test('the bases move in the order that was set, and a read-only member is only tested', async () => {
  const { spinney, api, web, renameField } = await startApiAndWeb()
  await renameField('rename')
  await spinney.json('repos', 'rename', '--read-only', 'web')
  const [refused] = await spinney.json('land', 'rename')
  expect([refused.result, results(refused)]).toEqual(['checks-failed', ['not-landed', 'skipped']])

  await spinney.json('repos', 'rename', '--writable', 'web', '--order', 'web,api')
  onceMainMoves(web.repo, `cp '${api.repo.path}/greeting.json' .git/api-then`)
  expect(await spinney.json('land', 'rename')).toMatchObject([{ result: 'landed' }])
  expect(web.repo.read('.git/api-then')).toBe('{"text":"Hello"}\n')
})

test('--only lands one member, tested beside the others’ bases', async () => {
  const { spinney, api, web, renameField, createTask } = await startApiAndWeb()
  await renameField('rename')
  expect(await spinney.json('-C', web.repo.path, 'land', 'rename', '--only')).toMatchObject([
    { result: 'checks-failed' },
  ])
  const task = await createTask('docs')
  for (const member of [task.api, task.web]) member.commit({ 'README.md': 'Docs' })
  expect(await spinney.json('-C', web.repo.path, 'land', 'docs', '--only')).toMatchObject([
    { result: 'landed' },
  ])
  expect([api.repo.has('README.md'), web.repo.has('README.md')]).toEqual([false, true])
})

test('joint landings in opposite orders share the queues with ordinary ones', async () => {
  const { call, api, web, createTask } = await startApiAndWeb()
  web.repo.commit(setupOf({ ...WEB_SETUP, checks: ['true'] }))
  await web.trust()
  const tasks = [await createTask('one'), await createTask('two', { order: [web.projectId] })]
  const alone = [await api.create('three'), await web.create('four')]
  const all = [tasks[0].api, tasks[0].web, tasks[1].api, tasks[1].web, ...alone]
  for (const each of all) each.commit({ [each.worktreeId]: '' })
  const asked = [tasks[0].api, alone[0], tasks[1].web, alone[1]]
  await Promise.all(asked.map(({ worktreeId }) => call('landing.add', { worktreeIds: [worktreeId] })))
  const ended = await Promise.all(asked.map(({ worktreeId }) => call('landing.wait', { worktreeId })))
  expect(ended.map(({ state }) => state)).toEqual(['landed', 'landed', 'landed', 'landed'])
  expect(all.filter(({ worktreeId }) => api.repo.has(worktreeId) || web.repo.has(worktreeId))).toHaveLength(6)
})

test('a task on another builds on it in each repository, and never lands half on it', async () => {
  const { spinney, api, web, renameField, createTask } = await startApiAndWeb()
  await renameField('rename')
  const [withWeb, alone] = [
    ['--with', web.repo.path, '--trust'],
    ['--agent', 'none'],
  ]
  await spinney.json('new', 'whole', '--base', 'rename', ...withWeb, ...alone)
  expect(
    (await spinney.json('-C', web.repo.path, 'list')).find(({ branch }) => branch === 'whole').base,
  ).toBe('rename')

  ;(await api.create('first')).commit({ 'first.txt': '' })
  const half = await createTask('half')
  await spinney.json('base', 'half', 'first')
  half.web.commit({ 'second.txt': '' })
  expect(await spinney.json('land', 'half')).toMatchObject([
    { result: 'failed', detail: expect.stringContaining('Land first first') },
  ])
  expect(await spinney.json('land', 'first', 'half')).toMatchObject([
    { result: 'landed' },
    { result: 'landed' },
  ])
  expect((await spinney.json('land', 'half'))[0].detail).toContain('The bases have all of it already.')
})

test('a member with no net change is skipped, and one that gains a commit meanwhile stops the landing', async () => {
  const { spinney, call, api, createTask } = await startApiAndWeb()
  const task = await createTask('late')
  task.api.commit({
    'check.js': `require('child_process').execSync('git commit --allow-empty -m Late', { cwd: '${task.web.path}' })`,
  })
  await call('landing.add', { worktreeIds: [task.api.worktreeId] })
  expect(await call('landing.wait', task.api)).toMatchObject({
    state: 'failed',
    detail: expect.stringMatching(/^web: /),
  })

  task.api.commit({ 'check.js': '// Nothing to check.' })
  const [landed] = await spinney.json('land', 'late', '--squash')
  expect([landed.result, api.repo.read('check.js')]).toEqual(['landed', '// Nothing to check.'])
})

test.each(['remove', 'restore'])('a kill in the middle of %s leaves the task whole', async (command) => {
  const { spinney, call, web, createTask } = await startApiAndWeb()
  const task = await createTask('whole')
  for (const member of [task.api, task.web]) member.write({ 'draft.txt': 'Unsaved' })
  const remove = () => spinney.json('remove', 'whole', '--force')
  const { id } = command === 'restore' && (await remove())
  const { pid } = await call('host.status', {})
  web.repo.write({ '.git/hooks/reference-transaction': `#!/bin/sh\nrm "$0"; kill -9 ${pid}` }, 0o755)
  expect((await (id ? spinney.json('restore', id) : remove())).error.code).toBe('host-lost')
  await spinney.disconnect()
  expect((await spinney.json('repos', 'whole')).members.map(({ state }) => state)).toEqual([
    'present',
    'present',
  ])
  expect([task.api.read('draft.txt'), task.web.read('draft.txt')]).toEqual(['Unsaved', 'Unsaved'])
  expect(await call('trash.list', {})).toEqual([])
})
