import { expect } from '@playwright/test'
import { startReceiver } from '../../test/support/receiver.ts'
import { audit } from '../support/audit.ts'
import { pairBrowser, PHONE, serveOverWire } from '../support/browser.ts'
import { setupFile, test } from '../support/spinney.ts'
import { installStandIn } from '../support/stand-in.ts'

test('on a phone a prompt is answered, and the branch reviewed, sent back and landed', async ({
  spinney,
}) => {
  installStandIn(spinney)
  const repo = spinney.repository({
    'README.md': '# Shop\n',
    ...setupFile({ checks: ['test -f README.md'] }),
  })
  await spinney.product.call('projects.add', { path: repo.path })
  const { wire } = await serveOverWire(spinney)
  const { page, context } = await pairBrowser(spinney, PHONE)
  const { call } = spinney.product
  const tap = (name: string) => spinney.button(name).tap()
  const tab = (name: string) => page.getByRole('navigation').getByRole('button', { name }).tap()
  const conversation = page.getByRole('log', { name: 'Conversation' })
  const message = page.getByRole('textbox', { name: 'Message' })
  const loaded = () =>
    page.evaluate(() =>
      performance
        .getEntriesByType('resource')
        .map(({ name }) => name)
        .join(),
    )
  async function look(name: string) {
    await audit(page, name)
    expect(
      await page
        .getByRole('main', { includeHidden: true })
        .evaluate((main) => main.scrollWidth - main.clientWidth),
    ).toBe(0)
  }

  await test.step('it opens on the inbox, and can be installed', async () => {
    await expect(page.getByRole('main')).toContainText('Nothing waits for you')
    const devTools = await context.newCDPSession(page)
    await expect
      .poll(async () => (await devTools.send('Page.getInstallabilityErrors')).installabilityErrors)
      .toEqual([])
    expect(await loaded()).not.toMatch(/terminal-view|text-diff|editor/)
  })

  await test.step('a task is started', async () => {
    await tap('New task')
    await page
      .getByRole('textbox', { name: 'Task' })
      .fill('Publish the prices. Write prices.js with export const vat = 0.19')
    await look('new-task')
    await tap('Start in a new worktree')
    await expect(page.getByRole('dialog')).toContainText('test -f README.md')
    await look('approval')
    await page.getByRole('button', { name: /^Approve/ }).tap()
    await expect(conversation).toContainText('Wants to run')
    await look('conversation-asking')
  })

  await test.step('its prompt shows the whole command, and is answered', async () => {
    await page.goto(new URL('/', page.url()).href)
    await expect(page).toHaveTitle('(1) Spinney')
    await expect(page.getByRole('list', { name: 'Needs you' }).locator('pre')).toHaveText(
      'npm publish --dry-run',
    )
    await look('inbox')
    await tap('Allow')
    await expect(page.getByRole('list', { name: 'Not looked at yet' })).toContainText('I wrote prices.js.')
    await look('inbox-finished')
    await tap('Read and reply')
    await expect(conversation).toContainText('I wrote prices.js.')
  })

  await test.step('a cut shows, keeps what is typed over a reload, and sends nothing', async () => {
    wire.cut()
    await expect(page.getByRole('status', { name: 'Connection' })).toContainText('The connection is cut.')
    await message.fill('Write notes.txt with once')
    await tap('Send')
    await expect(page.getByRole('alert')).toContainText('that was not done')
    await look('cut')
    await page.reload()
    await expect(page.locator('body')).toContainText('Spinney is out of reach.')
    wire.mend()
    await expect(message).toHaveValue('Write notes.txt with once')
  })

  await test.step('a reply whose answer is lost arrives once', async () => {
    const [{ id: agentId }] = await call('agents.list', {})
    await expect(conversation).toContainText('I wrote prices.js.')
    wire.freeze('answers')
    await tap('Send')
    await expect.poll(() => call('agents.lastMessage', { agentId })).toBe('I wrote `notes.txt`.')
    wire.cut()
    wire.mend()
    await expect(conversation).toContainText('I wrote prices.js.Write notes.txt with onceI wrote notes.txt.')
    await expect(message).toHaveValue('')
    expect((await call('agents.list', {}))[0].turns).toBe(2)
    await look('conversation')
  })

  await test.step('a reload before that answer warns of it, and a turn’s end that nobody saw stays news', async () => {
    await message.fill('Write notes.txt with twice')
    wire.freeze('answers')
    await tap('Send')
    await expect
      .poll(async () => (await call('agents.list', {}))[0])
      .toMatchObject({ turns: 3, state: 'done' })
    wire.cut()
    await page.reload()
    wire.mend()
    await expect(page.getByRole('status').filter({ hasText: 'may have arrived' })).toBeVisible()
    await message.fill('')

    const [agent] = await call('agents.list', {})
    await page.clock.setSystemTime(Date.now() + 6000)
    await call('agents.send', { worktreeId: agent.worktreeId, text: 'Write prices.js with const unseen = 1' })
    await expect(conversation).toContainText('const unseen = 1I wrote prices.js.')
    await expect(page.getByRole('banner')).toContainText('Done')
    expect((await call('agents.list', {}))[0].unread).toBe(true)
    await conversation.tap()
    await expect.poll(async () => (await call('agents.list', {}))[0].unread).toBe(false)
  })

  await test.step('a terminal has the keys that a phone lacks', async () => {
    await tap('Terminal')
    await tap('New shell')
    const screen = page.locator('.xterm-rows')
    await expect(screen).toContainText('$')
    await screen.tap({ force: true })
    await spinney.type('echo started-$((1 + 1)); sleep 500')
    await expect(screen).toContainText('started-2')
    await tap('Ctrl')
    await page.keyboard.insertText('c')
    await expect(screen).toContainText('^C')
    await tap('Up')
    await tap('Enter')
    await expect(screen).toContainText(/started-2.*started-2/)
    await tap('^C')
    await spinney.type('seq 1000 1200')
    await expect(screen).toContainText('1200')
    const devTools = await context.newCDPSession(page)
    await devTools.send('Input.synthesizeScrollGesture', {
      x: 200,
      y: 200,
      yDistance: 300,
      gestureSourceType: 'touch',
    })
    await expect(screen).not.toContainText('1200')
    await look('terminal')
    await tap('Back')
    await expect(conversation).toBeVisible()
  })

  await test.step('the review has the evidence and the diff, and goes back', async () => {
    await page.goto(new URL('/#/work', page.url()).href)
    await expect(page.getByRole('list', { name: 'shop' })).toContainText('Done')
    await look('work')
    await tab('Review')
    await expect(page.getByRole('list', { name: 'To review' })).toContainText('2 files')
    await look('review-list')
    await page.getByRole('list', { name: 'To review' }).getByRole('button').tap()
    await tap('Run checks')
    await expect(page.getByRole('region', { name: 'Checks' })).toContainText('Passed')
    await look('evidence')
    await tap('2 files')
    await look('files')
    await page.getByRole('button', { name: /prices\.js/ }).tap()
    await expect(page.getByRole('group', { name: 'Changes in prices.js' })).toContainText(
      'export const vat = 0.19',
    )
    await look('diff')
    await tap('Send back')
    await page.getByRole('textbox', { name: 'Note' }).fill('Write prices.js with export const reduced = 0.07')
    await look('send-back')
    await spinney.button('Send back', spinney.dialog('Send back to the agent')).tap()
    await expect
      .poll(async () => (await call('agents.list', {}))[0])
      .toMatchObject({ turns: 5, state: 'done' })
  })

  await test.step('it lands', async () => {
    await page.getByRole('list', { name: 'To review' }).getByRole('button').tap()
    await tap('Land')
    await tap('Commit and land')
    await expect(page.getByRole('region', { name: 'Landing' })).toContainText('Landed on main')
    await expect(page.getByRole('main')).toContainText('The checks passed on its merge.')
    await look('landed')
    expect(repo.read('prices.js')).toContain('reduced = 0.07')
    expect(repo.read('notes.txt')).toBe('once\ntwice\n')
  })

  await test.step('a push decrypts, shows, leads to its item, and clears when that is answered elsewhere', async () => {
    const service = await startReceiver()
    spinney.afterwards.push(service.close)
    await context.grantPermissions(['notifications'])
    await page.goto(new URL('/#/more', page.url()).href)
    // The browser's own service is on the Internet.
    await page.evaluate(({ endpoint, ...keys }) => {
      PushManager.prototype.getSubscription = async () => null
      PushManager.prototype.subscribe = async () => ({ toJSON: () => ({ endpoint, keys }) })
    }, service.subscription)
    await page.getByRole('switch', { name: 'Notify this device' }).tap()
    await expect(page.getByRole('switch', { name: 'Notify this device' })).toBeChecked()
    await look('more')

    const devTools = await context.newCDPSession(page)
    const registered = new Promise<string>((resolve) =>
      devTools.on(
        'ServiceWorker.workerRegistrationUpdated',
        ({ registrations }) => registrations[0] && resolve(registrations[0].registrationId),
      ),
    )
    await devTools.send('ServiceWorker.enable')
    const { origin } = new URL(page.url())
    await page.goto('about:blank')
    await spinney.cli(repo, 'new', 'release', '--task', 'Publish the release')
    await expect
      .poll(() => service.decrypted().map(({ title }) => title))
      .toContain('Publish the release needs you')
    const pushed = service.decrypted().at(-1)
    await devTools.send('ServiceWorker.deliverPushMessage', {
      origin,
      registrationId: await registered,
      data: JSON.stringify(pushed),
    })

    await page.goto(`${origin}/${pushed.link}`)
    const shown = () =>
      page.evaluate(async () =>
        (await (await navigator.serviceWorker.ready).getNotifications()).map(({ body }) => body),
      )
    await expect.poll(shown).toEqual(['OpenCode asks for permission.'])
    await expect(page.getByRole('list', { name: 'Needs you' })).toContainText('npm publish --dry-run')
    wire.freeze()
    await tap('Allow')
    await expect(spinney.button('Allow')).toBeDisabled()
    wire.cut()
    await spinney.cli(repo, 'answer', pushed.itemId, 'deny')
    wire.mend()
    await expect(page.getByText('Your answer was not used').first()).toBeVisible()
    await expect(page.getByRole('main')).toContainText('no longer waits')
    await expect.poll(shown).toEqual([])
  })
})
