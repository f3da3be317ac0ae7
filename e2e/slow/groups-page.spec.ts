import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, type Page } from '@playwright/test'
import { planOf, registerLaneAgent } from '../../test/support/lanes.ts'
import { Checkout } from '../../test/support/repository.ts'
import { audit } from '../support/audit.ts'
import { test } from '../support/spinney.ts'

const STAND_IN = readFileSync(join(import.meta.dirname, '../support/opencode.js'), 'utf8')

const toasts = (page: Page) => page.getByRole('region', { name: 'Notifications' })
const laneOf = (page: Page, title: string) =>
  page.getByRole('list', { name: 'Lanes' }).getByRole('button', { name: title })

test('with two prompts open every lane shows, and no toast repeats one or covers a control', async ({
  spinney,
}) => {
  new Checkout(spinney.root).write({ 'bin/opencode': `#!${process.execPath}\n${STAND_IN}` }, 0o755)
  const page = await spinney.launch(spinney.repository())
  await spinney.resize(1280, 720)
  const asking = ['client', 'server'].map((id) => ({ id, title: `Publish the ${id}`, agent: 'opencode' }))
  const rest = planOf(
    ['api'],
    ['docs'],
    ['web', 'api', 'client'],
    ['mail', 'web'],
    ['cli', 'server'],
    ['tour', 'web'],
  )
  await registerLaneAgent(spinney.product, { plan: [{ tasks: [...asking, ...rest.tasks] }] })
  const { call } = spinney.product
  const [{ id: projectId }] = await call('projects.list', {})
  const { id: groupId } = await call('groups.orchestrate', {
    projectId,
    goal: 'Ship the shop',
    agent: 'scripted',
  })
  await spinney.command('Groups')
  await spinney.choose(spinney.button('Group actions'), 'token budget')
  await spinney.type('0')
  await expect(page.getByRole('alert')).toContainText('The token budget must be at least 1.')
  await spinney.button('Cancel').click()
  await spinney.button('Run the plan').click()

  const allow = spinney.button('Allow', page.getByRole('list', { name: 'Its agents’ prompts' }))
  await expect(allow).toHaveCount(2, { timeout: 60_000 })
  await expect(laneOf(page, 'Build docs')).toContainText('Review')
  const lanes = await page.getByRole('list', { name: 'Lanes' }).getByRole('button').all()
  expect(lanes).toHaveLength(8)
  for (const shown of [...lanes, ...(await allow.all())]) await expect(shown).toBeInViewport({ ratio: 1 })
  await expect(toasts(page)).toBeEmpty()

  const { worktreeId } = (await call('groups.list', { projectId }))[0]
  for (const message of ['One', 'Two', 'Three'])
    await call('agents.notify', { worktreeId: worktreeId!, message })
  await expect(toasts(page)).toContainText('Three')
  const covered = await toasts(page).evaluate((stack) => {
    const over = stack.getBoundingClientRect()
    return [...document.querySelectorAll('main :is(button, article)')].flatMap((button) => {
      const { left, right, top, bottom } = button.getBoundingClientRect()
      const meets = left < over.right && right > over.left && top < over.bottom && bottom > over.top
      return meets && button.checkVisibility({ visibilityProperty: true }) ? button.textContent : []
    })
  })
  expect(covered).toEqual([])
  await audit(page, 'prompts')

  await allow.first().click()
  await spinney.button('Usage', page.getByRole('main')).click()
  await expect(page.getByRole('table', { name: 'Usage' })).toContainText(
    /leaves out what .*scripted.*at least \$0\.25/,
  )
  await audit(page, 'usage')
  await call('groups.stop', { groupId })
})

test('the plan runs as edited, the inbox leads to a lane, L lands it, and Land all says what it left', async ({
  spinney,
}) => {
  const repo = spinney.repository()
  const page = await spinney.launch(repo)
  await spinney.resize(1280, 720)
  const agent = await registerLaneAgent(spinney.product, {
    plan: [planOf(['api'], ['docs'], ['web', 'api'], ['broken'])],
    'broken implement': ['exit 1'],
  })
  await spinney.command('Orchestrate a goal')
  await spinney.type('Export orders')
  await page.getByRole('textbox', { name: 'Plan' }).fill('Stream the rows.')
  await page.getByLabel('Add a task').fill('Typed only')
  await spinney.button('Run the plan').dblclick()
  await expect(laneOf(page, 'Build web')).toContainText('Ready', { timeout: 60_000 })
  await expect(laneOf(page, 'Typed only')).toContainText('Ready')
  expect(agent.promptsOf('check')[0]).toContain('Stream the rows.')

  await spinney.button('Live').click()
  await spinney.shortcut('KeyI')
  const item = spinney.dialog('Inbox').getByRole('listitem').filter({ hasText: 'build-docs is ready' })
  await spinney.button('Open the group', item).click()
  await expect(laneOf(page, 'Build docs')).toHaveAttribute('aria-current', 'true')
  await page.keyboard.press('l')
  await expect(laneOf(page, 'Build docs')).toContainText('Landed')
  await expect(laneOf(page, 'Build web')).toHaveAttribute('aria-current', 'true')
  expect(['docs', 'api'].map((name) => repo.has(`${name}.txt`))).toEqual([true, false])

  await spinney.button('Land all').click()
  await expect(page.getByRole('status')).toContainText(
    /Landed 3 lanes, and left 1.*Build broken did not land/,
    {
      timeout: 60_000,
    },
  )
  expect(['api', 'web'].map((name) => repo.has(`${name}.txt`))).toEqual([true, true])
  await expect(toasts(page)).toBeEmpty()
  await audit(page, 'landed')
})
