import { expect } from '@playwright/test'
import { audit } from './support/audit.ts'
import { test } from './support/spinney.ts'
import { installStandIn } from './support/stand-in.ts'

test('the inbox, the queue, the Live Grid, usage and resuming', async ({ spinney }) => {
  installStandIn(spinney)
  const repo = spinney.repository()
  const page = await spinney.launch(repo)
  const { call } = spinney.product
  const [{ id: projectId }] = await call('projects.list', {})
  const start = (task: string) => call('creation.create', { projectId, task })
  await call('settings.update', { maxAgents: 1 })
  await start('Publish the package')
  await expect(spinney.row('Publish')).toContainText('Wants to run npm publish --dry-run')
  await start('Export orders as CSV')
  await expect(spinney.row('Export').getByRole('img', { name: 'Unread' })).toBeVisible()
  await start('Search the orders, slowly')
  await start('Dark mode for receipts')
  await expect(page.getByText('Dark mode for receipts: OpenCode is queued.')).toBeVisible()
  await expect(spinney.row('Dark mode')).toContainText('Queued · The cap of 1 working agent')
  await expect(spinney.button('shop, 1 waiting for you')).toBeVisible()

  await spinney.shortcut('KeyD')
  const tile = (title: string) => page.getByRole('region', { name: `OpenCode in ${title}` })
  await expect(tile('Publish').getByRole('textbox')).toBeFocused()
  await expect(tile('Search')).toContainText('esc interrupt')
  await expect(page.getByRole('list', { name: 'Queue' })).toContainText('Dark mode')
  await audit(page, 'grid')

  await spinney.button('Inbox: 1 needs you').click()
  const inbox = spinney.dialog('Inbox')
  await expect(inbox.getByRole('list', { name: 'Needs you' })).toContainText(
    'OpenCode · Publish the package · shop',
  )
  await expect(inbox.getByRole('list', { name: 'Not looked at yet' })).toContainText('Export orders')
  await audit(page, 'inbox')
  await page.keyboard.press('Escape')
  await tile('Search').click()
  await page.keyboard.press('Enter')
  await expect(tile('Dark mode')).toContainText('Done')

  await spinney.shortcut('KeyJ')
  await expect(spinney.card('Agent')).toContainText('Task: Publish the package')
  await spinney.shortcut('KeyI')
  await spinney.button('Allow', inbox).click()
  await expect(inbox.getByRole('list', { name: 'Needs you' })).toBeHidden()
  await page.keyboard.press('Escape')
  await expect(spinney.card('Agent')).toContainText('Answer: once')
  await spinney.open('Export orders as CSV')
  await expect(spinney.row('Export').getByRole('img', { name: 'Unread' })).toBeHidden()
  await expect(page.getByText('48k tokens')).toBeVisible()

  await spinney.button('Put to sleep').click()
  await expect(spinney.row('Export')).toContainText('Asleep')
  await audit(page, 'asleep')
  await spinney.button('Wake').click()
  await expect(spinney.card('Agent')).toContainText('Resumed')

  await spinney.command('Usage')
  await expect(page.getByRole('row', { name: /^In total/ })).toContainText('$1.00')
  await audit(page, 'usage')

  // As after a reboot: the host and the terminals are gone.
  await spinney.kill()
  await spinney.product.run(['host', 'stop', '--all'])
  await spinney.launch()
  await spinney.button('Resume all 4').click()
  await expect(spinney.rows.filter({ hasText: 'Done' })).toHaveCount(4)
})

test('an agent works out the setup, and another sees its Browser card', async ({ spinney }) => {
  const server = `require('http').createServer((_, r) => r.end('<body bgcolor=teal><script>console.error(42)</script>')).listen(process.env.PORT)`
  const proposal = {
    run: [{ name: 'web', steps: ['node server.cjs'], page: '/' }],
    notes: 'The server answered.',
  }
  const repo = spinney.repository({
    'server.cjs': server,
    'proposal.json': JSON.stringify(proposal),
  })
  await spinney.cli(null, 'agent', 'add', 'scout', '--', 'sh', '-c', 'spinney submit < proposal.json')
  const page = await spinney.launch(repo)
  await spinney.command('Settings: Project setup')
  await spinney.button('Let an agent work it out').click()
  await expect(page.getByText('The server answered.')).toBeVisible()
  await spinney.button('Put it in the form').click()
  await audit(page, 'proposal')
  await spinney.button('Save on this machine').click()
  await expect.poll(async () => (await spinney.cli(repo, 'setup', 'show')).run).toMatchObject(proposal.run)
  await spinney.button('Dismiss', page.getByRole('region', { name: 'An agent’s proposal' })).click()
  await expect.poll(() => spinney.cli(repo, 'list')).toEqual([])

  const refused = await spinney.product.run(['browser', 'console'], { cwd: repo.path })
  expect(refused.stderr).toContain('no Browser card')
  await spinney.cli(repo, 'run', 'main')
  await spinney.shortcut('KeyB')
  await expect
    .poll(async () => (await spinney.product.run(['browser', 'console'], { cwd: repo.path })).stdout)
    .toContain('error: 42')
  // The card need not be in view.
  await spinney.shortcut('KeyD')
  const { path } = await spinney.cli(repo, 'browser', 'screenshot', 'page.png')
  const corner = await spinney.app.evaluate(
    ({ nativeImage }, file) => [...nativeImage.createFromPath(file).toBitmap().subarray(0, 3)],
    path,
  )
  expect(corner).toEqual([128, 128, 0])
})
