// Starting and following many tasks from the command line.
import { readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startProject } from './support/project.ts'
import { Checkout, createRepository } from './support/repository.ts'
import { temporaryFolder } from './support/sandbox.ts'

const TASK = '# Café\n\nSay "$(hi)"'
const savedOnWindows = (text: string) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}\r\n`, 'utf16le')
const HOLD = 'until [ -e go ]; do echo .; sleep 0.1; done'

/** Its agent runs its task as a shell command. */
async function startWithAgent() {
  const project = await startProject()
  await project.call('agents.register', { name: 'sh', command: ['sh', '-c', '{task}'] })
  async function run(...args: string[]) {
    const { code, stdout } = await project.spinney.run(['--json', ...args])
    return { code, result: JSON.parse(stdout) }
  }
  return {
    ...project,
    run,
    start: (branch: string, task: string) => project.create(branch, { agent: 'sh', task }),
  }
}

test('a task comes from a file or a pipe, with copies of its attachments; bad input makes nothing', async () => {
  const { spinney, call, projectId, repo } = await startProject()
  repo.write({
    'task.md': savedOnWindows(TASK),
    'a b.png': 'picture',
    'log.txt': 'log',
    empty: ' \n',
    long: 'é'.repeat(50_001),
  })
  const create = (...args: string[]) => spinney.json('new', '--agent', 'none', ...args)
  const refusals = await Promise.all(
    [
      ['--task-file', 'missing'],
      ['--task-file', '.git'],
      ['--task-file', 'empty'],
      ['--task-file', 'long'],
      ['--task-file', 'task.md', '--task', 'x'],
      ['--task', 'x', '--attach', 'missing'],
      ['--attach', 'log.txt'],
    ].map(async (args) => (await create(...args)).error.message),
  )
  expect(refusals).toEqual(
    [
      'no file',
      'a folder',
      'is empty',
      '100,000 bytes',
      'cannot be used with',
      'no file',
      'needs a task',
    ].map((words) => expect.stringContaining(words)),
  )
  await create('--task-file', 'task.md', '--attach', 'a b.png', '--attach', 'log.txt')
  await spinney.run(['new', 'piped', '--agent', 'none', '--task-file', '-'], {
    input: Buffer.from(TASK, 'latin1'),
  })
  rmSync(join(repo.path, 'log.txt'))
  const [, filed, ...rest] = await call('worktrees.list', { projectId })
  expect(rest).toMatchObject([{ branch: 'piped', task: TASK }])
  const lines = filed.task.split('\n')
  expect(lines.slice(0, -2).join('\n')).toBe(TASK)
  expect(lines.slice(-2).map((path) => readFileSync(path, 'utf8'))).toEqual(['picture', 'log'])
})

test('wait says done only of an agent that finished, and outlives the host', async () => {
  const { spinney, call, create, run, start } = await startWithAgent()
  await call('settings.update', { maxAgents: 1 })
  const [first] = [
    await start('first', HOLD),
    await start('fails', 'exit 3'),
    await start('dies', 'kill -9 $$'),
  ]
  await create('nobody')
  expect(await run('wait', 'first', 'fails', 'nobody', '--timeout', '1s')).toMatchObject({
    code: 1,
    result: [
      { branch: 'first', state: 'working' },
      { branch: 'fails', state: 'queued' },
      { branch: 'nobody', state: 'no-agent' },
    ],
  })
  const waiting = run('wait', 'first', 'fails', 'dies')
  await run('list')
  await spinney.killHost()
  first.write({ go: '' })
  expect(await waiting).toMatchObject({
    code: 1,
    result: [{ state: 'done' }, { state: 'failed' }, { state: 'failed' }],
  })
  expect(await run('wait', 'first')).toMatchObject({ code: 0, result: [{ branch: 'first', state: 'done' }] })
  expect((await run('wait', 'first', '--timeout', 'soon')).code).toBe(2)
  // None of them reports what it costs.
  expect((await run('usage')).result.total).toMatchObject({ cost: null, costLeavesOut: ['sh'] })
  expect((await spinney.run(['usage'])).stderr).toContain('The cost leaves out what sh has not reported.')
})

test('one message goes to several agents, and each has a result of its own', async () => {
  const { call, create, run, start } = await startWithAgent()
  await call('agents.register', { name: 'gone', command: ['true'] })
  const ended = await start('ended', 'true')
  await create('broken', { agent: 'gone', task: 'x' })
  await run('wait', 'ended', 'broken')
  await call('agents.unregister', { name: 'gone' })
  await start('busy', HOLD)
  expect((await run('send', 'ended', 'typo', 'echo no >> got')).result.error.code).toBe('worktree-not-found')
  expect(await run('send', '--all', 'echo yes >> got')).toMatchObject({
    code: 1,
    result: [
      { branch: 'ended', delivery: 'delivered' },
      { branch: 'broken', delivery: 'failed', error: { message: expect.stringContaining('gone') } },
      { branch: 'busy', delivery: 'pasted' },
    ],
  })
  await run('wait', 'ended')
  expect(ended.read('got')).toBe('yes\n')

  await call('settings.update', { maxAgents: 1, defaultAgent: 'sh' })
  await create('new')
  expect(await run('send', 'new', 'busy', 'new', 'true')).toMatchObject({
    code: 0,
    result: [{ delivery: 'queued' }, { delivery: 'pasted' }],
  })
})

test('saved prompts come from the user and the repository, and never from outside it', async () => {
  const repo = createRepository({
    '.spinney/prompts/review.md': savedOnWindows(TASK),
    '.spinney/prompts/x.txt': 'x',
  })
  const elsewhere = new Checkout(temporaryFolder()).write({ private: 'secret' })
  symlinkSync(join(elsewhere.path, 'private'), join(repo.path, '.spinney/prompts/link.md'))
  const { spinney, call } = await startProject(repo)
  await call('prompts.save', { name: 'Mine', text: 'Be brief' })
  await expect(call('prompts.save', { name: 'mine', text: 'x' })).rejects.toMatchObject({
    code: 'prompt-exists',
  })
  await expect(call('prompts.save', { name: '../up', text: 'x' })).rejects.toMatchObject({
    code: 'invalid-input',
  })
  await expect(call('prompts.remove', { name: 'review' })).rejects.toMatchObject({ code: 'prompt-not-found' })
  expect(await spinney.json('prompts')).toEqual([
    { name: 'Mine', source: 'user', text: 'Be brief', problem: null },
    {
      name: 'link',
      source: 'repository',
      text: '',
      problem: expect.stringContaining('outside this checkout'),
    },
    { name: 'review', source: 'repository', text: TASK, problem: null },
  ])
  expect((await spinney.run(['prompts', 'review'])).stdout).toBe(`${TASK}\n`)
})

test('a lasting message outlives its sender and the host, and one that fails comes to the inbox', async () => {
  const { spinney, call, run, start } = await startWithAgent()
  const [kept, lost] = [await start('kept', 'true'), await start('lost', 'true')]
  await run('wait', 'kept', 'lost')
  await call('settings.update', { maxAgents: 1 })
  const busy = await start('busy', HOLD)
  for (const { worktreeId } of [kept, lost])
    call('agents.send', { worktreeId, text: 'echo once >> got', lasting: true }).catch(() => {})
  const queued = async () => (await call('agents.list', {})).filter(({ state }) => state === 'queued')
  await expect.poll(queued).toHaveLength(2)
  await spinney.killHost()
  await expect.poll(queued).toHaveLength(2)
  await call('agents.close', { agentId: (await queued())[1].id })
  await expect
    .poll(() => call('inbox.list', {}))
    .toContainEqual(
      expect.objectContaining({ title: 'Your message was not delivered', detail: 'echo once >> got' }),
    )
  busy.write({ go: '' })
  await run('wait', 'kept')
  await spinney.killHost()
  await run('wait', 'kept')
  expect([kept.read('got'), lost.has('got')]).toEqual(['once\n', false])

  const undelivered = async () =>
    (await call('inbox.list', {})).filter(({ title }) => title.includes('not delivered'))
  expect(await undelivered()).toMatchObject([{ detail: 'echo once >> got' }])
  await call('inbox.answer', { id: (await undelivered())[0].id, choice: 'seen' })
  await spinney.killHost()
  expect(await undelivered()).toEqual([])
})
