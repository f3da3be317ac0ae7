import { existsSync, readdirSync, realpathSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { startApiAndWeb } from './support/bundle-project.ts'
import { setupOf, WEB_SETUP } from './support/bundle.ts'
import { addProject, startSpinney } from './support/project.ts'
import { Checkout, createRepository } from './support/repository.ts'

const pageAt = async (url: string) => (await fetch(url)).text()

test('members lie side by side, each from its own base, and their apps find each other', async () => {
  const { spinney, api, web, createTask } = await startApiAndWeb()
  web.repo.git('branch', '-m', 'trunk')
  web.repo.git('branch', 'greet')
  const made = await spinney.json('new', '--task', 'Greet', '--agent', 'none', '--with', web.repo.path)
  expect(made.members).toMatchObject(['api', 'web'].map((name) => ({ name, path: join(made.folder, name) })))
  expect(await spinney.json('-C', web.repo.path, 'list')).toMatchObject([
    { branch: 'greet-2', base: 'trunk', folder: made.folder },
  ])
  expect(made).toMatchObject({ branch: 'greet-2', base: 'main' })
  expect((await spinney.json('-C', made.folder, 'path', 'web')).path).toBe(join(made.folder, 'web'))

  const other = await createTask('other')
  other.api.write({ 'greeting.json': '{"text":"Hello from the other"}' })
  const [apps, others] = [await spinney.json('run', 'greet-2'), await spinney.json('run', 'other')]
  expect(await Promise.all([pageAt(apps[1].url), pageAt(others[1].url)])).toEqual([
    '<h1>Hello</h1>',
    '<h1>Hello from the other</h1>',
  ])
  expect(await spinney.json('-C', web.repo.path, 'env', 'other')).toMatchObject({
    SPINNEY_REPO_API_PATH: other.api.path,
    SPINNEY_RUN_API_SERVER_PORT: String(others[0].port),
  })
  expect(web.repo.read('.env')).toBe('API_URL=http://localhost:4711/\n')
  expect(await api.create('alone').then(({ worktree }) => worktree)).not.toHaveProperty('members')
})

test('a value that names another repository is written only in a task that has it', async () => {
  const { web, createTask } = await startApiAndWeb()
  const dotenv = { '.env': { API_URL: 'http://127.0.0.1:${SPINNEY_RUN_API_SERVER_PORT}/v2' } }
  web.repo.write({
    ...setupOf({ ...WEB_SETUP, dotenv }),
    '.env': 'API_URL=http://localhost:4711/\nAUTH=http://localhost:9999\n',
  })
  await web.trust()
  expect((await web.create('alone')).read('.env')).toContain('API_URL=http://localhost:4711/\n')
  const task = await createTask('both')
  expect(task.web.read('.env')).toMatch(/API_URL=http:\/\/127.0.0.1:\d{5}\/v2/)
  const { preparation } = (await web.call('worktrees.list', web)).find(({ branch }) => branch === 'both')!
  expect(preparation.notes).toEqual([expect.stringContaining('AUTH in .env names port 9999')])
})

test('if one cannot be made, none is', async () => {
  const { spinney, api, web } = await startApiAndWeb()
  const attempt = (...more: string[]) =>
    spinney.json('new', 'both', '--agent', 'none', '--with', web.repo.path, ...more)
  async function expectNothingMade() {
    for (const { repo } of [api, web]) {
      expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1)
      expect(repo.git('branch', '--list', 'both')).toBe('')
    }
    expect(await spinney.json('list', '--everywhere')).toEqual([])
  }

  web.repo.git('branch', 'both/inner')
  expect((await attempt()).error).toMatchObject({
    code: 'branch-taken',
    message: expect.stringMatching(/^web: /),
  })
  web.repo.git('branch', '-D', 'both/inner')
  expect((await attempt('--with', createRepository(undefined, { name: 'WEB' }).path)).error.code).toBe(
    'same-name',
  )
  expect((await attempt('--with', api.repo.path)).error.code).toBe('already-a-member')
  const unapproved = createRepository(setupOf({ setup: ['true'] }), { name: 'docs' })
  expect((await attempt('--with', unapproved.path)).error).toMatchObject({
    code: 'setup-not-trusted',
    message: expect.stringMatching(/^docs: /),
  })
  await expectNothingMade()

  // Its files cannot be written, by when the API has its own.
  web.repo.commit({ '.gitattributes': 'field.txt filter=broken\n' })
  web.repo.git('config', 'filter.broken.smudge', 'sleep 0.5; false')
  web.repo.git('config', 'filter.broken.required', 'true')
  expect((await attempt()).error.message).toMatch(/^web: /)
  await expectNothingMade()
  expect(readdirSync(join(spinney.home, 'worktrees', 'api-web-task'))).toEqual([])
})

