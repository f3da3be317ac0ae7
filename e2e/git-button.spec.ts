import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { Checkout } from '../test/support/repository.ts'
import { test } from './support/spinney.ts'

test('a Git step waits for the one before, and a diverged base is reconciled', async ({ spinney }) => {
  const repository = spinney.repository()
  const other = repository.addRemote()
  const page = await spinney.launch(repository)
  const { path } = await spinney.cli(repository, 'new', 'topic', '--agent', 'none')
  const topic = new Checkout(path, spinney.env).write({ 'topic.txt': 'Topic\n' })
  repository.commit({ 'local.txt': 'Local\n' })
  other.commit({ 'remote.txt': 'Remote\n' })
  other.git('push', '-q')
  repository.git('fetch', '-q')
  await spinney.row('topic').click()
  const git = spinney.card('Git')

  const hook = '#!/bin/sh\nwhile [ -e "$0" ]; do sleep 0.1; done\n'
  repository.write({ '.git/hooks/pre-commit': hook }, 0o755)
  await spinney.button('Commit', git).click()
  await spinney.command('Rebase onto main')
  await expect(page.getByText('A Git step is still running')).toBeVisible()
  rmSync(join(repository.path, '.git/hooks/pre-commit'))

  await spinney.button('Merge', git).click()
  await expect(git).toContainText('each have commits that the other lacks')
  expect(repository.has('topic.txt')).toBe(false)
  await spinney.button('Reconcile main', git).click()
  await expect.poll(() => repository.has('remote.txt')).toBe(true)
  await spinney.button('Merge', git).click()
  await expect(spinney.row('topic')).toContainText('Merged into main')
  expect(repository.git('branch', '--contains', topic.git('rev-parse', 'HEAD'))).toContain('main')
  expect(repository.has('local.txt')).toBe(true)
})

test('landing keeps the typed message, and a branch that would conflict is offered an update', async ({
  spinney,
}) => {
  const repository = spinney.repository({ 'a.txt': 'Start\n' })
  await spinney.launch(repository)
  for (const name of ['first', 'second']) {
    const { path } = await spinney.cli(repository, 'new', name, '--agent', 'none')
    const checkout = new Checkout(path, spinney.env).write({ 'a.txt': `${name}\n` })
    if (name === 'second') checkout.commit()
  }
  const git = spinney.card('Git')
  await spinney.row('first').click()
  await git.getByRole('textbox', { name: 'Commit message' }).fill('A careful message')
  await spinney.command('Land')
  await spinney.button('Land without checks').click()
  await spinney.button('Commit and land').click()
  await expect.poll(() => repository.git('log', '-1', '--format=%s')).toBe('A careful message')

  await spinney.row('second').click()
  await spinney.button('Update from main', git).first().click()
  await expect(spinney.button('Send conflicts to agent', git)).toBeVisible()
  await expect(git).toContainText('paused')
})
