// With commands that have no adapter. The vendors' own programs hand over in e2e/agents.
import { expect, test } from 'vitest'
import { Checkout } from './support/repository.ts'
import { startProject } from './support/project.ts'

test('a hand-over stops one agent and starts one, however often it is asked for, and a bad one changes nothing', async () => {
  const { spinney, call } = await startProject()
  const register = (name: string, script: string) =>
    call('agents.register', { name, command: ['sh', '-c', script] })
  await register(
    'first',
    'echo "Go by CSV." | spinney plan write; echo half > a.js; echo Half done; sleep 600',
  )
  await register('second', 'printf %s "$SPINNEY_TASK" > told.tmp; mv told.tmp told; sleep 600')
  await spinney.run(['plan', 'write'], { input: 'Keep the header.' })
  await spinney.json('note', 'add', 'XML was a dead end')
  const task = await spinney.json('task', 'add', 'Write the export')
  const {
    id: worktreeId,
    branch,
    path,
    agents,
  } = await spinney.json('task', 'start', task.id, '--agent', 'first')
  const checkout = new Checkout(path)
  const [first] = agents
  await expect
    .poll(() => call('inbox.list', {}))
    .toMatchObject([{ detail: expect.stringContaining('Half done') }])

  expect((await spinney.json('handover', branch, '--agent', 'nobody')).error.message).toContain('nobody')
  expect((await spinney.json('handover', branch, '--agent', 'none')).error.code).toBe('invalid-input')
  expect(await call('agents.list', {})).toMatchObject([{ id: first.id, pid: first.pid }])

  const handOver = () => call('agents.handOver', { worktreeId, agentId: first.id, agent: 'second' })
  const [once, twice] = await Promise.allSettled([handOver(), handOver()])
  expect([once.status, twice]).toMatchObject(['fulfilled', { reason: { code: 'agent-not-found' } }])
  expect(() => process.kill(first.pid, 0)).toThrow()
  await expect.poll(() => checkout.has('told')).toBe(true)
  for (const text of [task.id, 'Keep the header.', 'Go by CSV.', 'XML was a dead end', 'a.js', 'Half done'])
    expect(checkout.read('told')).toContain(text)

  await spinney.killHost()
  const [second, ...others] = await call('agents.list', {})
  expect([second.name, others]).toEqual(['second', []])
  expect(await call('tasks.list', { worktreeId })).toMatchObject([{ state: 'claimed', agentId: second.id }])
})
