import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { CAN_MAKE_MACHINES, RemoteMachine } from '../../test/support/remote-machine.ts'
import { Checkout } from '../../test/support/repository.ts'
import { audit } from '../support/audit.ts'
import { setupFile, test } from '../support/spinney.ts'

const STAND_IN = `#!/usr/bin/env node\n${readFileSync(join(import.meta.dirname, '../support/opencode.js'), 'utf8')}`
const SERVER = `
const { PORT, SPINNEY_RUN_API_PORT: api } = process.env
const page = \`<h1>\${require('node:fs').readFileSync('title.txt')}</h1><p></p><script>
  fetch('http://localhost:\${api}/').then((answer) => answer.text()).then((text) => (document.querySelector('p').textContent = text))
</script>\`
require('node:http').createServer((request, response) => {
  response.writeHead(200, { 'content-type': 'text/html', 'access-control-allow-origin': '*' })
  response.end(PORT === api ? 'Orders of ' + require('node:os').userInfo().username : page)
}).listen(PORT, '127.0.0.1')`
const DEPOT = {
  'server.cjs': SERVER,
  'title.txt': 'Depot',
  ...setupFile({
    run: [
      { name: 'web', page: '/', steps: ['node server.cjs'] },
      { name: 'api', steps: ['node server.cjs'] },
    ],
    checks: ['test -s title.txt'],
  }),
}

test.skip(!CAN_MAKE_MACHINES, 'Another machine takes Linux namespaces and a second user.')