test('the agent starts in the folder once every member is ready, and reaches the members and nothing else', async () => {
  const { spinney, call, api, web, createTask } = await startApiAndWeb()
  api.repo.commit({ 'AGENTS.md': 'Keep the API stable.\n' })
  web.repo.write(setupOf({ ...WEB_SETUP, setup: ['test -f "$SPINNEY_ROOT_PATH/mended"'] }))
  await web.trust()
  await spinney.json(
    'agent',
    'add',
    'shell',
    '--',
    'sh',
    '-c',
    'echo "$SPINNEY_AGENT_TOKEN" > token; echo "$SPINNEY_INSTRUCTIONS" > told; exec cat',
  )
  await expect(createTask('both', { agent: 'shell', task: 'Work' })).rejects.toThrow(
    /^web: The setup stopped/,
  )
  expect(await call('agents.list', {})).toEqual([])
  web.repo.write({ mended: '' })
  const { folder: path } = await spinney.json('retry', 'both')
  const folder = new Checkout(path)
  await expect.poll(() => folder.has('told') && folder.read('told')).toMatch(/1\. api, in .*\n2\. web, in /)
  expect(folder.read('AGENTS.md')).toContain('Keep the API stable.')
  expect(await call('agents.list', web)).toHaveLength(1)

  const [stranger, docs] = [
    await web.create('stranger'),
    await addProject(spinney, createRepository(undefined, { name: 'docs' })),
  ]
  const asAgent = async (...args: string[]) => {
    const { stdout } = await spinney.run(['--json', ...args], {
      cwd: path,
      env: { SPINNEY_AGENT_TOKEN: folder.read('token').trim() },
    })
    return JSON.parse(stdout)
  }
  expect(await asAgent('check', 'web')).toMatchObject({ result: 'passed' })
  expect(await asAgent('-C', 'web', 'update', '.')).toMatchObject({
    members: [{ name: 'api' }, { name: 'web' }],
  })
  expect((await asAgent('-C', stranger.path, 'update', '.')).error.code).toBe('not-your-worktree')
  expect((await asAgent('-C', docs.repo.path, 'list')).error.code).toBe('not-your-worktree')

  const asked = asAgent('repos', '--add-read-only', 'docs', '--reason', 'To read it')
  await expect
    .poll(() => call('inbox.list', {}))
    .toContainEqual(expect.objectContaining({ title: 'Add docs to this task, read-only?' }))
  await call('inbox.answer', { id: (await call('inbox.list', {})).at(-1)!.id, choice: 'allow' })
  expect((await asked).members[2]).toMatchObject({ name: 'docs', readOnly: true, path: join(path, 'docs') })
  expect((await asAgent('-C', 'docs', 'new', 'side', '--agent', 'none')).error.code).toBe('not-your-worktree')
  expect((await asAgent('push', 'docs', '--only')).error.code).toBe('read-only')
})

