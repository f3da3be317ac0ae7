import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect } from '@playwright/test'
import { test } from './support/spinney.ts'

test('a Browser card keeps its page, and refuses what a page should not have', async ({ spinney }) => {
  const server = createServer(({ url, headers }, response) => {
    response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'seen=yes' })
    response.end(
      `<h1>${url} ${headers.cookie ?? 'no cookie'}</h1><a href="/next">Next</a><input aria-label="Note">`,
    )
  }).unref()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const address = `127.0.0.1:${(server.address() as AddressInfo).port}/`
  const repository = spinney.repository()
  const page = await spinney.launch(repository)
  const browser = spinney.card('Browser')
  async function visit() {
    await spinney.shortcut('KeyB')
    await browser.getByLabel('Address').fill(address)
    const [guest] = await Promise.all([
      spinney.app.context().waitForEvent('page'),
      page.keyboard.press('Enter'),
    ])
    await expect(guest.locator('h1')).toHaveText('/ no cookie')
    return guest
  }

  const guest = await visit()
  await guest.getByRole('link').click()
  await expect(guest.locator('h1')).toHaveText('/next seen=yes')
  await guest.getByLabel('Note').fill('kept')

  await spinney.cli(repository, 'new', 'other', '--agent', 'none')
  await spinney.open('other')
  await visit()
  await spinney.button('Close worktree').click()
  await spinney.button('Maximise Git card').click()
  await expect(browser).toBeHidden()
  await spinney.button('Restore Git card').click()
  await expect(browser.getByLabel('Address')).toHaveValue(`${address}next`)
  await expect(guest.getByLabel('Note')).toHaveValue('kept')

  await spinney.button('Back', browser).click()
  await expect(browser.getByLabel('Address')).toHaveValue(address)
  await spinney.button('Forward', browser).click()
  await expect(browser.getByLabel('Address')).toHaveValue(`${address}next`)
  await spinney.app.evaluate(({ shell }) => {
    shell.openExternal = async (url) => void (globalThis.opened = url)
  })
  await spinney.button('Open in your browser', browser).click()
  await expect.poll(() => spinney.app.evaluate(() => globalThis.opened)).toBe(`http://${address}next`)
  await spinney.choose(spinney.button('Device width'), 'Phone')
  await expect.poll(() => guest.evaluate(() => innerWidth)).toBe(390)

  await browser.getByLabel('Address').fill(`file://${repository.path}/README.md`)
  await page.keyboard.press('Enter')
  await expect(page.getByText('is not a web address')).toBeVisible()
  expect(await guest.evaluate(() => [typeof require, typeof window.spinney])).toEqual([
    'undefined',
    'undefined',
  ])
  expect(await guest.evaluate(() => Notification.requestPermission())).toBe('denied')

  server.close().closeAllConnections()
  await spinney.button('Reload', browser).click()
  await expect(browser).toContainText('The page did not load')

  await spinney.button('Developer tools', browser).click()
  const inspected = () =>
    spinney.app.evaluate(({ webContents }) =>
      webContents
        .getAllWebContents()
        .filter((each) => each.isDevToolsOpened())
        .map((each) => each.getType()),
    )
  await expect.poll(inspected).toEqual(['webview'])
})