test('a machine is added, worked on, lost and regained, beside a project here', async ({ spinney }) => {
  test.setTimeout(240_000)
  const box = await RemoteMachine.start({ passphrase: 'open sesame', isKnown: false })
  spinney.afterwards.push(() => box.stop())
  box.repository(DEPOT)
  box.files.write({ 'bin/opencode': STAND_IN }, 0o755)
  const own = new Checkout(spinney.root).write({ 'bin/opencode': STAND_IN }, 0o755)
  // ssh finds the user's config by their account, which a throwaway home does not change.
  own.write({ 'bin/ssh': `#!/bin/sh\nexec /usr/bin/ssh -F ${box.sshConfig} "$@"\n` }, 0o755)
  const page = await spinney.launch(spinney.repository())
  await spinney.resize(1280, 720)
  const there = (...args: string[]) => spinney.cli(null, '--on', 'box', ...args)
  const rail = page.getByRole('navigation', { name: 'Projects' })
  const notice = page.getByRole('status', { name: 'Link to box' })

  await test.step('adding it takes its SSH name, and ssh asks in the window', async () => {
    await spinney.command('Add a machine')
    await page.getByLabel('SSH name').fill('box')
    await page.keyboard.press('Enter')
    const login = spinney.dialog('Logging in to box')
    await expect(login).toContainText('SHA256:')
    await audit(page, 'host-key')
    await spinney.button('Yes, connect').click()
    await login.getByLabel('Your answer').fill('open sesame')
    await page.keyboard.press('Enter')
    const picker = spinney.dialog('Choose a repository on box')
    await picker.getByRole('button', { name: 'depot' }).waitFor()
    await audit(page, 'folders')
    await picker.getByRole('button', { name: 'depot' }).click()
    await spinney.button('Add this repository').click()
    await expect(spinney.button('depot on box', rail)).toHaveAttribute('aria-current', 'true')
  })

  await test.step('an agent there asks, and is answered from the project here', async () => {
    await spinney.submitTask('Publish the package')
    await spinney.button('Approve').click()
    await expect(spinney.row('Publish')).toContainText('Wants to run npm publish --dry-run')
    await spinney.button('shop', rail).click()
    await spinney.submitTask('Search the orders, slowly')
    await expect(spinney.card('Agent')).toContainText('esc interrupt')
    await spinney.shortcut('KeyD')
    await expect(page.getByRole('region', { name: /^OpenCode in/ })).toHaveCount(2)
    await spinney.shortcut('KeyI')
    await expect(spinney.dialog('Inbox')).toContainText('Publish the package · depot on box')
    await spinney.button('Allow').click()
    await page.keyboard.press('Escape')
    await expect(page.getByRole('region', { name: 'OpenCode in Publish' })).toContainText('Answer: once')
    await spinney.command('Usage')
    await expect(page.getByRole('row', { name: /^Publish the package on box/ })).toContainText('$0.25')
    await spinney.button('depot on box', rail).click()
  })

  const [{ path, branch }] = await there('list')
  await test.step('its page calls its sibling there, though that port is taken here', async () => {
    const [, api] = await there('run', branch)
    const squatter = createServer((_request, response) => response.end('Orders of this machine')).unref()
    await once(squatter.listen(api.port, '127.0.0.1'), 'listening')
    const [guest] = await Promise.all([spinney.app.context().waitForEvent('page'), spinney.shortcut('KeyB')])
    await expect(guest.locator('p')).toHaveText('Orders of builder')
    // In the background, since this process carries the link.
    box.sh(
      `export SPINNEY_HOME=~/.spinney-remote/data; $SPINNEY_HOME/bin/spinney -C ${path} browser screenshot shot.png >/dev/null 2>&1 &`,
    )
    await expect.poll(() => box.sh('head -c 4 shot.png || :')).toContain('PNG')

    await spinney.app.evaluate(
      ({ shell }) => void (shell.openExternal = async (url) => void (globalThis.opened = url)),
    )
    await spinney.button('Open in your browser').click()
    await expect(page.getByText(`${api.port} is at`)).toBeVisible()
    await audit(page, 'board')
  })

  const terminal = await spinney.openTerminal()
  await test.step('a dropped file is sent there', async () => {
    own.write({ 'order list.txt': 'from the laptop\n' })
    await page.keyboard.insertText('cat ')
    await spinney.drop(terminal.locator('.xterm-screen'), join(spinney.root, 'order list.txt'))
    await expect(terminal).toContainText('order-list.txt')
    await page.keyboard.press('Enter')
    await expect(terminal).toContainText('from the laptop')
  })

  await test.step('while the link is frozen it is shown as stale, and the project here works', async () => {
    box.wire.freeze()
    await spinney.type('echo " two" >> title.txt; git commit -qam Retitle; echo done$((40 + 2))')
    await expect(notice).toContainText(/box is out of reach\. What you see of it is from \d/)
    await expect(terminal).toContainText('from the laptop')
    await spinney.shortcut('KeyD')
    await expect(page.getByRole('region', { name: 'OpenCode in Publish' })).toContainText('box, as of')
    await page.getByRole('region', { name: 'OpenCode in Search' }).click()
    await page.keyboard.press('Enter')
    await expect(page.getByRole('region', { name: 'OpenCode in Search' })).toContainText('Done.')
    await page.screenshot({ path: test.info().outputPath('stale-grid.png') })
    await rail.getByRole('button', { name: 'depot on box' }).click()
    await audit(page, 'stale-board')
    await spinney.submitTask('Never begun')
    await expect(spinney.dialog('New worktree').getByRole('alert')).toContainText(
      'box is out of reach, so that was not done',
    )
    await page.keyboard.press('Escape')

    box.wire.mend()
    await expect(notice).toBeHidden()
    await expect(terminal).toContainText('done42')
    expect(box.sh(`cat ${path}/title.txt`)).toBe('Depot two')
  })

  await test.step('its pages are captured from here, and it lands from Review', async () => {
    const { deep } = await there('check', branch, '--deep')
    expect(deep.pages).toMatchObject([{ path: '/', branch: { status: 200, errors: [] } }])
    expect(deep.pages[0].difference.share).toBeGreaterThan(0)
    await spinney.command('Review')
    await expect(page.getByText('depot on box').first()).toBeVisible()
    await audit(page, 'review')
    await page.getByRole('main').getByRole('button', { name: /^Land/ }).click()
    await expect.poll(() => box.sh('cat depot/title.txt')).toBe('Depot two')
  })

  await test.step('a line that did not arrive comes back, though the user had left its page', async () => {
    await spinney.button('depot on box', rail).click()
    await spinney.command('Backlog')
    await page.getByLabel('Add a task').fill('Print labels')
    box.wire.freeze()
    await page.keyboard.press('Enter')
    await spinney.shortcut('KeyW')
    box.wire.cut()
    await box.reboot()
    box.wire.mend()
    await expect(page.getByText('may or may not have been done')).toBeVisible()
    await spinney.command('Backlog')
    await expect(page.getByLabel('Add a task')).toHaveValue('Print labels')
  })

  await test.step('an edit that was typed while it was away guards its worktree, also in a new window', async () => {
    const [{ id }] = await there('list')
    await spinney.product.call('views.save', { key: `board:${id}:draft:title.txt`, value: 'older\nUnsaved' })
    await spinney.command('Other machines')
    await page.reload()
    const copies = () =>
      spinney.product.call('machines.call', { machine: 'box', method: 'views.all', input: {} })
    await expect.poll(async () => Object.values(await copies())).toEqual(['older\nUnsaved'])
  })

  await test.step('when it is removed from elsewhere no other terminal gets the keys, and its work stays', async () => {
    await spinney.command('Other machines')
    await audit(page, 'machines')
    await spinney.shortcut('KeyW')
    await spinney.cli(null, 'remote', 'remove', 'box')
    await expect(page.getByText('depot on box has left the rail')).toBeVisible()
    await expect(page.getByText('No other machine yet')).toBeVisible()
    expect(box.sh(`git -C ${path} status --short --branch`)).toContain(branch)
  })
})
