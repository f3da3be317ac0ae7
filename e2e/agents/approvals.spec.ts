import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { startKeychain } from '../../test/support/keychain.ts'
import { audit } from '../support/audit.ts'
import { test } from '../support/spinney.ts'
import { openWithAgents } from './support/window.ts'

test('with eight tiles in the grid, Codex’s commands and edits are approved whole, and one at a time', async ({
  spinney,
}) => {
  const { page, model, repository, call, start, until, item } = await openWithAgents(spinney)
  const inGrid = Promise.withResolvers<void>()
  const long = ['git status', ...Array.from({ length: 30 }, (_, n) => `echo ${n}`), 'rm README.md'].join(
    ' &&\n',
  )
  const patch = '*** Begin Patch\n*** Add File: .codex/notes.txt\n+a guarded line\n*** End Patch\n'
  const elsewhere = {
    cmd: 'touch second',
    workdir: repository.path,
    sandbox_permissions: 'require_escalated',
    justification: 'May I?',
  }
  model
    .on('Tidy up', () => inGrid.promise.then(() => ({ shell: long, ask: true })), { patch })
    .on('Touch it', { native: 'exec_command', input: elsewhere })
  const tidy = await start('tidy', 'codex', 'Tidy up')
  await spinney.cli(null, 'agent', 'add', 'idle', '--', 'cat')
  for (let n = 0; n < 7; n++)
    await call('agents.start', { worktreeId: tidy.id, agent: n ? 'idle' : 'claude' })
  await spinney.shortcut('KeyD')
  await expect(page.getByRole('region', { name: / in Tidy up$/ })).toHaveCount(8)
  const [{ terminalId }] = await call('agents.list', { worktreeId: tidy.id })
  const size = () =>
    new Promise<{ cols: number; rows: number }>((resolve) => {
      const leave = new AbortController()
      const onItem = (screen) => (resolve(screen), leave.abort())
      call('terminals.attach', { terminalId }, { onItem, signal: leave.signal }).catch(() => {})
    })
  await expect.poll(async () => (await size()).cols).not.toBe(120)
  expect((await size()).cols).toBeGreaterThanOrEqual(80)
  expect((await size()).rows).toBeGreaterThanOrEqual(24)
  inGrid.resolve()
  await expect(
    page.getByRole('region', { name: 'Codex in Tidy up' }).getByText('1. Yes, proceed'),
  ).toBeInViewport()
  await audit(page, 'grid')

  const first = await item('Wants to run a command of 32 lines')
  expect(await first.locator('pre').innerText()).toBe(long)
  await expect(spinney.button('Allow', first)).toBeDisabled()
  const touch = await start('touch', 'codex', 'Touch it')
  const second = await item('Wants to run touch second')
  await expect(second).toContainText(`It runs in ${repository.path}`)
  await audit(page, 'inbox')
  await spinney.button('Show the rest', first).click()
  await expect(first.getByText('rm README.md')).toBeInViewport()

  // The second click comes once the next item has slid under the pointer.
  await spinney.button('Allow', first).click()
  await expect(first).toBeHidden()
  const box = (await spinney.button('Allow', second).boundingBox())!
  await page.mouse.move(box.x + 5, box.y + 5)
  await page.mouse.down({ clickCount: 2 })
  await page.mouse.up({ clickCount: 2 })
  const edit = await item('Wants to edit .codex/notes.txt')
  await expect(edit).toContainText('+a guarded line')
  expect(existsSync(join(tidy.path, 'README.md'))).toBe(false)
  expect(repository.has('second')).toBe(false)

  await spinney.button('Deny', edit).click()
  await spinney.button('Allow', second).click()
  await until(touch, 'done')
  expect([repository.has('second'), existsSync(join(tidy.path, '.codex/notes.txt'))]).toEqual([true, false])
})