test('a task in one repository takes a second, and its old path keeps working until it is deleted', async () => {
  const { spinney, api, web } = await startApiAndWeb()
  spinney.cwd = web.repo.path
  web.repo.write(setupOf({ ...WEB_SETUP, include: ['.env'] }))
  const before = (await web.create('grown')).write({ 'draft.txt': 'Mine' })
  const { folder, members } = await spinney.json('repos', 'grown', '--add', api.repo.path, '--order', 'api')
  expect(members.map(({ name }) => name)).toEqual(['api', 'web'])
  expect(realpathSync(before.path)).toBe(join(folder, 'web'))
  expect(before.git('status', '--porcelain')).toBe('?? draft.txt')
  expect(before.read('.env')).not.toContain('4711')
  expect(await spinney.json('list')).toMatchObject([{ id: before.worktreeId, path: join(folder, 'web') }])
  expect((await spinney.json('check', 'grown')).result).toBe('passed')
  await spinney.json('remove', 'grown', '--force')
  expect([existsSync(folder), readdirSync(dirname(before.path))]).toEqual([false, []])
})

test('a result of the checks is about every member’s files', async () => {
  const { spinney, createTask } = await startApiAndWeb()
  const task = await createTask('both')
  const checks = async () => (await spinney.json('list'))[0].checks
  expect(await spinney.json('check', 'both')).toMatchObject({
    result: 'passed',
    checks: [{ repository: 'api' }, { repository: 'web' }],
  })
  expect(await checks()).toEqual({ result: 'passed', current: true })
  task.api.write({ 'greeting.json': '{"message":"Hello"}' })
  expect(await spinney.json('check', 'both', '--only')).toMatchObject({ result: 'passed', reused: false })
  expect(await checks()).toEqual({ result: 'passed', current: false })
  expect(await spinney.json('check', 'both')).toMatchObject({
    result: 'failed',
    summary: expect.stringMatching(/^web: /),
  })
  expect((await spinney.json('diff', 'both')).patch).toContain('+++ b/api/greeting.json')
})

test('members are proven each by itself, and deleted and restored together', async () => {
  const { spinney, call, api, web, createTask, renameField } = await startApiAndWeb()
  const task = await renameField('both')
  api.repo.git('merge', 'both')
  expect(await spinney.json('stale')).toEqual([])
  task.web.write({ 'draft.txt': 'Mine' })
  new Checkout(task.folder).write({ 'notes.md': 'Beside them' })
  expect((await spinney.json('remove', 'both')).error).toMatchObject({
    code: 'unsaved-work',
    message: expect.stringContaining('• web: '),
  })
  expect(task.api.has('server.js')).toBe(true)

  const removal = await spinney.json('remove', 'both', '--force')
  expect(removal.members).toMatchObject([
    { name: 'api', branchDeleted: true },
    { name: 'web', branchDeleted: false },
  ])
  expect(removal.notes).toContainEqual(expect.stringContaining('notes.md'))
  expect(await call('trash.list', {})).toMatchObject([{ members: ['api', 'web'] }])
  expect(readdirSync(task.folder)).toEqual(['notes.md'])
  expect(await spinney.json('-C', web.repo.path, 'restore', removal.id)).toMatchObject({
    folder: task.folder,
    members: [{ name: 'api' }, { name: 'web' }],
  })
  expect([task.web.read('draft.txt'), task.api.git('branch', '--show-current')]).toEqual(['Mine', 'both'])

  // A new task of the same name leaves the deleted one its folder.
  const first = await createTask('twice')
  const { id } = await spinney.json('remove', 'twice')
  expect((await createTask('twice')).folder).not.toBe(first.folder)
  expect(await spinney.json('restore', id)).toMatchObject({
    folder: first.folder,
    members: [{ state: 'present' }, { state: 'present' }],
  })
})

