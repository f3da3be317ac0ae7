import { expect } from '@playwright/test'
import { registerListener } from '../test/support/listener.ts'
import { Checkout } from '../test/support/repository.ts'
import { audit } from './support/audit.ts'
import { setupFile, test } from './support/spinney.ts'

const server = (port: string) =>
  `require('http').createServer((_, response) => response.end('Shop')).listen(${port}, '127.0.0.1')`

test('a proposal is edited, tried and saved, and the dialog is as it was left', async ({ spinney }) => {
  const repository = spinney
    .repository({
      '.gitignore': '.env\n',
      'package.json': '{"scripts": {"dev": "node server.js", "test": "echo Orders are wrong; false"}}',
      'server.js': server('process.env.PORT'),
    })
    .write({ '.env': 'PORT=4510\nAUTH_URL=http://localhost:4510\nREDIS_URL=redis://localhost:6379\n' })
  const listener = await registerListener(spinney.product)
  const page = await spinney.launch(repository)
  await spinney.resize(1280, 720)
  const [dialog, trial] = [spinney.dialog('New worktree'), page.getByRole('region', { name: 'Trial' })]

  await spinney.shortcut('KeyN')
  await expect(dialog).toContainText('All worktrees share the Redis')
  await dialog.getByRole('textbox', { name: 'Task' }).fill('Export orders')
  await page.getByLabel('Branch name').fill('typed')
  await audit(page, 'proposal')
  await spinney.button('Edit it first').click()

  await test.step('a failed trial names its step, and an agent is told of it', async () => {
    await spinney.button('Try it').click()
    await expect(trial.getByRole('status')).toHaveText('It does not work yet.', { timeout: 90_000 })
    await expect(trial.getByRole('listitem').last()).toContainText(/Checks: Failed[^]*Orders are wrong/)
    await audit(page, 'trial-failed')
    await spinney.button('Let an agent work it out', trial).click()
    await expect(page.getByText('An agent is trying each step')).toBeVisible()
    const [{ id }] = await spinney.cli(repository, 'list')
    await expect.poll(() => listener.heard(id)).toMatch(/It failed like this[^]*Orders are wrong/)
  })

  await test.step('a result counts only for what was tried', async () => {
    await page.getByRole('textbox', { name: 'check 1' }).fill('true')
    await expect(trial.getByRole('status')).toContainText('has changed since this trial')
    await page.getByRole('region', { name: 'Own addresses' }).scrollIntoViewIfNeeded()
    await audit(page, 'fields')
    await spinney.button('Try it').click()
    await expect(trial.getByRole('status')).toHaveText('The setup works.', {
      timeout: 90_000,
    })
    await expect(trial).toBeInViewport()
    await audit(page, 'trial-passed')
  })

  await spinney.button('Save on this machine').click()
  await expect(dialog.getByRole('textbox', { name: 'Task' })).toHaveValue('Export orders')
  await expect(page.getByLabel('Branch name')).toHaveValue('typed')
  await spinney.button('Create worktree').click()

  await test.step('outside, it opens under a name of its own', async () => {
    await spinney.app.evaluate(
      ({ shell }) => void (shell.openExternal = async (url) => void (globalThis.opened = url)),
    )
    await expect(spinney.card('Agent')).toContainText('share the Redis')
    await spinney.button('Start web').click()
    await spinney.choose(
      page.getByRole('button', { name: /^web :\d+ Listening/ }),
      'Open web in your browser',
    )
    await audit(page, 'own-host')
    await spinney.button('Use its own name').click()
    await expect
      .poll(() => spinney.app.evaluate(() => globalThis.opened))
      .toMatch(/^http:\/\/typed-\w{8}\.localhost:\d+\/$/)
    const { path } = await spinney.cli(repository, 'path', 'typed')
    expect(new Checkout(path).read('.env')).toContain(
      `AUTH_URL=${(await spinney.app.evaluate(() => globalThis.opened)).slice(0, -1)}\n`,
    )
  })
})

test('a failed setup leads to the editor and back, and the team’s file is replaced knowingly', async ({
  spinney,
}) => {
  const repository = spinney
    .repository({ '.gitignore': '.env\n', ...setupFile({ setup: ['seq 60; cat .env'] }) })
    .write({ '.env': 'A=1\n' })
  await spinney.registerAgent()
  const page = await spinney.launch(repository)
  await spinney.resize(1280, 720)
  await spinney.product.run(['new', 'one', '--task', 'Export orders', '--trust'], { cwd: repository.path })
  await spinney.open('Export orders')
  for (const name of ['Retry', 'Edit the setup', 'Let an agent work it out', 'Start anyway'])
    await expect(spinney.button(name)).toBeInViewport({ ratio: 1 })
  await audit(page, 'failed')

  await spinney.button('Edit the setup').click()
  await spinney.button('Add path').click()
  await page.getByRole('textbox', { name: 'path 1' }).fill('.env')
  await spinney.button('Save on this machine').click()
  await spinney.button('Retry').click()
  await expect(spinney.card('Agent')).toContainText('is ready')

  await spinney.command('Settings: Project setup')
  await expect(
    page.getByRole('main').getByText('hides the repository’s .spinney/worktree.json').last(),
  ).toBeVisible()
  await spinney.button('Save for the team').click()
  await expect(spinney.dialog('Replace the team’s setup?')).toContainText(/\+\s+"\.env"/)
  await audit(page, 'replace')
  expect(repository.git('status', '--porcelain')).toBe('')
  await spinney.button('Replace it').click()
  await expect(page.getByText('Read from .spinney/worktree.json')).toBeVisible()
  expect(JSON.parse(repository.read('.spinney/worktree.json')).include).toEqual(['.env'])
})

test('an app on the wrong port is shown where it is, and mended', async ({ spinney }) => {
  const repository = spinney.repository({
    'server.js': server('4520'),
    ...setupFile({ run: [{ name: 'web', steps: ['node server.js'], page: '/' }] }),
  })
  const page = await spinney.launch(repository)
  await spinney.resize(1280, 720)
  const { ports } = await spinney.cli(repository, 'new', 'one', '--agent', 'none', '--trust')
  await spinney.open('one')
  await spinney.shortcut('KeyB')
  await spinney.button('Start the app').click()
  const browser = spinney.card('Browser')
  await expect(browser).toContainText(`web listens on 4520, not on its port ${ports.first}.`)
  await expect(browser.getByLabel('Address')).toHaveValue('localhost:4520/')
  await page.screenshot({ path: test.info().outputPath('wrong-port.png') })

  await spinney.button('Mend it').click()
  await expect(spinney.button('Run one at a time')).toBeVisible()
  await audit(page, 'mend')
  await spinney.button('Pass the port').click()
  await spinney.button('Replace it').click()
  await expect(browser.getByLabel('Address')).toHaveValue(`localhost:${ports.first}/`)
  await expect(browser).not.toContainText('listens on')
})
