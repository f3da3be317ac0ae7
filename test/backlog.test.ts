import { expect, test } from 'vitest'
import { openLink } from '../src/sockets/link.ts'
import { startProject } from './support/project.ts'

test('fifty claimers at once never share a task, and none gets one that waits for another', async () => {
  const { spinney, call, create } = await startProject()
  const { worktreeId } = await create('topic')
  const add = (title: string, dependsOn: string[] = []) => call('tasks.add', { worktreeId, title, dependsOn })
  const first = await add('First')
  const later = await add('Later', [first.id])
  for (let number = 1; number < 30; number++) await add(`Task ${number}`)
  const links = await Promise.all(Array.from({ length: 50 }, () => openLink(spinney.home, 'host')))
  const claims = await Promise.all(
    links.map((link) =>
      link!
        .call('tasks.claim', { worktreeId })
        .then(
          ({ id }) => id,
          ({ code }) => code,
        )
        .finally(link!.close),
    ),
  )
  const won = claims.filter((claim) => claim !== 'nothing-to-claim')
  expect([won.length, new Set(won).size, won.includes(later.id)]).toEqual([30, 30, false])

  await spinney.killHost()
  const code = async (...args: string[]) => (await spinney.json('task', ...args)).error?.code
  expect(
    await Promise.all([
      code('claim'),
      code('claim', first.id),
      code('claim', later.id),
      code('update', first.id, '--after', later.id),
      code('add', ' '),
    ]),
  ).toEqual(['nothing-to-claim', 'task-claimed', 'task-blocked', 'dependency-cycle', 'invalid-input'])
  expect(await spinney.json('task', 'done', first.id)).toMatchObject({ title: 'First', state: 'done' })
  expect(await spinney.json('task', 'claim')).toMatchObject({ id: later.id, state: 'claimed' })
})

test('a task starts in its thread, its claim ends only when its agent is closed, and the next agent is pointed to the plan', async () => {
  const { spinney, call, repo } = await startProject()
  const work =
    'spinney note add "XML was a dead end"; echo "Go by CSV." | spinney plan write; touch noted; sleep 600'
  await call('agents.register', { name: 'first', command: ['sh', '-c', work] })
  const { id: threadId } = await spinney.json('thread', 'new', 'Export')
  const task = await spinney.json('task', 'add', 'Write the export', '--thread', threadId)
  const { id: worktreeId, agents } = await spinney.json('task', 'start', task.id)
  await expect
    .poll(() => call('threads.read', { worktreeId }))
    .toMatch(/# Export\n\nGo by CSV[^]*claimed by first[^]*XML was a dead end/)
  expect((await spinney.json('task', 'start', task.id)).error.code).toBe('task-claimed')
  await expect(call('threads.writePlan', { worktreeId, plan: 'Mine', was: '' })).rejects.toMatchObject({
    code: 'plan-changed',
  })

  process.kill(agents[0].pid, 'SIGKILL')
  await expect.poll(() => call('inbox.list', {})).toMatchObject([{ kind: 'failed', agentId: agents[0].id }])
  await spinney.killHost()
  await call('agents.resume', { agentId: agents[0].id })
  expect(await call('tasks.list', { worktreeId })).toMatchObject([
    { state: 'claimed', agentId: agents[0].id },
  ])
  await call('agents.close', { agentId: agents[0].id })
  await expect.poll(() => call('tasks.list', { worktreeId })).toMatchObject([{ state: 'open' }])
  expect(await call('agents.briefing', { worktreeId })).toContain(
    'thread “Export”, which has a plan, 1 unfinished task and 1 note',
  )

  repo.write({ 'staged.txt': 'Mine' }).git('add', '.')
  expect(await spinney.json('plan', 'commit', '--thread', threadId)).toMatchObject({
    path: 'docs/plans/export.md',
  })
  expect(repo.git('show', 'HEAD:docs/plans/export.md')).toContain('- [ ] Write the export')
  expect(repo.git('status', '--porcelain')).toBe('A  staged.txt')
  expect((await spinney.json('plan', 'commit', 'staged.txt')).error.code).toBe('uncommitted-changes')
  expect((await spinney.json('plan', 'commit', '../out.md')).error.code).toBe('outside-checkout')
})

test('a plan keeps its versions, and only the user restores one', async () => {
  const { spinney, call, create } = await startProject()
  const topic = await create('topic')
  const { worktreeId } = topic
  spinney.cwd = topic.path
  for (let times = 0; times < 2; times++) await call('threads.writePlan', { worktreeId, plan: 'Careful' })
  const work =
    'echo Hasty | spinney plan write; spinney --json plan restore 1 > out; mv out refused; sleep 600'
  await call('agents.register', { name: 'hasty', command: ['sh', '-c', work] })
  await call('agents.start', { worktreeId, agent: 'hasty' })
  await expect.poll(() => topic.has('refused')).toBe(true)
  expect(JSON.parse(topic.read('refused'))).toHaveProperty('error')

  expect((await spinney.run(['plan', 'show', '1'])).stdout).toBe('Careful\n')
  expect((await spinney.json('plan', 'restore', '9')).error.code).toBe('version-not-found')
  expect(await spinney.json('plan', 'restore', '1')).toMatchObject({ plan: 'Careful' })
  expect(await spinney.json('plan', 'history')).toEqual([
    { version: 3, author: 'User', writtenAt: expect.any(Number), firstLine: 'Careful' },
    { version: 2, author: 'hasty in topic', writtenAt: expect.any(Number), firstLine: 'Hasty' },
    { version: 1, author: 'User', writtenAt: expect.any(Number), firstLine: 'Careful' },
  ])
})