test('a missing or moved member is shown as such, and blocks nothing else', async () => {
  const { spinney, api, web, createTask } = await startApiAndWeb()
  const states = async (branch: string) =>
    (await spinney.json('repos', branch)).members.map(({ state }) => state)
  const [moved, gone, lost] = [await createTask('moved'), await createTask('gone'), await createTask('lost')]

  web.repo.git('worktree', 'move', moved.web.path, `${moved.folder}-elsewhere`)
  moved.api.commit({ 'moved.txt': '' })
  expect(await spinney.json('land', 'moved')).toMatchObject([{ result: 'landed' }])
  expect(await states('moved')).toEqual(['present', 'moved'])

  rmSync(gone.web.path, { recursive: true })
  expect(await states('gone')).toEqual(['present', 'missing'])
  expect(await spinney.json('check', 'gone')).toMatchObject({
    result: 'passed',
    summary: expect.stringContaining('web is missing'),
  })
  expect((await spinney.json('update', 'gone')).commits).toBe(1)
  expect((await spinney.json('remove', 'gone')).members).toHaveLength(2)

  renameSync(web.repo.path, `${web.repo.path}-away`)
  lost.api.commit({ 'lost.txt': '' })
  expect(await states('lost')).toEqual(['present', 'missing'])
  expect(await spinney.json('land', 'lost')).toMatchObject([
    { result: 'landed', detail: expect.stringContaining('web was left out') },
  ])
  expect((await spinney.json('stale')).map(({ branch }) => branch)).not.toContain('lost')
  expect((await spinney.json('remove', 'lost')).notes).toEqual(['web is missing, and stays.'])
  expect([api.repo.has('lost.txt'), lost.web.has('server.js')]).toEqual([true, true])
})

test('the others’ dotenv files let go of a member that leaves, and find it again when it is back', async () => {
  const { spinney, api, web, createTask } = await startApiAndWeb()
  web.repo.write({
    '.env': `API_URL=http://localhost:4711/\nSCHEMA=${api.repo.path}/schema\nMINE=http://localhost:4711/\n`,
  })
  const task = await createTask('both')
  task.web.write({ '.env': task.web.read('.env').replace(/MINE=.*/, 'MINE=edited') })
  const [joined, alone] = [task.web.read('.env'), web.repo.read('.env').replace(/MINE=.*/, 'MINE=edited')]
  expect(joined).toContain(`SCHEMA=${task.api.path}/schema`)

  // A setup that cannot be read names no app, but its member is still there.
  api.repo.write({ '.spinney/worktree.json': '{' })
  await spinney.json('-C', web.repo.path, 'setup', 'rerun', 'both')
  expect(task.web.read('.env')).toBe(joined)
  api.repo.git('checkout', '.')

  await spinney.json('restore', (await spinney.json('remove', 'both', '--force')).id)
  expect(task.web.read('.env')).toBe(joined)
  const { id } = await spinney.json('remove', 'both', '--only')
  expect(task.web.read('.env')).toBe(alone)
  await spinney.json('restore', id)
  expect(task.web.read('.env')).toBe(joined)

  api.repo.git('worktree', 'remove', task.api.path)
  const { stderr } = await spinney.run(['-C', web.repo.path, 'repos', 'both'])
  expect(stderr).toContain('api was removed outside Spinney')
  await expect.poll(() => task.web.read('.env')).toBe(alone)
})

test('an app that started before a member joined or left says so, until it is restarted', async () => {
  const { spinney, api, web } = await startApiAndWeb()
  spinney.cwd = web.repo.path
  web.repo.write(setupOf({ ...WEB_SETUP, include: ['.env'] }))
  await web.create('grown')
  await spinney.json('run', 'grown')
  const said = 'site started before'
  expect((await spinney.run(['repos', 'grown', '--add', api.repo.path])).stderr).toContain(said)
  expect((await spinney.run(['run', 'grown'])).stderr).toContain(said)
  expect(await spinney.json('run', 'grown', '--restart')).toMatchObject([
    { trouble: null },
    { trouble: null },
  ])
  expect((await spinney.run(['-C', api.repo.path, 'remove', 'grown', '--only'])).stderr).toContain(said)
})

