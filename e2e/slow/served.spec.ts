import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { ask, offerLink } from '../../test/support/device.ts'
import { startReceiver } from '../../test/support/receiver.ts'
import { Checkout } from '../../test/support/repository.ts'
import { audit } from '../support/audit.ts'
import { DESKTOP, pairBrowser, serveOverWire } from '../support/browser.ts'
import { setupFile, test } from '../support/spinney.ts'
import { installStandIn } from '../support/stand-in.ts'

const APP = `require('node:http').createServer((_, response) => response.end('The shop')).listen(process.env.SPINNEY_PORT, '127.0.0.1')`

test('a desktop browser pairs and does the main job, with no Electron', async ({ spinney }) => {
  installStandIn(spinney)
  const repo = spinney.repository({
    'app.cjs': APP,
    ...setupFile({
      checks: ['test -f prices.js'],
      run: [{ name: 'web', page: '/', steps: ['node app.cjs'] }],
    }),
  })
  const { wire, url } = await serveOverWire(spinney)
  const { page, context, pairingUrl } = await pairBrowser(spinney, DESKTOP)
  const { call } = spinney.product
  const heading = page.getByRole('banner').getByRole('heading')

  await test.step('a repository is chosen among the host’s folders', async () => {
    await spinney.button('Choose a repository').click()
    expect(page.url()).not.toContain('pair')
    await page.getByRole('textbox', { name: 'Folder', exact: true }).fill(repo.path)
    await page.keyboard.press('Enter')
    await spinney.button('Add this repository').click()
    await expect(spinney.card('Git')).toBeVisible()
  })

  await test.step('a task is started, and its prompt answered', async () => {
    await spinney.submitTask('Publish it. Write prices.js with export const vat = 0.19')
    await page.getByRole('button', { name: /^Approve/ }).click()
    await expect(spinney.card('Agent')).toContainText('Task: Publish it.')
    await spinney.shortcut('KeyI')
    await spinney.button('Allow', spinney.dialog('Inbox')).click()
    await page.keyboard.press('Escape')
    await expect(spinney.card('Git')).toContainText('export const vat = 0.19')
    await audit(page, 'board')
  })

  await test.step('Back, Forward, reload and a link keep their places', async () => {
    const [board, branch] = [page.url(), await heading.innerText()]
    await spinney.shortcut('Digit0')
    await spinney.shortcut('KeyR')
    await expect(spinney.button('Land')).toBeVisible()
    await page.reload()
    await expect(spinney.button('Land')).toBeVisible()
    await page.goBack()
    await expect(heading).toHaveText('main')
    await page.goBack()
    await expect(heading).toHaveText(branch)
    await page.goForward()
    await expect(heading).toHaveText('main')

    const tab = await context.newPage()
    await tab.goto(board)
    await expect(tab.getByRole('banner').getByRole('heading')).toHaveText(branch)
    await expect(heading).toHaveText('main')
    await tab.close()
    await page.goto(board)
    await expect(heading).toHaveText(branch)
    expect(await call('views.all', {})).toEqual({})
  })

  await test.step('a dropped file is uploaded, and keys outlast a cut, once', async () => {
    const terminal = await spinney.openTerminal()
    new Checkout(spinney.root).write({ 'order.txt': 'two hazel saplings' })
    await page.keyboard.insertText('cat ')
    await spinney.drop(terminal, join(spinney.root, 'order.txt'))
    await expect(terminal).toContainText('attachments')
    await page.keyboard.press('Enter')
    await expect(terminal).toContainText('two hazel saplings')

    const count = join(spinney.root, 'count')
    wire.freeze('answers')
    await spinney.type(`echo before >> ${count}`)
    await expect(page.getByRole('status', { name: 'Connection' })).toContainText('The connection is cut.')
    await audit(page, 'cut')
    wire.cut()
    await spinney.type(`echo during >> ${count}; echo typed-$((2 + 2))`)
    wire.mend()
    await expect(terminal).toContainText('typed-4')
    expect(readFileSync(count, 'utf8')).toBe('before\nduring\n')
  })

  await test.step('keys of a long cut wait for the user’s word', async () => {
    const terminal = spinney.card('Terminal')
    wire.cut()
    await expect(page.getByRole('status', { name: 'Connection' })).toBeVisible()
    await page.clock.setSystemTime(Date.now() + 60_000)
    await spinney.type('echo late-$((2 + 3))')
    await expect(terminal).toContainText('What you typed did not arrive')
    wire.mend()
    await spinney.button('Type it now').click()
    await page.keyboard.press('Enter')
    await expect(terminal).toContainText('late-5')
  })

  await test.step('the client that typed last sets a terminal’s size, and tabs share an edit', async () => {
    const small = await context.newPage()
    await small.setViewportSize({ width: 1024, height: 640 })
    await small.goto(page.url())
    const there = small.getByRole('region', { name: 'Terminal card' })
    await expect(spinney.button('Fit to this screen', there)).toBeVisible()
    await there.getByRole('textbox').press('Enter')
    await expect(spinney.button('Fit to this screen', spinney.card('Terminal'))).toBeVisible()
    await expect(spinney.button('Fit to this screen', there)).toBeHidden()

    for (const tab of [page, small]) {
      await tab.getByRole('button', { name: 'Edit prices.js' }).click()
      await tab.locator('.cm-content').press('Control+End')
      await tab.keyboard.insertText(tab === page ? '// One tab' : ' and another')
      for (const each of [page, tab]) await expect(each.locator('.cm-content')).toContainText('// One tab')
    }
    await expect(page.locator('.cm-content')).toContainText('// One tab and another')
    const { call } = spinney.product
    const [{ id: projectId }] = await call('projects.list', {})
    const [, { id: worktreeId }] = await call('worktrees.list', { projectId })
    const unsaved = async () => (await call('contents.unsaved', { worktreeId })).map(({ kind }) => kind)
    await expect.poll(unsaved).toContain('drafts')
    await small.keyboard.press('ControlOrMeta+s')
    // A tab that closes sooner leaves its draft with the host.
    await expect.poll(unsaved).not.toContain('drafts')
    await small.close()
    await expect(spinney.button('Fit to this screen')).toHaveCount(0)
  })

  await test.step('its app opens in a tab', async () => {
    await spinney.shortcut('KeyB')
    await spinney.button('Start the app', spinney.card('Browser')).click()
    const opened = context.waitForEvent('page')
    await spinney
      .card('Browser')
      .getByRole('button', { name: /Open web/ })
      .click()
    const tab = await opened
    await expect(tab.locator('body')).toHaveText('The shop')
    expect(await tab.evaluate(() => window.opener)).toBeNull()
    await tab.close()
    await audit(page, 'app')
  })

  await test.step('the branch lands', async () => {
    await spinney.shortcut('KeyR')
    await spinney.button('Land').click()
    await spinney.button('Commit and land').click()
    await expect.poll(() => repo.git('ls-files')).toContain('prices.js')
  })

  await test.step('a page on a sibling port gets neither the credential nor a call through', async () => {
    const seen: string[] = []
    const sibling = createServer((request, response) => {
      seen.push(request.rawHeaders.join())
      response.setHeader('content-type', 'text/html').end(`<iframe src="${url}/"></iframe>`)
    })
    await once(sibling.listen(0, '127.0.0.1'), 'listening')
    spinney.afterwards.push(() => sibling.close().closeAllConnections())
    const credential = (await page.evaluate(() => localStorage.getItem('credential')))!
    const { pairingUrl: fresh, id } = await call('devices.invite', {})
    const tab = await context.newPage()
    await tab.goto(`http://127.0.0.1:${(sibling.address() as AddressInfo).port}/`)
    // It is handed all that it could wish for.
    const got = await tab.evaluate(
      async ([url, credential, code]) => ({
        stored: document.cookie + JSON.stringify(localStorage),
        socket: await new Promise((resolve) => {
          const socket = new WebSocket(`${url.replace('http', 'ws')}/link`, [
            'spinney',
            `credential.${credential}`,
          ])
          socket.onopen = socket.onerror = ({ type }) => resolve(type)
        }),
        paired: await fetch(`${url}/pair`, {
          method: 'POST',
          headers: { 'spinney-pairing-code': code },
        }).then(Boolean, () => false),
      }),
      [url, credential, fresh.split('=')[1]],
    )
    expect(got).toEqual({ stored: '{}', socket: 'error', paired: false })
    expect(tab.frames()[1].url()).not.toContain(url)
    expect(seen.join()).not.toContain(credential)
    expect(await context.cookies()).toEqual([])
    expect(await call('devices.invited', {})).toContain(id)
    await tab.close()
  })

  await test.step('Settings shows a failed delivery, and revoking cuts the browser off', async () => {
    const webhook = await startReceiver()
    spinney.afterwards.push(webhook.close)
    webhook.statuses.push(500)
    await spinney.command('Settings: Browser and phone')
    await spinney.button('Set a webhook').click()
    await spinney.type(webhook.url)
    await spinney.button('Send a test').click()
    await expect(page.getByRole('list', { name: 'Deliveries' })).toContainText(/It answered 500.*Failed/)
    await audit(page, 'settings')

    const [device] = await spinney.cli(null, 'device', 'list')
    await spinney.button(`Revoke ${device.name}`).click()
    await spinney.button('Revoke').click()
    await expect(page.getByRole('main')).toContainText('This browser is no longer paired')
    await page.goto(pairingUrl)
    await expect(page.getByRole('alert')).toContainText('used already')
    await page
      .getByRole('textbox', { name: 'Pairing link' })
      .fill((await spinney.cli(null, 'serve')).pairingUrl)
    await spinney.button('Pair').click()
    await expect(spinney.card('Git')).toBeVisible()
  })
})

