import { expect } from '@playwright/test'
import { registerListener } from '../test/support/listener.ts'
import { Checkout } from '../test/support/repository.ts'
import { startShellAgent } from '../test/support/shell-agent.ts'
import { audit } from './support/audit.ts'
import { test } from './support/spinney.ts'

const SOURCE = Array.from(
  { length: 400 },
  (_, index) => `export const price${index + 1} = total(${index + 1})\n`,
).join('')

test('a review from the keyboard', async ({ spinney }) => {
  const repository = spinney.repository({ 'prices.ts': SOURCE, 'yarn.lock': 'v1\n' })
  const page = await spinney.launch(repository)
  const listener = await registerListener(spinney.product)
  const { id, path } = await spinney.cli(repository, 'new', 'tax', '--task', 'Add tax')
  const worktree = new Checkout(path, spinney.env)
  const taxed = SOURCE.replace('total(3)', 'withTax(3)').replace('total(390)', 'withTax(390)')
  worktree.write({ 'prices.ts': taxed, 'yarn.lock': 'v2\n' })
  await spinney.open('Add tax')
  const git = spinney.card('Git')
  const diff = git.getByRole('group', { name: 'Changes in prices.ts' })
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key)
  }

  await test.step('hunks are staged, discarded and brought back', async () => {
    await spinney.command('Show: Uncommitted')
    await expect(git.getByRole('checkbox', { name: 'Stage hunk' })).toHaveCount(2)
    await git.getByRole('button', { name: /^modified prices.ts/ }).focus()
    await press('n', 's')
    await expect(git.getByRole('checkbox', { name: 'Stage prices.ts' })).toHaveAttribute(
      'aria-checked',
      'mixed',
    )
    expect(worktree.git('diff', '--cached')).toContain('withTax(3)')
    await press('n', 'x')
    await expect(git.getByRole('checkbox', { name: 'Stage hunk' })).toHaveCount(1)
    await expect(page.getByText('Discarded a hunk')).toBeVisible()
    await press('u')
    await expect(git.getByRole('checkbox', { name: 'Stage hunk' })).toHaveCount(2)
    expect(worktree.read('prices.ts')).toBe(taxed)
  })

  await test.step('comments collect, and go as one message', async () => {
    await press('ArrowDown', 'c')
    await expect(git.getByLabel('Comment on line 390')).toBeFocused()
    await spinney.type('Round it first')
    await expect(spinney.button('Send 1 comment')).toBeVisible()
    await diff.locator('[data-column-number="3"]').last().click()
    await git.getByLabel('Comment on line 3', { exact: true }).fill('Which rate?')
    await spinney.button('Add comment').click()
    await expect(spinney.button('Send 2 comments')).toBeVisible()
    await audit(page, 'review')
    await spinney.command('Split view')
    await expect(diff.locator('[data-deletions]')).toBeVisible()
    await page.screenshot({ path: test.info().outputPath('split.png') })
    await spinney.button('Send 2 comments').click()
    await expect
      .poll(() => listener.heard(id))
      .toMatch(/prices.ts:3 > .*withTax\(3\) Which rate\? prices.ts:390 .* Round it first/)
  })

  await test.step('a viewed mark goes when the file changes', async () => {
    await spinney.command('Show: All changes')
    // The list from before the discard shows first, and a mark on that one rightly does not hold.
    await expect(git.getByLabel('Changes to show')).toHaveText('All changes')
    await expect(git.getByRole('checkbox', { name: 'Stage prices.ts' })).toHaveAttribute(
      'aria-checked',
      'mixed',
    )
    await git.getByRole('button', { name: /^modified prices.ts/ }).focus()
    await press('v')
    await expect(git).toContainText('Lockfile')
    await expect(spinney.button('Viewed prices.ts')).toHaveAttribute('aria-pressed', 'true')
    worktree.write({ 'prices.ts': `${taxed}// more\n` })
    await expect(git.locator('[aria-label="Viewed prices.ts"]')).toHaveAttribute('aria-pressed', 'false')
    await spinney.command('Show: Since I last looked')
    await expect(git.getByRole('listitem')).toHaveText([/prices.ts\+1−0/])
  })

  await test.step('a conflict pauses the update, which is aborted', async () => {
    const tip = worktree.commit({}, 'Add tax')
    repository.commit({ 'prices.ts': SOURCE.replace('total(3)', 'net(3)') })
    await spinney.command('Update from main')
    await expect(git).toContainText('The merge is paused · 1 open conflict')
    await expect(spinney.button('Send conflicts to agent')).toBeVisible()
    await spinney.button('Abort', git).click()
    await spinney.button('Abort', spinney.dialog(/Abort/)).click()
    await expect(git).not.toContainText('paused')
    expect(worktree.git('rev-parse', 'HEAD')).toBe(tip)
  })

  await test.step('of 2,000 files only those in view are drawn', async () => {
    worktree.commit(
      Object.fromEntries(
        Array.from({ length: 2000 }, (_, index) => [`many/${1000 + index}.txt`, `${index}\n`]),
      ),
      'Add many',
    )
    await spinney.command('Show: One commit')
    await page.getByRole('option', { name: 'Add many' }).click()
    await git.getByRole('button', { name: /^added many\/\s?1000/ }).click()
    await page.mouse.wheel(0, 5000)
    await expect(git.getByRole('button', { name: /^added many\/\s?1000/ })).toBeHidden()
    await press(...'j'.repeat(40))
    await expect(git.getByRole('group', { name: 'Changes in many/1040.txt' })).toBeVisible()
    expect(await git.getByRole('listitem').count()).toBeLessThan(40)
  })
})

