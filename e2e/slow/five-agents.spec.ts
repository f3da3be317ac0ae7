import { join } from 'node:path'
import { expect } from '@playwright/test'
import { Checkout } from '../../test/support/repository.ts'
import { audit } from '../support/audit.ts'
import { test, type Desktop } from '../support/spinney.ts'
import { WEB_SHOP, WORK } from '../support/web-shop.ts'

/** It does its task's work once the file `go` is there. Any other message it only notes. */
const CODER = `
const { existsSync, readFileSync, writeFileSync } = require('node:fs')
const work = JSON.parse(readFileSync(__dirname + '/work.json'))[process.argv[2]]
if (!work) writeFileSync(__dirname + '/told', process.argv[2])
else {
  const waiting = setInterval(() => {
    if (!existsSync(__dirname + '/go')) return process.stdout.write('\\r')
    clearInterval(waiting)
    for (const [path, text] of Object.entries(work.files)) writeFileSync(path, text)
    console.log(work.says)
  }, 100)
}
`
const REVIEW = {
  summary: 'It does what the task asks.',
  findings: [
    { path: 'src/cart.js', line: 6, text: 'Give 5000 a name.' },
    { path: 'src/cart.js', line: 6, text: 'Nothing tests €49.99.' },
  ],
}

async function registerAgents(spinney: Desktop) {
  const npm = `#!/bin/sh\nexec ${process.execPath} ${process.env.npm_execpath} "$@"\n`
  const folder = new Checkout(spinney.root).write({ 'bin/npm': npm }, 0o755).write({
    'coder.cjs': CODER,
    'work.json': JSON.stringify(WORK),
    'review.json': JSON.stringify(REVIEW),
  })
  await spinney.registerAgent('coder', join(folder.path, 'coder.cjs'))
  await spinney.cli(
    null,
    'agent',
    'add',
    'critic',
    '--',
    'sh',
    '-c',
    `spinney submit < ${folder.path}/review.json`,
  )
  return folder
}

