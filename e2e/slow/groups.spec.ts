import { expect } from '@playwright/test'
import { CHECKS, planOf, registerLaneAgent, until } from '../../test/support/lanes.ts'
import { audit } from '../support/audit.ts'
import { test } from '../support/spinney.ts'

test('a goal runs from the window: its plan is edited, the app is killed, and its lanes land', async ({
  spinney,
}) => {
  const repo = spinney.repository(CHECKS)
  let page = await spinney.launch(repo)
  const agent = await registerLaneAgent(spinney.product, {
    plan: [planOf(['api'], ['docs'], ['web', 'api', 'docs'], ['extra'])],
    'docs implement': [`echo Writing the manual; ${until('go')}; echo docs > docs.txt`],
  })
  await spinney.command('Orchestrate a goal')
  await page.getByRole('textbox', { name: 'Task' }).fill('Export orders as CSV')
  await audit(page, 'new-group')
  await spinney.button('Plan it').click()
  await spinney.button('Approve').click()
  const task = page
    .getByRole('list', { name: 'Tasks' })
    .getByRole('listitem')
    .filter({ hasText: 'Build extra' })
  await spinney.choose(spinney.button('Task actions', task), 'Delete')
  await spinney.button('Delete').click()
  await expect(task).toBeHidden()
  await audit(page, 'plan')
  await spinney.button('Run the plan').click()

  const lane = (title: string) =>
    page.getByRole('list', { name: 'Lanes' }).getByRole('button', { name: title })
  await expect(lane('Build api')).toContainText('Review')
  await expect(lane('Build web')).toContainText('Waits for docs')
  await spinney.button('Live').click()
  await expect(page.getByRole('region', { name: 'scripted in Build docs' })).toContainText(
    'Writing the manual',
  )

  await spinney.kill()
  agent.release('go')
  page = await spinney.launch()
  await spinney.button('Inbox: 1 needs you').click()
  await spinney.button('Open the group').click()
  await spinney.button('Resume the group').click()
  await expect(lane('Build web')).toContainText('Ready · Checks passed · approved', { timeout: 60_000 })
  await expect(page.getByRole('list', { name: 'Changed files' })).toContainText('api.txt')
  await audit(page, 'lanes')
  for (const title of ['Build web', 'Build api', 'Build docs']) {
    await lane(title).click()
    await expect(lane(title)).toContainText('Ready')
    await page.keyboard.press('l')
  }
  await expect(lane('Build web')).toContainText('Landed', { timeout: 60_000 })
  expect(['api', 'docs', 'web', 'extra'].map((name) => repo.has(`${name}.txt`))).toEqual([
    true,
    true,
    true,
    false,
  ])
  expect(agent.promptsOf('docs implement')).toHaveLength(1)
  await spinney.button('Clean up').click()
  await spinney.button('Clean up', spinney.dialog('Clean up this group?')).click()
  await expect(page.getByText('Run a whole goal in parallel')).toBeVisible()
})

test('the backlog, the Plan card, roles and variations', async ({ spinney }) => {
  const repo = spinney.repository()
  const page = await spinney.launch(repo)
  const agent = await registerLaneAgent(spinney.product, {})
  await spinney.command('Backlog')
  await spinney.button('New thread').click()
  await spinney.type('CSV export')
  await expect(page.getByRole('heading', { name: 'CSV export' })).toBeVisible()
  await page.getByRole('textbox', { name: 'Plan' }).fill('Stream the rows. XML was dropped.')
  await spinney.button('Save the plan').click()
  await expect(spinney.button('Save the plan')).toBeHidden()
  await page.getByRole('textbox', { name: 'Plan' }).fill('Build it all in memory.')
  await spinney.button('Save the plan').click()
  await spinney.resize(1280, 720)
  await spinney.button('Earlier versions').click()
  await expect(page.getByRole('region', { name: 'Version 1' })).toContainText('XML was dropped')
  await audit(page, 'plan-versions')
  await spinney.button('Restore version 1').click()
  await expect(page.getByRole('textbox', { name: 'Plan' })).toHaveValue(/XML was dropped/)
  await page.getByLabel('Add a task').click()
  for (const title of ['Write the endpoint', 'Quote commas', 'Add the button']) await spinney.type(title)
  await page.getByLabel('Add a note').click()
  await spinney.type('Spreadsheets want a byte-order mark.')
  const tasks = page.getByRole('list', { name: 'Tasks' }).getByRole('listitem')
  await spinney.choose(spinney.button('Task actions', tasks.nth(1)), 'Move up')
  await expect(tasks).toContainText(['Quote commas', 'Write the endpoint', 'Add the button'])
  await tasks.nth(0).getByText('Quote commas').dragTo(tasks.nth(1))
  await expect(tasks).toContainText(['Write the endpoint', 'Quote commas', 'Add the button'])
  await tasks.getByText('Add the button').click()
  await page.getByRole('checkbox', { name: 'Write the endpoint' }).click()
  await spinney.button('Save').click()
  await expect(tasks.nth(2)).toContainText('After Write the endpoint')
  await audit(page, 'backlog')
  await page.getByRole('searchbox').fill('endpoint')
  await expect(tasks).toHaveCount(1)
  await spinney.button('Start', tasks).click()
  await expect(spinney.row('Write the endpoint')).toContainText('Exited')

  await spinney.command('Plan card')
  await expect(spinney.card('Plan')).toContainText('byte-order mark')
  await spinney.command('Commit the plan as Markdown')
  await expect(page.getByText('Plan committed')).toBeVisible()
  expect(repo.git('show', 'write-endpoint:docs/plans/csv-export.md')).toContain('XML was dropped')
  await spinney.resize(1024, 640)
  await audit(page, 'plan-card')

  await spinney.command('Settings: Roles')
  await page.getByLabel('Implement prompt').fill('Be brief.')
  await page.getByLabel('Check prompt').click()
  await expect(spinney.button('Reset the prompt')).toBeVisible()
  await audit(page, 'roles')
  await spinney.command('Compare agents')
  await spinney.type('Speed up the search')
  const variations = page.getByRole('region', { name: /^Lane / })
  await expect(variations).toContainText([/Ready.*1\.txt/, /Ready.*2\.txt/])
  expect(agent.promptsOf('2 implement')[0]).toMatch(/^Be brief\./)
  expect(await page.getByText(/Speed up the search: The worktree is ready/).count()).toBe(0)
  await audit(page, 'variations')
  await spinney.button('Keep this one', variations.nth(1)).click()
  await spinney.button('Keep this one', spinney.dialog(/^Keep/)).click()
  await expect(variations).toHaveCount(1)
  await spinney.button('Land L').click()
  await expect.poll(() => repo.has('2.txt')).toBe(true)
})
