import { expect } from '@playwright/test'
import { planOf } from '../../test/support/lanes.ts'
import { audit } from '../support/audit.ts'
import { test } from '../support/spinney.ts'
import { never, openWithAgents, usageLimit } from './support/window.ts'

for (const [agent, label] of [
  ['claude', 'Claude Code'],
  ['codex', 'Codex'],
])
  test(`${label} dies mid-turn and keeps its task, then hits its limit and goes on at the reset`, async ({
    spinney,
  }) => {
    const { page, model, repository, call, until, item, closeInbox } = await openWithAgents(spinney)
    let resetsAt = 0
    model
      .on('Export orders', { tool: 'add_note', input: { text: 'Begun' } }, never)
      .on('Your program ended', () => usageLimit(agent, (resetsAt ||= Date.now() + 20_000)))
      .on(/limit (has|was) reset/i, { tool: 'finish_task', input: { summary: 'Exported' } })
    const task = await spinney.cli(repository, 'task', 'add', 'Export orders')
    const worktree = await spinney.cli(repository, 'task', 'start', task.id, '--agent', agent)
    const stateOfTask = async () => (await spinney.cli(repository, 'task', 'list'))[0].state
    await expect.poll(() => model.saw('Begun')).not.toEqual([])
    await spinney.shortcut('KeyD')
    process.kill((await until(worktree, 'working')).pid!, 'SIGKILL')

    expect(await until(worktree, 'failed')).toMatchObject({ unread: true, pid: null })
    await expect(page.getByRole('region', { name: `${label} in Export orders` })).toContainText('Failed')
    expect(await stateOfTask()).toBe('claimed')
    const died = await item('in the middle of a turn')
    await audit(page, 'died')
    await spinney.button('Resume its work', died).click()

    await until(worktree, 'limited')
    await expect
      .poll(async () => (await until(worktree, 'limited')).limit)
      .toEqual({ resetsAt: Math.ceil(resetsAt / 1000) * 1000, resumes: false })
    const limited = await item('has reached its usage limit')
    await expect(spinney.button('Hand over…', limited)).toBeVisible()
    await limited.getByRole('button', { name: /^Resume at/ }).click()
    await item('Resumes at')
    await audit(page, 'limit')
    await closeInbox()
    // The wish outlives the host.
    await spinney.kill()
    await call('agents.list', {})
    await expect.poll(stateOfTask, { timeout: 90_000 }).toBe('done')
  })

test('Deny on a Codex lane puts the lane in the inbox, and a reply gets it going', async ({ spinney }) => {
  const { model, repository, call, item } = await openWithAgents(spinney)
  model
    .on('Split the goal', { tool: 'submit_plan', input: planOf(['api']) })
    .on('Task: Build api', { shell: 'rm README.md', ask: true })
    .on('Leave the README', { tool: 'finish_task', input: { summary: 'Left' } })
    .on('Give a verdict', {
      tool: 'submit_verdicts',
      input: { verdicts: [{ lane: 'api', verdict: 'approve' }] },
    })
  const [{ id: projectId }] = await call('projects.list', {})
  await call('groups.orchestrate', { projectId, goal: 'Open a shop', agent: 'codex', auto: true })
  await spinney.button('Deny', await item('rm README.md')).click()

  const stopped = await item('has stopped, and waits for you')
  await stopped.getByRole('textbox').fill('Leave the README')
  await stopped.getByRole('textbox').press('Enter')
  await item('is ready')
  expect(repository.has('README.md')).toBe(true)
})
