import { expect } from '@playwright/test'
import { planOf } from '../../test/support/lanes.ts'
import { audit } from '../support/audit.ts'
import { test } from '../support/spinney.ts'
import { never, openWithAgents, usageLimit } from './support/window.ts'

const isAlive = (pid: number) => {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

test('a task goes from Claude Code to Codex and back, with its claim, plans, notes, exchanges and diff', async ({
  spinney,
}) => {
  const { page, model, repository, agentsIn, until } = await openWithAgents(spinney)
  await spinney.product.run(['plan', 'write'], { cwd: repository.path, input: 'Never break the CSV header.' })
  await spinney.cli(repository, 'note', 'add', 'The old exporter is slow.')
  model
    .on(
      'Export orders',
      { tool: 'write_plan', input: { plan: 'First the writer, then the button.' } },
      { shell: 'echo half > export.js' },
      { say: 'The writer is half there.' },
    )
    .on('Use semicolons', never)
    .on('from Claude Code', { say: 'Codex has read it all.' })
    .on('from Codex', { tool: 'finish_task', input: { summary: 'Exported' } })
  const task = await spinney.cli(repository, 'task', 'add', 'Export orders')
  const worktree = await spinney.cli(
    repository,
    'task',
    'start',
    task.id,
    '--agent',
    'claude',
    '--permission-mode',
    'edits',
  )
  await until(worktree, 'done')
  await spinney.cli(repository, 'send', worktree.branch, 'Use semicolons')
  const claude = await until(worktree, 'working')
  await expect.poll(() => model.saw('Use semicolons')).not.toEqual([])

  await spinney.open('Export orders')
  await spinney.button('Hand over…').click()
  const dialog = spinney.dialog('Hand over from Claude Code')
  await expect(dialog.getByRole('combobox', { name: 'Agent' })).toContainText('Codex')
  await audit(page, 'hand-over')
  await spinney.button('Hand over', dialog).click()
  await expect(spinney.card('Agent')).toContainText('Codex has read it all.')
  await until(worktree, 'done')
  expect(await agentsIn(worktree)).toMatchObject([
    { name: 'codex', permissionMode: 'edits', topic: 'Export orders' },
  ])
  expect(isAlive(claude.pid!)).toBe(false)
  const told = [
    `task ${task.id}`,
    'Never break the CSV header.',
    'The old exporter is slow.',
    'First the writer, then the button.',
    'The writer is half there.',
    'Use semicolons',
    'export.js',
  ]
  for (const text of told) expect(model.saw('from Claude Code')[0]).toContain(text)
  expect((await spinney.cli(repository, 'task', 'list'))[0].claimedBy).toBe('Codex in Export orders')

  await spinney.command('Backlog')
  await spinney.choose(spinney.button('Task actions'), 'Hand over…')
  await spinney.button('Hand over', spinney.dialog('Hand over from Codex')).click()
  await expect.poll(async () => (await spinney.cli(repository, 'task', 'list'))[0].state).toBe('done')
  for (const text of [...told, 'Codex has read it all.']) expect(model.saw('from Codex')[0]).toContain(text)
})

test('a lane whose vendor is out of credit goes on with another', async ({ spinney }) => {
  const { model, call, item } = await openWithAgents(spinney)
  const limit = usageLimit('claude', Date.now() + 7_200_000)
  model
    .on('Split the goal', { tool: 'submit_plan', input: planOf(['api']) })
    .on('Task: Build api', { shell: 'echo half > api.txt' }, limit)
    .on('Give a verdict', limit)
    .on(/from Claude Code/, { tool: 'finish_task', input: { summary: 'Finished it' } })
    .on(/^(?=[^]*from Claude Code)(?=[^]*Give a verdict)/, {
      tool: 'submit_verdicts',
      input: { verdicts: [{ lane: 'api', verdict: 'approve' }] },
    })
  const [{ id: projectId }] = await call('projects.list', {})
  await call('groups.orchestrate', {
    projectId,
    goal: 'Open a shop',
    agent: 'claude',
    permissionMode: 'edits',
    auto: true,
  })

  // First the coder, then the reviewer.
  for (const place of ['Build api', 'Plan and review']) {
    await spinney.button('Hand over…', await item(new RegExp(`usage limit.*${place}`))).click()
    await spinney.button('Hand over', spinney.dialog('Hand over from Claude Code')).click()
    await expect(spinney.dialog('Hand over from Claude Code')).toBeHidden()
  }
  await item('is ready')
  expect((await call('groups.list', { projectId }))[0].lanes).toMatchObject([
    { agent: 'Codex', verdict: 'approve' },
  ])
  expect(model.saw('from Claude Code')[0]).toMatch(/Build api.*api\.txt/)
  expect((await call('agents.list', {})).filter(({ name }) => name === 'claude')).toEqual([])
})
