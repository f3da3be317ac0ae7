import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { Checkout } from '../test/support/repository.ts'
import { test } from './support/spinney.ts'

test('uncommitted changes come along, and the worktree opens in the user’s editor', async ({ spinney }) => {
  const opened = join(spinney.root, 'opened')
  new Checkout(spinney.root).write({ 'bin/mine': `#!/bin/sh\necho "$@" > '${opened}'\n`, opened: '' }, 0o755)
  const repository = spinney.repository().write({ 'draft.md': 'Half done\n' })
  await spinney.launch(repository)
  await spinney.product.call('settings.update', { editor: 'mine' })

  await spinney.shortcut('KeyN')
  const dialog = spinney.dialog('New worktree')
  await dialog.getByRole('textbox', { name: 'Task' }).fill('Finish the draft')
  await dialog.getByRole('checkbox', { name: /uncommitted/ }).click()
  await spinney.button('Create worktree').click()
  await expect(spinney.row('Finish the draft')).toContainText('1 uncommitted file')
  const [{ path }] = await spinney.cli(repository, 'list')
  expect([new Checkout(path).read('draft.md'), repository.read('draft.md')]).toEqual([
    'Half done\n',
    'Half done\n',
  ])

  await spinney.choose(spinney.button('Worktree actions'), /editor/)
  await expect.poll(() => readFileSync(opened, 'utf8')).toContain(path)
})
