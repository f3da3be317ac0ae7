import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { audit } from './support/audit.ts'
import { test } from './support/spinney.ts'

test('the column follows Git and the CLI', async ({ spinney }) => {
  const repository = spinney.repository()
  const page = await spinney.launch()
  await spinney.drop(page.getByRole('main'), repository.path)
  await expect(spinney.card('Git')).toBeVisible()

  await spinney.cli(repository, 'new', 'from-cli', '--agent', 'none')
  await expect(spinney.row('from-cli')).toContainText('No agent')

  const at = (name: string) => join(spinney.root, name)
  repository.git('worktree', 'add', '-b', 'foreign', at('foreign'))
  repository.git('worktree', 'add', '--lock', '-b', 'held', at('held'))
  repository.git('worktree', 'add', '--detach', at('loose'))
  repository.git('worktree', 'add', '-b', 'lost', at('lost'))
  await expect(spinney.rows).toHaveCount(5)
  rmSync(at('lost'), { recursive: true })
  await expect(spinney.row('held')).toContainText('Locked')
  await expect(spinney.row('loose')).toContainText(
    `Detached at ${repository.git('rev-parse', '--short=7', 'HEAD')}`,
  )
  await expect(spinney.row('lost')).toContainText('Missing')

  await expect(spinney.row('foreign')).toContainText('Made outside Spinney')
  await spinney.button('Add', spinney.row('foreign')).click()
  await expect(spinney.row('foreign')).toContainText('No agent')

  await spinney.choose(spinney.button('Worktree actions', spinney.row('foreign')), 'Rename')
  await page.getByLabel('Title').fill('<b>Tax</b> fix')
  await page.keyboard.press('Enter')
  await spinney.choose(spinney.button('Worktree actions', spinney.row('<b>Tax</b> fix')), 'Pin')
  await expect(spinney.rows.first()).toContainText('<b>Tax</b> fix')

  await spinney.button('Filter worktrees').click()
  await page.keyboard.type('tax')
  await expect(spinney.rows).toHaveCount(1)
  await page.keyboard.press('Escape')

  await spinney.open('lost')
  await spinney.button('Delete worktree').click()
  await expect(spinney.rows).toHaveCount(4)

  await spinney.open('from-cli')
  await spinney.cli(repository, 'remove', 'from-cli')
  await expect(spinney.rows).toHaveCount(3)
  await expect(page.getByRole('banner')).toContainText('main checkout')

  await spinney.cli(null, spinney.repository(undefined, 'docs').path)
  await expect(spinney.button('docs', page.getByRole('navigation'))).toHaveAttribute('aria-current', 'true')
})

test('a crashed agent shows as failed, and the palette restores its worktree', async ({ spinney }) => {
  const repository = spinney.repository()
  const page = await spinney.launch(repository)
  await spinney.cli(null, 'agent', 'add', 'crasher', '--', 'sh', '-c', 'exit 1')
  await spinney.cli(repository, 'new', 'doomed', '--agent', 'crasher', '--task', 'Doomed')
  await expect(page.locator('[data-type=failure]').first()).toContainText('crasher failed')
  await expect(spinney.row('Doomed')).toContainText('Failed · Exit code 1')
  await audit(page, 'crashed')
  await spinney.button('Add card').click()
  await expect(page.getByRole('menu')).toBeVisible()
  await audit(page, 'menu')
  await page.keyboard.press('Escape')

  await spinney.cli(repository, 'remove', 'doomed')
  await expect(spinney.row('Doomed')).toBeHidden()
  await spinney.command('Restore a worktree')
  await expect(page.getByRole('option', { name: /Doomed/ })).toBeVisible()
  await audit(page, 'restore')
  await page.getByRole('option', { name: /Doomed/ }).click()
  await expect(spinney.row('Doomed')).toBeVisible()
})
