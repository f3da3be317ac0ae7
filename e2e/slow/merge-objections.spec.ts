import { expect } from '@playwright/test'
import { startKeychain } from '../../test/support/keychain.ts'
import { Checkout } from '../../test/support/repository.ts'
import { audit } from '../support/audit.ts'
import { startGitea } from '../support/gitea.ts'
import { test } from '../support/spinney.ts'

test('Merge stops at what it has just learned from a real Gitea, and the CLI warns', async ({ spinney }) => {
  const [gitea, keychain] = await Promise.all([startGitea(spinney.env), startKeychain()])
  spinney.afterwards.push(gitea.stop, keychain.stop)
  const api = (method: string, path: string, body?: object, as?: string) =>
    gitea.api(method, `/repos/owner/shop${path}`, body, as)
  await gitea.api('POST', '/user/repos', { name: 'shop' })
  await api('PATCH', '', { has_pull_requests: true, default_merge_style: 'merge' })
  await api('PUT', '/collaborators/guest', { permission: 'write' })
  const repository = spinney.repository()
  repository.git('remote', 'add', 'origin', gitea.remoteOf('shop'))
  repository.git('push', '-q', 'origin', 'main')
  Object.assign(spinney.env, keychain.env)
  const page = await spinney.launch(repository)
  await spinney.resize(1280, 720)
  await spinney.command('Accounts')
  await expect(page.getByLabel('Address')).toHaveValue(gitea.url)
  await page.getByLabel('Token', { exact: true }).fill(gitea.token)
  await spinney.button('Sign in').click()
  await expect(page.getByText('signed in as owner')).toBeVisible()
  await spinney.shortcut('KeyW')

  async function propose(branch: string) {
    const { path } = await spinney.cli(repository, 'new', branch, '--agent', 'none')
    const head = new Checkout(path, spinney.env).commit({ [`${branch}.txt`]: 'new\n' })
    await spinney.cli(repository, 'pr', branch)
    return head
  }
  const fail = (head: string) => api('POST', `/statuses/${head}`, { context: 'tests', state: 'failure' })
  const head = await propose('topic')
  await spinney.open('topic')
  const git = spinney.card('Git')
  await expect(async () => {
    await spinney.button('Refresh pull request').click()
    await expect(git).toContainText('Ready to merge', { timeout: 2000 })
  }).toPass()

  await fail(head)
  // The palette has the step even if a poll has changed the button by now.
  await spinney.shortcut('KeyK')
  await page.getByRole('combobox', { name: 'Search or run a command' }).fill('Merge')
  await page.getByRole('option', { name: /^Merge\s*into main/ }).click()
  const dialog = spinney.dialog('Merge #1 into main anyway?')
  await expect(dialog).toContainText('The check “tests” failed.')

  await api('POST', '/pulls/1/reviews', { event: 'REQUEST_CHANGES', body: 'Not yet' }, gitea.guestToken)
  await spinney.button('Merge anyway', dialog).click()
  await expect(dialog).toContainText('guest has requested changes.')
  await audit(page, 'objections')
  expect((await api('GET', '/pulls/1')).merged).toBe(false)
  await spinney.button('Merge anyway', dialog).click()
  await expect(git).toContainText('#1 · Merged')

  await fail(await propose('second'))
  const { code, stderr } = await spinney.product.run(['merge', 'second'], { cwd: repository.path })
  expect([code, stderr]).toEqual([0, 'warning: The check “tests” failed.\n'])

  // Gitea says that a merged pull request's head is whatever its branch has by now.
  await propose('third')
  await spinney.cli(repository, 'pr', 'third', '--status')
  await expect(() => api('POST', '/pulls/3/merge', { Do: 'squash' })).toPass()
  const third = new Checkout(
    (await spinney.product.run(['path', 'third'], { cwd: repository.path })).stdout.trim(),
    spinney.env,
  )
  third.commit({ 'later.txt': 'after the merge\n' })
  third.git('push', '-q')
  expect((await spinney.cli(repository, 'pr', 'third', '--status')).state).toBe('merged')
  expect((await spinney.cli(repository, 'proof', 'third')).verdict).toBe('not-held')

  // From the Review page, the pull request gets the uncommitted work that was shown.
  await spinney.cli(null, 'agent', 'add', 'writer', '--', 'sh', '-c', 'echo new > fourth.txt')
  await spinney.cli(repository, 'new', 'fourth', '--agent', 'writer', '--task', 'Fourth')
  await expect(page.getByRole('status', { name: '1 worktree to review' })).toBeVisible()
  await spinney.shortcut('KeyR')
  await expect(page.locator('[aria-keyshortcuts=o]')).toBeVisible()
  await page.keyboard.press('o')
  await expect(spinney.button('Commit and go on')).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(page.getByRole('textbox', { name: 'Title' })).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(page.getByText('Nothing to review')).toBeVisible()
  expect(await api('GET', '/pulls/4/files')).toMatchObject([{ filename: 'fourth.txt' }])
})
