import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect } from '@playwright/test'
import { audit } from './support/audit.ts'
import { test } from './support/spinney.ts'

test('the rail, the palette, Escape and the shortcuts do what people expect', async ({ spinney }) => {
  const page = await spinney.launch(spinney.repository())
  await spinney.resize(1280, 720)
  await spinney.cli(spinney.repository(undefined, 'shop-web'), 'new', 'csv', '--agent', 'none')
  const rail = page.getByRole('navigation', { name: 'Projects' })
  await expect(rail.locator('[data-text="Sh"], [data-text="SW"]')).toHaveCount(2)
  await spinney.button('shop-web', rail).click({ button: 'right' })
  await audit(page, 'rail-menu')
  await page.getByRole('menuitem', { name: 'Project setup' }).click()
  await expect(spinney.button('shop-web', rail)).toHaveAttribute('aria-current', 'true')
  await page.keyboard.press('Escape')
  await expect(spinney.card('Git')).toBeVisible()

  await spinney.open('csv')
  await spinney.shortcut('KeyK')
  for (const [typed, found] of [
    ['trash', 'Restore a worktree'],
    ['clean', 'Clean up worktrees'],
    ['remove', 'Delete worktree'],
  ]) {
    await page.getByRole('combobox').fill(typed)
    await expect(page.getByRole('option', { selected: true })).toContainText(found)
  }
  await page.keyboard.press('Escape')

  // AZERTY's Z lies where QWERTY has W.
  const terminal = await spinney.openTerminal()
  const session = await page.context().newCDPSession(page)
  async function press(key: string, code: string) {
    const modifiers = process.platform === 'darwin' ? 4 : 10
    for (const type of ['rawKeyDown', 'keyUp'] as const)
      await session.send('Input.dispatchKeyEvent', { type, key, code, modifiers })
  }
  await press('Z', 'KeyW')
  await spinney.type('echo still-$((1+1))')
  await expect(terminal).toContainText('still-2')
  await press('W', 'KeyZ')
  await expect(terminal).toBeHidden()

  await spinney.command('Settings: General')
  await page.getByRole('combobox', { name: 'Theme' }).click()
  await expect(page.getByRole('option', { name: 'Dark' })).toBeVisible()
  await page.keyboard.press('Escape')
  await spinney.button('Shortcuts').click()
  const key = page.getByRole('button', { name: /^New worktree: / })
  await key.click()
  await page.keyboard.press('KeyT')
  await expect(page.getByText('T is the key of New terminal.')).toBeVisible()
  await key.click()
  await spinney.shortcut('KeyY')
  await expect(key).toHaveText(/Y$/)
  await audit(page, 'shortcuts')
  const accelerator = () =>
    spinney.app.evaluate(
      ({ Menu }) => Menu.getApplicationMenu()!.getMenuItemById('worktree.new')!.accelerator,
    )
  await expect.poll(accelerator).toMatch(/\+Y$/)
  await spinney.shortcut('KeyY')
  await expect(spinney.dialog('New worktree')).toBeVisible()
  await page.keyboard.press('Escape')
  await expect(key).toBeVisible()
})

test('restarts keep the splits and the Browser card’s address, and Activity counts the window', async ({
  spinney,
}) => {
  const server = createServer((_request, response) => response.end('Here')).listen(0, '127.0.0.1')
  await once(server, 'listening')
  spinney.afterwards.push(() => server.close())
  const address = `http://127.0.0.1:${server.address().port}/orders?page=2`
  const shop = spinney.repository()
  await spinney.launch(shop)
  await spinney.cli(null, 'agent', 'add', 'idle', '--', 'cat')
  await spinney.cli(shop, 'new', 'csv', '--agent', 'idle')
  await spinney.open('csv')
  await spinney.shortcut('KeyB')
  const field = () => spinney.card('Browser').getByRole('textbox', { name: 'Address' })
  await field().fill(address)
  await field().press('Enter')
  await expect.poll(async () => Object.values(await spinney.product.call('views.all', {}))).toContain(address)
  const sash = (await spinney.card('Git').boundingBox())!
  await spinney.page.mouse.move(sash.x - 5, 300)
  await spinney.page.mouse.down()
  await spinney.page.mouse.move(sash.x - 150, 300, { steps: 3 })
  await spinney.page.mouse.up()
  const before = (await spinney.card('Git').boundingBox())!
  expect(before.x).toBeLessThan(sash.x - 100)

  for (let restart = 0; restart < 2; restart++) {
    await spinney.quit()
    // The agent keeps a host without a window running.
    await spinney.cli(shop, 'list')
    await spinney.launch()
    await expect(field()).toHaveValue(/orders\?page=2/)
    await expect.poll(() => spinney.card('Git').boundingBox()).toEqual(before)
  }
  await spinney.command('Settings: Activity')
  const ofApp = await spinney.app.evaluate(({ app }) => app.getAppMetrics().length)
  const processes = spinney.page
    .getByRole('row', { name: /Spinney itself/ })
    .locator('td, th')
    .nth(1)
  // Beside the host and the terminal host.
  await expect.poll(async () => Number(await processes.textContent())).toBeGreaterThanOrEqual(ofApp + 2)
})

test('a start first paints the outline of the last board, and then only the board', async ({ spinney }) => {
  const shop = spinney.repository()
  const page = await spinney.launch(shop)
  await spinney.cli(shop, 'new', 'csv', '--agent', 'none')
  await spinney.open('csv')
  await spinney.openTerminal()
  await spinney.type('echo private')
  await page.route('**/open-*.js', (route) => route.abort())
  await page.reload()
  await expect(page.locator('#sketch > :not(:empty)')).toContainText(['Sh', 'csv', 'csv'])
  await expect(page.locator('body')).not.toContainText('private')
  await page.screenshot({ path: test.info().outputPath('sketch.png') })
  spinney.errors.length = 0
  await page.unrouteAll()
  await page.reload()
  await expect(spinney.card('Git')).toBeVisible()
  await expect(page.locator('#sketch')).toHaveCount(0)
})
