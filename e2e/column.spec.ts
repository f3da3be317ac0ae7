import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { audit } from './support/audit.ts'
import { setupFile, test } from './support/spinney.ts'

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

test('a long column is compact, hides nobody who needs the user, and carries the result', async ({
  spinney,
}) => {
  const repository = spinney.repository({ 'a.txt': 'a\n', ...setupFile({ checks: ['! grep bad a.txt'] }) })
  for (let number = 10; number < 30; number++)
    repository.git('worktree', 'add', '-b', `topic-${number}`, join(spinney.root, `topic-${number}`))
  const page = await spinney.launch(repository)
  await spinney.resize(1440, 860)
  await expect(spinney.rows.nth(14)).toBeInViewport({ ratio: 1 })

  await spinney.cli(null, 'agent', 'add', 'writer', '--', 'sh', '-c', 'echo bad > a.txt')
  await spinney.cli(
    null,
    'agent',
    'add',
    'asker',
    '--',
    'sh',
    '-c',
    `printf '\\033]0;Action required\\007'; cat`,
  )
  await spinney.cli(repository, 'automate', '--after-turn', 'checks', '--trust')
  const { path } = await spinney.cli(repository, 'new', 'writes', '--agent', 'writer', '--task', 'Writes')
  await expect(spinney.row('Writes')).toContainText(/\+1−1.*Checks failed/)
  await spinney.shortcut('KeyI')
  await expect(page.getByRole('article').filter({ hasText: 'Writes' })).toContainText(
    'Checks failed · 1 file+1−1',
  )
  await audit(page, 'inbox-evidence')
  await page.keyboard.press('Escape')
  writeFileSync(join(path, 'a.txt'), 'good\n')
  await expect(spinney.row('Writes')).toContainText('Checks out of date')
  await spinney.open('Writes')
  await spinney.button('Run checks').click()
  await expect(spinney.row('Writes')).toContainText('Checks passed')

  await spinney.cli(repository, 'new', 'asks', '--agent', 'asker', '--task', 'Asks')
  const outOfView = page.getByRole('region', { name: 'Out of view' })
  await expect(spinney.row('Asks')).toContainText('Needs you')
  await expect(outOfView).toBeHidden()
  await audit(page, 'column-compact')
  await spinney.rows.first().hover()
  await page.mouse.wheel(0, 2000)
  await expect(outOfView).toContainText('AsksNeeds you')
  await audit(page, 'column-scrolled')
  await spinney.button('Filter worktrees').click()
  await page.keyboard.type('no such thing')
  await outOfView.getByRole('button').click()
  await expect(page.getByRole('banner')).toContainText('asks')
})
