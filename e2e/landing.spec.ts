import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { registerListener } from '../test/support/listener.ts'
import { Checkout } from '../test/support/repository.ts'
import { audit } from './support/audit.ts'
import { setupFile, test } from './support/spinney.ts'

const PRICES = 'export const total = (net) => net\n\n\n\n\n\nexport const currency = "EUR"\n'

test('a conflict is seen coming, and a broken combination does not land', async ({ spinney }) => {
  const hold = join(spinney.root, 'hold')
  const repository = spinney.repository({
    'prices.mjs': PRICES,
    ...setupFile({
      checks: [
        `while [ -e '${hold}' ]; do sleep 0.1; done`,
        'for file in *.mjs; do node "$file" || exit 1; done',
      ],
    }),
  })
  repository.addRemote()
  const page = await spinney.launch(repository)
  const listener = await registerListener(spinney.product)
  const create = async (branch: string, task: string) => {
    const { id, path } = await spinney.cli(repository, 'new', branch, '--task', task, '--trust')
    return Object.assign(new Checkout(path, spinney.env), { id })
  }
  const [rename, receipt] = [
    await create('rename', 'Rename total'),
    await create('receipt', 'Print receipts'),
  ]
  const git = spinney.card('Git')

  await test.step('two uncommitted edits to one line clash, and distant ones do not', async () => {
    rename.write({ 'prices.mjs': PRICES.replace('total', 'gross') })
    receipt.write({ 'prices.mjs': PRICES.replace('=> net', '=> net * 1.2') })
    await expect(spinney.row('Print receipts')).toContainText('1 conflict')
    await spinney.open('Rename total')
    await expect(git).toContainText('Will conflict with receipt in prices.mjs')
    await spinney.button('Show', git).click()
    await expect(git.getByRole('cell')).toHaveText(['1', /gross/, /1\.2/])
    await audit(page, 'forecast')
    await spinney.button('Tell both agents').click()
    for (const { id } of [rename, receipt])
      await expect.poll(() => listener.heard(id)).toContain('Your changes will conflict')

    await spinney.command('Landing')
    await expect(page.getByRole('region', { name: 'Suggested order' }).getByRole('listitem')).toHaveText([
      /Rename total.*Merges cleanly/,
      /Conflicts with rename/,
    ])
    await expect(page.getByRole('cell')).toHaveCount(3)
    await audit(page, 'overview')
    receipt.write({
      'prices.mjs': PRICES.replace('EUR', 'USD'),
      'receipt.mjs': 'import { total } from "./prices.mjs"\n',
    })
    await expect(page.getByRole('region', { name: 'Coming conflicts' })).toContainText('None now')
  })

  await test.step('the first lands, and the second goes back', async () => {
    for (const title of ['Rename total', 'Print receipts'])
      await page.getByRole('checkbox', { name: `Land ${title}` }).click()
    await spinney.button('Land 2').click()
    await spinney.button('Commit and land').click()
    await expect(page.getByRole('region', { name: 'Queue' }).getByRole('listitem')).toHaveText([
      /Landed on main/,
      /The check for file in .* failed with exit code 1. main alone passes/,
    ])
    expect([repository.read('prices.mjs').includes('gross'), repository.has('receipt.mjs')]).toEqual([
      true,
      false,
    ])
    await audit(page, 'queue')
    await spinney.button('Push main').click()
    await expect(spinney.button('Push main')).toBeHidden()

    await spinney.shortcut('KeyW')
    await expect(spinney.row('Print receipts')).toContainText('Checks failed')
    await spinney.open('Print receipts')
    await spinney.button('Details', git).click()
    await expect(git.getByRole('log')).toContainText("export named 'total'")
    await audit(page, 'failed')
    await spinney.button('Send to agent', git).click()
    await expect.poll(() => listener.heard(receipt.id)).toContain("export named 'total'")
  })

  await test.step('mended, it lands from the Git card', async () => {
    await spinney.command('Update from main')
    await expect(page.getByText('2 ahead · up to date')).toBeVisible()
    receipt.commit({ 'receipt.mjs': 'import { gross } from "./prices.mjs"\n' })
    await expect(spinney.row('Print receipts')).toContainText('3 commits')
    writeFileSync(hold, '')
    await spinney.button('Land', git).click()
    await expect(git).toContainText('Running the checks')
    await spinney.button('Details', git).click()
    await expect(git.locator('.xterm')).toContainText('$ while')
    await spinney.resize(1024, 640)
    await audit(page, 'testing')
    rmSync(hold)
    await expect(spinney.button('Delete worktree', git)).toBeVisible()
    expect(repository.has('receipt.mjs')).toBe(true)
  })
})