test('a member’s broken setup is named, and points no value at its main checkout', async () => {
  const { spinney, api, web, createTask } = await startApiAndWeb()
  const docs = await addProject(spinney, createRepository(undefined, { name: 'docs' }))
  web.repo.write({ '.env': `BOTH=http://localhost:4711,${docs.repo.path}/guide\n` })
  const task = await createTask('all', {
    with: [{ projectId: web.projectId }, { projectId: docs.projectId }],
  })
  const pointed = task.web.read('.env')
  api.repo.write({ '.spinney/worktree.json': '{' })
  spinney.cwd = web.repo.path
  for (const args of [
    ['run', 'all'],
    ['run', 'all', 'server'],
    ['land', 'all', '--trust'],
  ])
    expect((await spinney.json(...args)).error).toMatchObject({
      code: 'setup-invalid',
      message: expect.stringMatching(/^api: /),
    })
  await spinney.json('run', 'all', 'site')
  expect(task.web.read('.env')).toBe(pointed)
})

test('members keep their ports through the trash, and while any of them runs', async () => {
  const first = Number(process.env.SPINNEY_PORT_RANGE!.split('-')[0])
  const spinney = startSpinney({ ...process.env, SPINNEY_PORT_RANGE: `${first}-${first + 199}` })
  const { api, web, createTask } = await startApiAndWeb(spinney)
  const portsNow = () =>
    Promise.all([api, web].map(async ({ repo }) => (await spinney.json('-C', repo.path, 'list'))[0].ports))
  await createTask('both')
  const ports = await portsNow()
  for (const { repo } of [api, web]) {
    await spinney.json('remove', 'both')
    await spinney.json('restore', (await spinney.json('-C', repo.path, 'trash'))[0].id)
    expect(await portsNow()).toEqual(ports)
  }
  await spinney.json('run', 'both', 'site')
  await expect(api.create('other')).rejects.toMatchObject({ code: 'no-ports' })
})

test('members whose names are in another script have a variable each', async () => {
  const { spinney } = await startApiAndWeb()
  const others = ['後端', '前端'].flatMap((name) => ['--with', createRepository(undefined, { name }).path])
  const { members } = await spinney.json('new', 'all', '--agent', 'none', ...others)
  const variables = Object.entries(await spinney.json('env', 'all'))
  const paths = variables.filter(([name]) => /^SPINNEY_REPO_\w+_PATH$/.test(name)).map(([, path]) => path)
  expect(paths.sort()).toEqual(members.map(({ path }) => path).sort())
})

test('a check says where Git has paused, and clean-up names each member that has not landed', async () => {
  const { spinney, call, api, web, renameField } = await startApiAndWeb()
  const task = await renameField('both')
  const [{ proof }] = await call('cleanup.assess', { projectId: api.projectId })
  expect(proof!.reason).toMatch(/^api: .* web: /)

  web.repo.commit({ 'README.md': 'Theirs' })
  task.web.commit({ 'README.md': 'Mine' })
  expect((await spinney.json('update', 'both')).error.code).toBe('merge-conflict')
  expect((await spinney.json('check', 'both')).summary).toMatch(/web: .*A merge is paused/)
})

test('a thread spans projects, and a task’s members are all in it', async () => {
  const { call, api, web, createTask } = await startApiAndWeb()
  const task = await createTask('both')
  const { id: threadId } = await call('threads.writePlan', { ...task.api, plan: 'API first.' })
  const added = await call('tasks.add', { ...task.web, title: 'Show it' })
  expect(await call('threads.read', task.web)).toContain('API first.')

  const alone = await web.create('alone')
  await call('threads.join', { worktreeId: alone.worktreeId, threadId })
  expect(await call('tasks.claim', { worktreeId: alone.worktreeId })).toMatchObject({
    id: added.id,
    threadId,
  })
  expect(await call('threads.list', web)).toMatchObject([
    { id: web.projectId },
    { id: threadId, projectId: api.projectId },
  ])
  expect(await call('tasks.all', web)).toMatchObject([{ title: 'Show it', state: 'claimed' }])
})
