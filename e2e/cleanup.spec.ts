import { existsSync, renameSync } from 'node:fs'
import { expect } from '@playwright/test'
import { openLink } from '../src/sockets/link.ts'
import { Checkout } from '../test/support/repository.ts'
import { temporaryFolder } from '../test/support/sandbox.ts'
import { audit } from './support/audit.ts'
import { setupFile, test } from './support/spinney.ts'

test('a squash-merged worktree is deleted from the page and restored', async ({ spinney }) => {
  const repository = spinney.repository(
    setupFile({ cleanup: ['test "$SPINNEY_BRANCH" != coupon-spike || { echo database is busy; exit 1; }'] }),
  )
  const create = async (branch: string, daysAgo = 0) => {
    const { path } = await spinney.cli(repository, 'new', branch, '--agent', 'none', '--trust')
    const checkout = new Checkout(path, {
      ...spinney.env,
      GIT_COMMITTER_DATE: new Date(Date.now() - daysAgo * 864e5).toISOString(),
    })
    checkout.commit({ [`${branch}.ts`]: 'export {}\n' })
    return checkout
  }
  const merged = await create('cart-badge', 3)
  const unsaved = await create('csv-export')
  await create('coupon-spike', 41)
  await create('order-search')
  for (const branch of ['cart-badge', 'csv-export'])
    await spinney.cli(repository, 'merge', branch, '--squash')
  unsaved.write({ 'notes.md': 'Only here' })

  const page = await spinney.launch()
  await expect(page.getByText('3 look done')).toBeVisible()
  await spinney.button('Clean up').click()
  const row = (name: string) => page.getByRole('row').filter({ hasText: name })
  await expect(row('cart-badge')).toContainText(
    /Squashed or rebased into main.*Will be deleted too.*3 days ago.*kB/,
  )
  await expect(row('coupon-spike')).toContainText(/Idle for 41 days.*Kept: 1 commit is not in main/)
  await expect(row('csv-export')).toContainText('1 uncommitted file: notes.md')
  await expect(page.getByRole('region', { name: 'In use' })).toContainText('order-search')
  await expect(page.getByRole('checkbox', { checked: true })).toHaveCount(1)
  await audit(page, 'worktrees')

  await row('csv-export').getByRole('checkbox').click()
  await row('coupon-spike').getByRole('checkbox').click()
  await page.getByRole('button', { name: /^Delete 3/ }).click()
  await expect(spinney.dialog(/was not deleted/)).toContainText('notes.md')
  await spinney.button('Save and delete').click()
  await expect(spinney.dialog(/was not deleted/)).toContainText('database is busy')
  await spinney.button('Delete without the clean-up').click()

  const deleted = page.getByRole('region', { name: 'Recently deleted' }).getByRole('listitem')
  await expect(deleted).toHaveCount(3)
  expect(existsSync(merged.path)).toBe(false)
  expect(repository.git('branch', '--format=%(refname:short)')).toBe('coupon-spike\nmain\norder-search')
  await page.screenshot({ path: test.info().outputPath('deleted.png') })

  await spinney.button('Restore', deleted.filter({ hasText: 'cart-badge' })).click()
  await expect(row('cart-badge')).toContainText('Squashed')
  await expect(deleted).toHaveCount(2)
  expect([merged.git('branch', '--show-current'), merged.read('cart-badge.ts')]).toEqual([
    'cart-badge',
    'export {}\n',
  ])
})

test('nothing pinned, unsaved or unknown is ticked, and a batch can be stopped', async ({ spinney }) => {
  const signs = new Checkout(temporaryFolder())
  const waits = `touch ${signs.path}/started; until [ -e ${signs.path}/go ]; do sleep 0.05; done`
  const repository = spinney.repository(setupFile({ cleanup: [waits] }))
  const ids: Record<string, string> = {}
  for (const branch of ['first', 'second', 'pinned', 'drafted']) {
    const { id, path } = await spinney.cli(repository, 'new', branch, '--agent', 'none', '--trust')
    new Checkout(path, spinney.env).commit({ [branch]: branch })
    await spinney.cli(repository, 'merge', branch)
    ids[branch] = id
  }
  const link = (await openLink(spinney.product.home, 'host'))!
  await link.call('worktrees.update', { worktreeId: ids.pinned, pinned: true })
  await link.call('views.save', { key: `board:${ids.drafted}:draft:drafted`, value: 'v\nTyped' })
  link.close()

  const page = await spinney.launch()
  await spinney.resize(1280, 720)
  await spinney.button('Clean up').click()
  const row = (name: string) => page.getByRole('row').filter({ has: page.getByText(name, { exact: true }) })
  await page.getByRole('button', { name: /^Delete 2/ }).click()
  await expect(row('pinned')).toContainText('Pinned')
  await expect(row('drafted')).toContainText('Unsaved edits to 1 file')
  await expect.poll(() => signs.has('started')).toBe(true)
  await audit(page, 'deleting')
  await spinney.button('Stop').click()
  signs.write({ go: '' })

  const deleted = page.getByRole('region', { name: 'Recently deleted' }).getByRole('listitem')
  await expect(spinney.button('Delete')).toBeDisabled()
  await expect(deleted).toHaveText([/first.*kB/])
  await expect(row('second').getByRole('checkbox')).not.toBeChecked()
  await deleted.scrollIntoViewIfNeeded()
  await audit(page, 'trash')
  await spinney.button('Delete first for good').click()
  await spinney.button('Delete for good').click()
  await expect(deleted).toHaveCount(0)
})

test('a renamed repository is found in its new place, and relinked', async ({ spinney }) => {
  const repository = spinney.repository()
  await spinney.cli(repository, 'new', 'csv-export', '--agent', 'none')
  const page = await spinney.launch()
  await expect(spinney.row('csv-export')).toBeVisible()
  const renamed = `${repository.path}-renamed`
  renameSync(repository.path, renamed)

  await spinney.pickFolder(renamed, 'Find it in its new place')
  await expect(spinney.dialog('This repository has moved')).toContainText(repository.path)
  await audit(page, 'moved')
  await spinney.button('Relink').click()
  await spinney.open('csv-export')
  await expect(spinney.card('Git')).toContainText('No changes')
})
