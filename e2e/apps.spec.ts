import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, type Page } from '@playwright/test'
import { Checkout } from '../test/support/repository.ts'
import { audit } from './support/audit.ts'
import { setupFile, test } from './support/spinney.ts'

test('three worktrees run at once, each with its own page, API and cookies', async ({ spinney }) => {
  const repository = spinney.repository({
    'server.mjs': readFileSync(join(import.meta.dirname, 'support/shop-server.js')),
    ...setupFile({
      run: [
        { name: 'api', steps: ['node server.mjs api'] },
        { name: 'web', steps: ['node server.mjs web'], page: '/orders' },
      ],
    }),
  })
  const page = await spinney.launch(repository)
  const browser = spinney.card('Browser')
  const guests = new Map<string, Page>()

  for (const name of ['red', 'green', 'blue']) {
    const { path } = await spinney.cli(repository, 'new', name, '--agent', 'none', '--trust')
    new Checkout(path).write({ 'version.txt': name })
    await spinney.open(name)
    await spinney.shortcut('KeyB')
    await expect(browser).toContainText('web is not running')
    const opened = spinney.app.context().waitForEvent('page')
    await spinney.button('Start the apps').click()
    const guest = await opened
    guests.set(name, guest)
    await expect(guest.locator('h1')).toHaveText(`Web ${name}`)
    await expect(browser.getByLabel('Address')).toHaveValue(/:\d+\/orders$/)
    await expect(page.getByRole('button', { name: /^api :\d+ Listening/ })).toBeVisible()
    // Cookies ignore ports, so one shared store would show the last worktree's here.
    await expect(guest.locator('p')).toHaveText('Cookie: none')
    await guest.getByRole('link').click()
    await expect(browser.getByLabel('Address')).toHaveValue(/sign-in$/)
    await guest.getByLabel('Note').fill(`typed in ${name}`)
  }

  for (const [name, guest] of guests) {
    await spinney.open(name)
    await expect(guest.getByLabel('Note')).toHaveValue(`typed in ${name}`)
    await spinney.button('Home', browser).click()
    await expect(guest.locator('p')).toHaveText(`Cookie: user=${name}`)
    await expect(guest.locator('h2')).toHaveText(`API ${name}`)
    await expect(spinney.row(name)).toContainText(/:\d{5}/)
  }

  const blue = guests.get('blue')!
  await test.step('output, stop and start from the top bar', async () => {
    await spinney.choose(page.getByRole('button', { name: /^web :/ }), 'Show the output')
    await expect(spinney.card('App output')).toContainText('web is on')
    await audit(page, 'apps')
    await spinney.button('Stop web').click()
    await expect(spinney.button('Start web')).toBeVisible()
    await spinney.button('Reload', browser).click()
    await expect(browser).toContainText('web is not running')
    await audit(page, 'stopped')
    expect(await (await fetch(guests.get('red')!.url())).text()).toContain('Web red')
    await spinney.button('Start web').click()
    await expect(browser).not.toContainText(/not running|Waiting/)
    await expect(blue.locator('h1')).toHaveText('Web blue')
  })

  await test.step('restart from the top bar', async () => {
    const { id: worktreeId } = (await spinney.cli(repository, 'list')).find(({ branch }) => branch === 'blue')
    const running = async () =>
      (await spinney.product.call('terminals.list', { worktreeId }))
        .filter(({ name, exitCode }) => name === 'web' && exitCode === null)
        .map(({ pid }) => pid)
    const before = await running()
    await spinney.choose(page.getByRole('button', { name: /^web :/ }), 'Restart web')
    await expect.poll(async () => (await running()).map((pid) => before.includes(pid))).toEqual([false])
    await expect(page.getByRole('button', { name: /^web :.*Listening/i })).toBeVisible()
  })
})

test('a proposed setup makes the first worktree useful, and the editor shares it', async ({ spinney }) => {
  const repository = spinney
    .repository({
      '.gitignore': 'node_modules\n.env\n',
      'package.json': '{"scripts":{"test":"true"}}',
      'package-lock.json': '{}',
    })
    .write({ 'node_modules/.cache/built': 'pad', '.env': 'A=1' })
  const page = await spinney.launch(repository)

  await spinney.shortcut('KeyN')
  await expect(spinney.dialog('New worktree')).toContainText('node_modules')
  await page.getByLabel('Branch name').fill('first')
  await page.keyboard.press('Enter')
  await expect(spinney.row('first')).toContainText('No agent')
  const { path } = (await spinney.cli(repository, 'list')).find(({ branch }) => branch === 'first')
  expect(new Checkout(path).read('node_modules/.cache/built')).toBe('pad')

  await spinney.command('Settings: Smart Copy')
  await expect(page.getByRole('region', { name: 'Spares' })).toContainText(/shop.*(Ready|Skipped)/)
  await page.getByRole('switch', { name: 'Keep a warm spare' }).click()
  await expect(page.getByRole('region', { name: 'Spares' })).toContainText('None now')

  await spinney.button('Project setup').click()
  await spinney.button('Add path').click()
  const newPath = page.getByRole('textbox', { name: /^path/ }).last()
  await newPath.fill('../outside')
  await spinney.button('Save for the team').click()
  await expect(page.getByRole('alert')).toContainText('../outside')
  expect(repository.has('.spinney/worktree.json')).toBe(false)

  await newPath.fill('.cache')
  await spinney.button('Add app').click()
  await page.getByRole('group', { name: 'app 1' }).getByLabel('Name').fill('docs')
  await page.getByRole('textbox', { name: 'start command 1' }).fill('exit 4')
  await spinney.button('Save for the team').click()
  await expect(page.getByText('Read from .spinney/worktree.json')).toBeVisible()
  await audit(page, 'setup')
  expect(JSON.parse(repository.read('.spinney/worktree.json')).run).toMatchObject([
    { name: 'docs', steps: ['exit 4'] },
  ])

  await spinney.button('Close Settings').click()
  await spinney.button('Start docs').click()
  await expect(page.getByRole('button', { name: /^docs :\d+ Exited with 4/ })).toBeVisible()
})
