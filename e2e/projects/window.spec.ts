import { expect } from '@playwright/test'
import { Checkout } from '../../test/support/repository.ts'
import { audit } from '../support/audit.ts'
import { test } from '../support/spinney.ts'
import { betterTStack } from './support/better-t-stack.ts'
import { own, proveThreeAtOnce } from './support/proof.ts'

test('create-better-t-stack on pnpm, Turborepo and PostgreSQL, from the first run to a landed branch', async ({
  spinney,
}) => {
  const project = await betterTStack(spinney, 'pnpm', 'postgres')
  const { main } = project
  const page = await spinney.launch(main)
  await spinney.resize(1280, 720)

  await test.step('the proposal is accepted as it is', async () => {
    await spinney.shortcut('KeyN')
    await expect(spinney.dialog('New worktree')).toContainText('DATABASE_URL in apps/server/.env')
    await page.getByLabel('Branch name').fill('first')
    await audit(page, 'proposal')
    await spinney.button('Create worktree').click()
    await expect(spinney.row('first')).toContainText('No agent')
  })
  const first = new Checkout((await spinney.cli(main, 'path', 'first')).path, spinney.env)

  await test.step('its page runs in the Browser card, on its own API and database', async () => {
    await project.edit(first, 'first')
    await spinney.command('Run the setup again')
    await expect.poll(() => own(project.tables(first))).toEqual(['from_main', 'made_by_first'])
    await expect(spinney.row('first')).toContainText('No agent')
    await spinney.shortcut('KeyB')
    const opened = spinney.app.context().waitForEvent('page', { timeout: 120_000 })
    await spinney.button('Start the apps').click()
    const guest = await opened
    await expect(page.getByRole('button', { name: /^server :\d+ Listening/ })).toBeVisible()
    await expect(guest.getByText('Connected', { exact: true })).toBeVisible()
    await page.screenshot({ path: test.info().outputPath('running.png') })
    await spinney.command('Stop all apps')
  })

  await test.step('three more run at once', () => proveThreeAtOnce(spinney, project))

  await test.step('it lands, tested on a database of its own', async () => {
    first.commit()
    await spinney.button('Land', spinney.card('Git')).click()
    await expect(spinney.button('Delete worktree', spinney.card('Git'))).toBeVisible({ timeout: 400_000 })
    expect(main.read('apps/server/src/index.ts')).toContain('"first"')
    expect(own(project.tables(main))).toEqual(['from_main'])
  })
})
