import { expect } from '@playwright/test'
import { Checkout } from '../test/support/repository.ts'
import { audit } from './support/audit.ts'
import { setupFile, test } from './support/spinney.ts'

test('the card commits what it shows, and a failed landing stops a merge', async ({ spinney }) => {
  const repository = spinney.repository(setupFile({ checks: ['test ! -e two.txt'] }))
  const page = await spinney.launch(repository)
  await spinney.resize(1280, 720)
  const { path } = await spinney.cli(repository, 'new', 'topic', '--agent', 'none', '--trust')
  const topic = new Checkout(path, spinney.env)
  await spinney.open('topic')
  const git = spinney.card('Git')
  const tick = async (name: string, label: string) => {
    await git.getByRole('checkbox', { name: `Stage ${name}` }).click()
    await expect(git).toContainText(label)
  }
  const choose = (item: string | RegExp) => spinney.choose(spinney.button('Other ways to finish'), item)

  await test.step('what is mended after a hook refused is what is committed', async () => {
    const hook = '#!/bin/sh\nif git grep --cached -q BAD; then echo "Found BAD"; exit 1; fi\n'
    repository.write({ '.git/hooks/pre-commit': hook }, 0o755)
    topic.write({ 'a.txt': 'BAD\n' })
    await spinney.button('Commit', git).click()
    await expect(git.getByRole('alert')).toContainText('Found BAD')
    topic.write({ 'a.txt': 'good\n', 'b.txt': 'new\n' })
    await expect(git).toContainText('Commits all 2 files')
    await spinney.button('Commit', git).click()
    await expect(spinney.button('Land', git)).toBeVisible()
    expect([topic.git('show', 'HEAD:a.txt'), topic.git('status', '--porcelain')]).toEqual(['good', ''])
  })

  await test.step('only the ticked file is merged', async () => {
    topic.write({ 'one.txt': '1\n', 'two.txt': '2\n', 'three.txt': '3\n' })
    await tick('one.txt', 'Commits 1 of 3 files')
    await choose('Commit and merge')
    await expect(git).toContainText('Commits all 2 files')
    await expect.poll(() => repository.has('one.txt')).toBe(true)
    expect([repository.has('two.txt'), repository.has('three.txt')]).toEqual([false, false])
  })

  await test.step('only the ticked file goes into the queue, where it fails', async () => {
    await tick('two.txt', 'Commits 1 of 2 files')
    await choose(/^Land/)
    await expect(spinney.dialog('Commit first?')).toContainText('commits 1 of 2 files: two.txt')
    await spinney.button('Commit and land').click()
    await expect(spinney.row('topic')).toContainText('Checks failed')
    expect(topic.git('status', '--porcelain')).toBe('?? three.txt')
  })

  await test.step('a merge then stops, and goes on only when told to', async () => {
    const dialog = spinney.dialog('Merge topic into main anyway?')
    await choose('Commit and merge')
    await expect(dialog).toContainText('Its landing failed')
    await audit(page, 'landing-failed')
    await spinney.button('Cancel', dialog).click()
    await expect(spinney.button('Commit', git)).toBeEnabled()
    expect([repository.has('two.txt'), topic.git('status', '--porcelain')]).toEqual([false, '?? three.txt'])
    await choose('Commit and merge')
    await spinney.button('Merge anyway', dialog).click()
    await expect.poll(() => repository.has('three.txt')).toBe(true)
  })

  await test.step('only the ticked file is committed before an update', async () => {
    topic.commit({ 'own.txt': 'own\n' })
    repository.commit({ 'base.txt': 'base\n' })
    topic.write({ 'four.txt': '4\n', 'five.txt': '5\n' })
    await tick('four.txt', 'Commits 1 of 2 files')
    await expect(spinney.button('Commit', git)).toBeEnabled()
    await spinney.command('Update from main')
    await spinney.button('Commit 1 of 2 files and go on').click()
    await expect(page.getByText('Took in 1 commit from main')).toBeVisible()
    expect(topic.git('status', '--porcelain')).toBe('?? five.txt')
  })

  await test.step('a staged version that the diff does not show is not committed', async () => {
    topic.git('add', 'five.txt')
    topic.write({ 'five.txt': 'mended\n' })
    await expect(git).toContainText('1 without its unstaged edits')
    await spinney.button('Commit', git).click()
    await expect(git.getByRole('alert')).toContainText('An earlier version of five.txt is staged')
    await audit(page, 'staged-unseen')
    await spinney.button('Stage the current version').click()
    await expect(git).not.toContainText('unstaged edits')
    await spinney.button('Commit', git).click()
    await expect.poll(() => topic.git('status', '--porcelain')).toBe('')
    expect(topic.git('show', 'HEAD:five.txt')).toBe('mended')
  })
})