test('undoing a turn lists its files first, and can be taken back', async ({ spinney }) => {
  const repository = spinney.repository({ 'src/prices.ts': SOURCE, 'src/old.ts': 'old\n', 'notes.md': 'a\n' })
  const page = await spinney.launch(repository)
  await spinney.resize(1280, 720)
  const { id: worktreeId, path } = await spinney.cli(repository, 'new', 'tax', '--agent', 'none')
  const worktree = new Checkout(path, spinney.env)
  const { call } = spinney.product
  const agent = await startShellAgent(spinney.product, worktreeId, 'exec sleep 600')
  worktree.write({ 'src/prices.ts': `// Tax\n${SOURCE}`, 'src/tax.ts': 'new\n', 'notes.md': 'b\n' })
  worktree.write({ 'from-my-editor.txt': 'mine\n' }).git('rm', 'src/old.ts')
  const { version } = await call('files.read', { worktreeId, path: 'notes.md' })
  await call('files.write', { worktreeId, path: 'notes.md', text: 'c\n', version })
  await agent.close()

  await spinney.open('tax')
  await spinney.choose(spinney.button('Review actions'), 'Undo the last turn…')
  const dialog = spinney.dialog('Undo the last turn')
  await expect(dialog.getByRole('list', { name: 'Files that are left alone' })).toContainText('notes.md')
  await dialog.getByRole('checkbox', { name: 'from-my-editor.txt' }).click()
  await audit(page, 'undo-turn')
  worktree.write({ 'src/tax.ts': 'edited since\n' })
  await spinney.button('Undo in 3 files').click()
  await expect(dialog.getByRole('alert')).toContainText('changed since they were listed')
  await audit(page, 'undo-turn-stale')
  await spinney.button('Undo in 2 files').click()
  await expect(dialog).toBeHidden()
  expect([worktree.read('src/prices.ts'), worktree.has('from-my-editor.txt')]).toEqual([SOURCE, true])

  await spinney.command('Redo an undone turn')
  await expect(spinney.button('Redo in 2 files')).toBeVisible()
  await audit(page, 'redo-turn')
  await spinney.button('Redo in 2 files').click()
  await expect.poll(() => worktree.has('src/old.ts')).toBe(false)
})
