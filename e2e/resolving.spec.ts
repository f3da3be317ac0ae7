import { expect } from '@playwright/test'
import { registerListener } from '../test/support/listener.ts'
import { Checkout } from '../test/support/repository.ts'
import { audit } from './support/audit.ts'
import { test } from './support/spinney.ts'

const prices = (rate: string) => `export const currency = 'EUR'\nexport const tax = ${rate}\n`

test('the conflicts of a paused rebase are resolved in the card', async ({ spinney }) => {
  const start = { 'src/prices.ts': prices('0'), 'logo.bin': '\0', 'notes.md': 'notes\n', 'old.ts': 'old\n' }
  const repository = spinney.repository(start)
  const page = await spinney.launch(repository)
  await spinney.resize(1280, 720)
  const listener = await registerListener(spinney.product)
  const { id, path } = await spinney.cli(repository, 'new', 'add-tax', '--agent', 'none')
  const topic = new Checkout(path, spinney.env)
  const mine = { 'src/prices.ts': prices('0.19'), 'logo.bin': '\0mine', 'notes.md': 'mine\n' }
  topic.commit({ ...mine, 'old.ts': 'still used\n', 'src/tax.ts': 'export {}\n' }, 'Add tax')
  repository.git('rm', '-q', 'old.ts')
  repository.commit({ 'src/prices.ts': prices('0.07'), 'logo.bin': '\0theirs', 'notes.md': 'theirs\n' })
  await spinney.open('add-tax')
  const git = spinney.card('Git')
  const row = (name: string) => git.getByRole('listitem').filter({ hasText: name })
  await expect(spinney.button('Update from main', git)).toBeVisible()
  await spinney.command('Rebase onto main')

  await expect(git).toContainText('The rebase is paused · 4 open conflicts')
  await expect(git).toContainText('Rebasing add-tax onto main')
  await expect(spinney.row('add-tax')).toContainText('Rebase paused')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('add-tax')
  await expect(git.getByRole('checkbox')).toHaveCount(0)
  await spinney.choose(spinney.button('Other ways to finish'), 'Continue the rebase')
  await expect(git.getByRole('alert')).toContainText('4 conflicts are still open')
  await expect(git.getByRole('alert')).not.toContainText('--mine')
  await audit(page, 'refused')
  await spinney.button('Dismiss', git).click()

  await spinney.button('Take theirs').click()
  await expect(row('logo.bin')).toContainText('resolved')

  await row('old.ts').click()
  await expect(row('old.ts')).toContainText('changed in add-tax, deleted in main')
  await expect(git).toContainText('Taking this side deletes it')
  await audit(page, 'deleted')
  await spinney.button('Take theirs').click()
  await expect(row('old.ts')).toContainText('resolved')

  await row('prices.ts').click()
  await expect(git.getByRole('group', { name: 'Both sides of src/prices.ts' })).toContainText(
    /Mine · add-tax.*Theirs · main.*0\.19.*0\.07/s,
  )
  await audit(page, 'lines')
  await spinney.button('Take mine').click()
  await expect(git).toContainText('The file as it was is kept in')
  await expect(git.getByRole('group', { name: 'Changes in src/prices.ts' })).toBeVisible()
  await audit(page, 'resolved')

  await row('notes.md').click()
  await spinney.button('Send this conflict to agent').click()
  await expect
    .poll(() => listener.heard(id))
    .toContain('with conflicts in: notes.md (changed on both sides).')
  await spinney.button('Edit the conflict', git).click()
  await expect(spinney.card('Files')).toContainText('<<<<<<<')
  topic.write({ 'notes.md': 'both\n' })
  await spinney.shortcut('KeyG')
  await spinney.button('Continue the rebase').click()
  await expect(spinney.button('Merge', git)).toBeVisible()
  await expect(spinney.row('add-tax')).not.toContainText(/paused/i)
  expect(topic.git('diff', '--name-only', 'main', 'HEAD')).toBe('notes.md\nsrc/prices.ts\nsrc/tax.ts')
  expect([topic.read('src/prices.ts'), topic.git('show', 'HEAD:notes.md')]).toEqual([prices('0.19'), 'both'])
})
