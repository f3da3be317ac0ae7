import { expect } from '@playwright/test'
import { audit } from './support/audit.ts'
import { test } from './support/spinney.ts'

test('the window is sandboxed, and stays on the app', async ({ spinney }) => {
  const repository = spinney.repository({ 'page.html': '<h1>Elsewhere</h1>' })
  const page = await spinney.launch()
  const preferences = await spinney.app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  )
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false })
  expect(await page.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined'])

  const blocked = await page.evaluate(
    () =>
      new Promise((resolve) => {
        document.addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective))
        document.head.append(
          Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }),
        )
      }),
  )
  expect(blocked).toBe('script-src-elem')
  expect(
    await page.evaluate(() =>
      fetch(location.href).then(
        () => 'read',
        () => 'refused',
      ),
    ),
  ).toBe('refused')

  const elsewhere = `file://${repository.path}/page.html`
  expect(await page.evaluate((url) => window.open(url), elsewhere)).toBeNull()
  // Chromium itself keeps the app's scheme from a file, and Spinney keeps it from the web.
  await page.evaluate((url) => void (location.href = url), elsewhere)
  const prevented = await spinney.app.evaluate(({ BrowserWindow }, url) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]
    return new Promise((resolve) => {
      webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented))
      void webContents.executeJavaScript(`location.href = ${JSON.stringify(url)}`)
    })
  }, 'http://127.0.0.1:1/')
  expect(prevented).toBe(true)
  expect(page.url()).toBe('spinney://app/index.html')
})

test('every view is accessible in both themes, at the smallest size', async ({ spinney }) => {
  const repository = spinney.repository()
  const page = await spinney.launch()
  await spinney.resize(1024, 640)

  await audit(page)
  await spinney.pickFolder(repository.path)
  await expect(spinney.card('Git')).toBeVisible()
  await spinney.registerAgent()
  await spinney.submitTask('Be accessible')
  await expect(spinney.card('Git').getByText('export', { exact: true })).toBeVisible()
  await audit(page)

  await spinney.shortcut('KeyN')
  await expect(spinney.dialog('New worktree')).toBeVisible()
  await audit(page)
  await page.keyboard.press('Escape')

  await spinney.button('Edit feature.ts').click()
  await expect(page.getByLabel('Contents of feature.ts')).toBeVisible()
  await audit(page)

  await spinney.shortcut('Comma')
  const parts = page.getByRole('navigation', { name: 'Settings' }).getByRole('button')
  await expect(parts.first()).toBeVisible()
  for (const part of (await parts.all()).toReversed()) {
    await part.click()
    await audit(page)
  }

  await page.getByRole('combobox', { name: 'Theme' }).click()
  await page.getByRole('option', { name: 'Light' }).click()
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'light')

  await test.step('the system menu runs the same commands', async () => {
    await spinney.systemMenu('New terminal')
    await expect(spinney.card('Terminal')).toBeVisible()
  })
})

test('a shortcut right after a switch reaches the board that is still being built', async ({ spinney }) => {
  const repository = spinney.repository()
  const page = await spinney.launch(repository)
  await spinney.cli(repository, 'new', 'quick', '--agent', 'none')
  await expect(page.getByText('quick', { exact: true }).first()).toBeVisible()

  // From inside the page, so that no frame is drawn between the two keys.
  await page.evaluate(async () => {
    const mac = navigator.platform.startsWith('Mac')
    for (const code of ['Digit1', 'KeyT']) {
      dispatchEvent(new KeyboardEvent('keydown', { code, metaKey: mac, ctrlKey: !mac, shiftKey: !mac }))
      await Promise.resolve()
    }
  })
  await expect(spinney.card('Terminal')).toContainText('quick $')
})