test('the app’s switch serves, and that goes on when the app has quit', async ({ spinney }) => {
  const page = await spinney.launch()
  await spinney.command('Settings: Browser and phone')
  await spinney.button('Change…').click()
  const address = spinney.dialog('Where Spinney is served')
  await address.getByRole('textbox', { name: 'Port' }).fill('0')
  await address.getByRole('textbox', { name: 'Public address' }).fill('http://box.example.test')
  await page.keyboard.press('Enter')
  await expect(address.getByRole('alert')).toContainText('plain HTTP beyond this machine')
  await audit(page, 'address')
  await address.getByRole('textbox', { name: 'Public address' }).fill('https://box.example.test')
  await page.keyboard.press('Enter')
  const serving = page.getByRole('switch', { name: 'Serve Spinney' })
  await expect(serving).toBeChecked()
  await serving.click()
  await expect(spinney.button('Pair a device')).toBeHidden()
  await serving.click()
  await spinney.button('Pair a device').click()
  await expect(page.getByRole('img', { name: 'The pairing link as a QR code' })).toBeVisible()
  await audit(page, 'pairing')

  const served = `http://127.0.0.1:${(await spinney.product.call('serving.status', {})).address.port}`
  const { body: credential } = await offerLink(
    await spinney.dialog('Pair a device').locator('code').innerText(),
    {},
    served,
  )
  await expect(spinney.dialog('Pair a device')).toContainText('has been used')
  await spinney.product.disconnect()
  await spinney.quit()
  await expect
    .poll(() => ask(served, '/device', { authorization: `Bearer ${credential}` }).catch(() => null))
    .toMatchObject({ status: 200 })
})