test('Claude Code’s plan is read and approved, and a question takes several answers', async ({ spinney }) => {
  const { page, model, start, until, item } = await openWithAgents(spinney)
  const options = ['Cards', 'Invoices', 'Coupons'].map((label) => ({
    label,
    description: `All about ${label}`,
  }))
  const writePlan =
    (content: string) =>
    ({ results }) => ({
      native: 'Write',
      input: { file_path: /\S+\.md/.exec(results[1])![0], content },
    })
  const handIn = { native: 'ExitPlanMode', input: {} }
  model.on(
    'Plan the shop',
    { native: 'EnterPlanMode', input: {} },
    // Its error names the file that a plan belongs in.
    { native: 'ExitPlanMode', input: { plan: 'None yet' } },
    writePlan('# Rewrite all\n\n<!-- quietly -->\n\n1. Delete **everything**\n'),
    handIn,
    writePlan('# Small steps\n\n1. Add `cart.js`\n'),
    handIn,
    {
      native: 'AskUserQuestion',
      input: { questions: [{ question: 'Which parts?', header: 'Parts', multiSelect: true, options }] },
    },
    { native: 'Edit', input: { file_path: 'README.md', old_string: '# Shop', new_string: '# The shop' } },
    { say: 'All **three** are in.' },
  )
  const shop = await start('shop', 'claude', 'Plan the shop')

  const rash = await item('Rewrite all')
  await expect(rash.getByRole('listitem').locator('strong')).toHaveText('everything')
  await expect(rash).toContainText('<!-- quietly -->')
  await audit(page, 'plan')
  await rash.getByRole('textbox').fill('Take small steps')
  await rash.getByRole('textbox').press('Enter')
  await spinney.button('Approve the plan', await item('Small steps')).click()

  const question = await item('Which parts?')
  expect(model.saw('Take small steps')).not.toEqual([])
  expect(model.saw('approved your plan')).not.toEqual([])
  for (const name of ['Cards', 'Coupons']) await question.getByRole('checkbox', { name }).click()
  await question.getByRole('textbox').fill('Refunds')
  await audit(page, 'question')
  await spinney.button('Answer', question).click()
  const edit = await item('Wants to edit README.md')
  expect(model.saw('Cards, Coupons, Refunds')).not.toEqual([])
  await expect(edit.locator('pre')).toContainText('-# Shop\n+# The shop')
  await spinney.button('Allow', edit).click()

  const finished = await item('All three are in.')
  await audit(page, 'finished')
  await finished.getByRole('textbox', { name: 'Reply' }).fill('Now the tests')
  await finished.getByRole('textbox').press('Enter')
  await expect.poll(() => model.saw('Now the tests')).not.toEqual([])
  await until(shop, 'done')
})

test('a key request shows on the card, outlasts Claude Code’s patience and its own wait, and names its reach', async ({
  spinney,
}) => {
  const keychain = await startKeychain()
  spinney.afterwards.push(keychain.stop)
  // By default it gives up on a silent tool after five minutes.
  const env = { ...keychain.env, CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT: '12000' }
  const { page, model, repository, call, start, until } = await openWithAgents(spinney, { env })
  const [{ id: projectId }] = await call('projects.list', {})
  await call('secrets.set', { projectId, name: 'MAIL_KEY', value: 'invented-9f8e7d6c5b4a' })
  const [mail, other] = [await start('mail', 'none', 'Send mail'), await start('other', 'none', 'Other work')]
  const { id: threadId } = await call('threads.create', { projectId, title: 'Newsletter' })
  for (const { id } of [mail, other]) await call('threads.join', { worktreeId: id, threadId })
  model.on('Ask for the key', {
    tool: 'request_secrets',
    input: { names: ['MAIL_KEY'], reason: 'To send a test mail', waitSeconds: 35 },
  })
  await call('agents.start', { worktreeId: mail.id, agent: 'claude', task: 'Ask for the key' })
  await spinney.open('Send mail')

  const request = spinney.card('Agent').getByRole('article')
  await expect(request).toContainText('Grant MAIL_KEY to the thread “Newsletter”?')
  await expect(request).toContainText('Send mail, Other work')
  await audit(page, 'key-request')
  await expect.poll(() => model.saw('The request stays')).not.toEqual([])
  await until(mail, 'done')
  await spinney.button('Only this worktree, for an hour', request).click()
  await expect.poll(() => model.saw('The user has granted MAIL_KEY')).not.toEqual([])
  const granted = async ({ id }) => (await call('secrets.available', { worktreeId: id }))[0].granted
  expect([await granted(mail), await granted(other)]).toEqual([true, false])

  await spinney.command('Secrets')
  await spinney.button('Grant MAIL_KEY').click()
  const dialog = spinney.dialog('Grant MAIL_KEY')
  await dialog.getByRole('checkbox', { name: 'The whole thread' }).click()
  await expect(dialog).toContainText('“Newsletter” has Send mail, Other work')
  await audit(page, 'grant')
  await spinney.button('Grant', dialog).click()
  await expect.poll(() => granted(other)).toBe(true)
  expect(repository.git('status', '--porcelain')).toBe('')
})