test('five agents finish at once, Review tells them apart, and the right one lands from the keyboard', async ({
  spinney,
}) => {
  test.setTimeout(400_000)
  const repository = spinney.repository(WEB_SHOP)
  const page = await spinney.launch(repository)
  await spinney.resize(1440, 860)
  const agents = await registerAgents(spinney)
  for (const task of Object.keys(WORK))
    await spinney.cli(repository, 'new', '--task', task, '--agent', 'coder', '--trust')
  agents.write({ go: '' })

  const rows = page.getByRole('list', { name: 'To review' }).getByRole('listitem')
  const row = (title: string) => rows.filter({ hasText: title })
  const detail = page.getByRole('article')
  const part = (name: string) => detail.getByRole('region', { name, exact: true })
  /** A decision's key counts only once the worktree has been in view for a moment. */
  async function decide(key: string) {
    await expect(detail.locator(`[aria-keyshortcuts=${key}]`)).toBeVisible()
    await page.keyboard.press(key)
  }
  const moveTo = (title: string) =>
    expect(async () => {
      for (let left = await rows.count(); left > 0; left--) await page.keyboard.press('ArrowUp')
      const place = (await rows.allTextContents()).findIndex((text) => text.startsWith(title))
      for (let left = place; left > 0; left--) await page.keyboard.press('ArrowDown')
      await expect(detail).toHaveAccessibleName(title, { timeout: 1000 })
    }).toPass()

  await expect(page.getByRole('status', { name: '5 worktrees to review' })).toBeVisible()
  await spinney.shortcut('KeyR')
  await expect(rows.filter({ hasText: 'Not checked' })).toHaveCount(5)
  await spinney.button('Run the deep check', page.getByRole('region', { name: 'Automatic checks' })).click()
  await page.getByRole('button', { name: /\d waiting/ }).click()
  await expect(page.getByRole('list', { name: 'Jobs' })).toContainText(/Running[^]*Waiting/)
  await audit(page, 'heavy-queue')
  await page.keyboard.press('Escape')

  await expect(rows.filter({ hasText: /Checking|Waiting|Not checked/ })).toHaveCount(0, { timeout: 240_000 })
  await expect(row('Charge a flat rate')).toContainText('Tests removed · Old tests fail')
  await expect(row('Ignore negative quantities')).toContainText('New tests prove nothing · Checks passed')
  await expect(row('Show the number of items')).toContainText('Page broken · Checks passed')
  await expect(rows.nth(3)).toContainText(/Put the euro sign last.*Checks failed/)
  await expect(rows.nth(4)).toHaveText(/^Free shipping from €50.*Checks passed$/)
  expect(repository.git('worktree', 'list')).not.toContain('scratch')

  await row('Show the number of items').click()
  await spinney.button('Pages').click()
  await expect(detail.getByRole('img')).toHaveCount(3)
  await expect(part('web at /')).toContainText('Cannot set properties of null')
  await expect(part('coder says')).toContainText('Tests pass.')
  await page.mouse.move(700, 20)
  await audit(page, 'review')
  await spinney.resize(1280, 720)

  await moveTo('Put the euro sign last')
  await expect(part('Checks').getByRole('log')).toContainText('12.50 €')
  await audit(page, 'review-failed')
  await moveTo('Charge a flat rate')
  await expect(part('To look at')).toContainText('an empty cart ships for nothing')
  await expect(detail.getByRole('group', { name: 'Changes in src/cart.js' })).toBeVisible()
  await page.keyboard.press('c')
  await expect(detail.getByRole('textbox')).toBeFocused()
  await spinney.type('An empty cart should still be free')
  await expect(detail).toContainText('1 unsent comment')
  await decide('b')
  await expect(page.getByRole('textbox', { name: 'Note' })).toBeFocused()
  await audit(page, 'send-back')
  await spinney.type('Put the test back')
  await expect
    .poll(() => agents.has('told') && agents.read('told'))
    .toMatch(/^Put the test back[^]*Tests removed[^]*should still be free/)

  await moveTo('Ignore negative quantities')
  await decide('m')
  await expect(row('Ignore negative quantities')).toBeHidden()
  await moveTo('Put the euro sign last')
  await decide('d')
  await expect(spinney.button('Discard', spinney.dialog(/^Discard/))).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(row('Put the euro sign last')).toBeHidden()

  await moveTo('Free shipping from €50')
  await page.keyboard.press('a')
  await expect(spinney.dialog('Ask for a review')).toContainText('critic')
  await expect(spinney.button('Ask for a review', page.getByRole('dialog'))).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(part('Second opinion')).toContainText('critic: 2 findings')
  await expect(detail.getByText('By a model · critic')).toHaveCount(2)
  await audit(page, 'review-findings')
  await spinney.button('Drop').first().click()
  await expect(spinney.button('Keep')).toHaveCount(1)
  await spinney.button('Keep').click()
  await expect(detail).toContainText('1 unsent comment')
  await spinney.resize(1024, 640)
  await audit(page, 'review-smallest')

  await decide('l')
  await expect(spinney.button('Commit and land')).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(row('Free shipping from €50')).toBeHidden({ timeout: 60_000 })
  expect(repository.read('src/cart.js')).toBe(WORK['Free shipping from €50'].files['src/cart.js'])

  await spinney.resize(1280, 720)
  await spinney.button('Close Review').click()
  await expect(spinney.row('Show the number of items')).toContainText(/\+\d+−\d+.*Page broken/)
  await expect(spinney.row('Ignore negative quantities')).toContainText('New tests prove nothing')
  await spinney.open('Show the number of items')
  await expect(spinney.card('Git').getByRole('region', { name: 'Checks' })).toContainText('Page broken')
  await audit(page, 'board-with-evidence')
})
