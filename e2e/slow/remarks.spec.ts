import { expect } from '@playwright/test'
import { Network } from '../../src/main/platform/system/network.ts'
import { Gitea } from '../../src/main/shipping/forge/gitea.ts'
import { registerListener } from '../../test/support/listener.ts'
import { Checkout } from '../../test/support/repository.ts'
import { audit } from '../support/audit.ts'
import { startGitea } from '../support/gitea.ts'
import { test } from '../support/spinney.ts'

const PRICES = 'export function total(prices: number[]) {\n  const sum = add(prices)\n  return sum\n}\n'

test('a review on a real Gitea is read, answered and passed on, beside the user’s own comments', async ({
  spinney,
}) => {
  const gitea = await startGitea(spinney.env)
  spinney.afterwards.push(gitea.stop)
  const api = (method: string, path: string, body?: object, as?: string) =>
    gitea.api(method, `/repos/owner/store${path}`, body, as)
  await gitea.api('POST', '/user/repos', { name: 'shop' })
  const repository = spinney.repository({ 'prices.ts': PRICES, 'notes.md': 'One\nTwo\nThree\n' })
  repository.git('remote', 'add', 'origin', gitea.remoteOf('shop'))
  repository.git('push', '-q', 'origin', 'main', 'main:release')
  Object.assign(spinney.env, { GITEA_URL: gitea.url, GITEA_TOKEN: gitea.token })
  const page = await spinney.launch(repository)
  await spinney.resize(1280, 720)
  const listener = await registerListener(spinney.product)
  const { id, path } = await spinney.cli(repository, 'new', 'tax', '--task', 'Add tax')
  const taxed = PRICES.replace('return sum', 'return sum * 1.2')
  const worktree = new Checkout(path, spinney.env)
  worktree.commit({ 'prices.ts': taxed }, 'Add tax')
  await spinney.cli(repository, 'push', 'tax')
  await gitea.api('POST', '/repos/owner/shop/pulls', { title: 'Add tax', head: 'tax', base: 'main' })
  // The remote keeps the earlier name, so every request is redirected.
  await gitea.api('PATCH', '/repos/owner/shop', { name: 'store' })
  const comments = [
    { path: 'prices.ts', new_position: 3, body: 'The rate differs by country. <b>Look it up.</b>' },
    { path: 'prices.ts', old_position: 3, body: 'Invoices still need the net sum.' },
  ]
  await api(
    'POST',
    '/pulls/1/reviews',
    { event: 'COMMENT', body: 'Do not merge', comments },
    gitea.guestToken,
  )
  await api('POST', '/issues/1/comments', { body: 'Has accounting seen this?' }, gitea.guestToken)
  await api('POST', `/statuses/${worktree.git('rev-parse', 'HEAD')}`, { context: 'tests', state: 'success' })
  const { stdout } = await spinney.product.run(['pr', 'tax', '--status'], { cwd: repository.path })
  expect(stdout).toContain('On prices.ts:3\nguest wrote:\n> The rate differs')
  await spinney.open('Add tax')
  await spinney.shortcut('KeyG')
  const git = spinney.card('Git')
  const thread = git.getByRole('article', { name: 'On prices.ts:3', exact: true })

  await test.step('a thread is at its line, and is answered there', async () => {
    await expect(thread).toContainText('<b>Look it up.</b>')
    await expect(git.locator('[slot="annotation-additions-3"]')).toContainText('The rate differs')
    await expect(git.locator('[slot="annotation-deletions-3"]')).toContainText('Invoices still need')
    await expect(git.getByRole('img', { name: '2 unresolved comments' })).toBeVisible()
    await spinney.button('Reply', thread).click()
    await page.keyboard.type('Fixed next, says the agent')
    await spinney.button('Post reply').click()
    await expect(thread).toContainText(/owner.*Fixed next, says the agent/)
    expect(await api('GET', '/pulls/1/reviews/2/comments')).toMatchObject([
      { position: 3, body: 'Fixed next, says the agent' },
    ])
    await audit(page, 'threads')
  })

  await test.step('the user chooses what the agent gets', async () => {
    worktree.write({ 'prices.ts': `// Gross.\n${taxed}` })
    await expect(git.locator('[slot="annotation-additions-4"]')).toContainText('The rate differs')
    await expect(git.getByRole('region', { name: 'Pull request' })).toContainText('guest: Do not merge')
    await spinney.button('5 comments, 2 unresolved').click()
    const dialog = spinney.dialog('Comments on the pull request')
    await spinney.button('Reply', dialog.getByRole('article', { name: 'In the conversation' })).click()
    await page.keyboard.type('They have')
    await page.keyboard.press('ControlOrMeta+Enter')
    await expect(dialog.getByRole('article', { name: 'In the conversation' })).toHaveCount(2)
    await dialog.getByRole('checkbox', { name: /removed/ }).click()
    await audit(page, 'choose')
    await spinney.button('Send 3 to agent').click()
    await expect
      .poll(() => listener.heard(id))
      .toContain('> On prices.ts:4 > return sum * 1.2 > guest wrote:')
    for (const text of ['Do not merge', 'Has accounting'])
      await expect.poll(() => listener.heard(id)).toContain(text)
    expect(listener.heard(id)).not.toMatch(/Invoices|They have/)
    await expect(thread).toContainText('Sent')
  })

  await test.step('a thread is resolved, or the window says that this server cannot', async () => {
    const { paths } = await (await fetch(`${gitea.url}/swagger.v1.json`)).json()
    if (paths['/repos/{owner}/{repo}/pulls/comments/{id}/resolve']) {
      await spinney.button('Resolve', thread).click()
      await expect(thread).toContainText('Resolved')
    } else {
      await expect(thread).toContainText('Resolving needs the browser')
      await expect(spinney.button('Resolve')).toHaveCount(0)
    }
  })

  await test.step('a comment of the user’s is marked, and outlives its file’s change', async () => {
    worktree.write({ 'notes.md': 'One\nTwo\n3\n' })
    await git.getByRole('button', { name: /^M.*notes\.md/i }).click()
    await expect(git.getByRole('group', { name: 'Changes in notes.md' })).toContainText('Three')
    await page.keyboard.press('c')
    await git.getByLabel('Comment on line 3').fill('Keep the word')
    await page.keyboard.press('Enter')
    await expect(git.getByRole('img', { name: '1 unsent comment' })).toBeVisible()
    await spinney.button('Viewed notes.md').click()
    await expect(git).toContainText('1 of 2 viewed')
    await spinney.button('Discard notes.md').click()
    await spinney.button('1 unsent comment, 1 on a file not listed').click()
    await expect(spinney.dialog('Your comments for the agent')).toContainText('Keep the word')
    await spinney.button('Delete comment').click()
    await spinney.button('Close', spinney.dialog('Your comments for the agent')).click()
  })

  await test.step('Edit opens at the line', async () => {
    await git.getByRole('group', { name: 'Changes in prices.ts' }).focus()
    for (const key of ['n', 'n', 'e']) await page.keyboard.press(key)
    await expect(page.getByLabel('Contents of prices.ts')).toBeFocused()
    await expect(page.locator('.cm-activeLine')).toContainText('return sum * 1.2')
  })

  await test.step('the base changes, and its protection says which checks count', async () => {
    const protection = {
      rule_name: 'release',
      enable_status_check: true,
      status_check_contexts: ['ci / * (push)'],
    }
    await api('POST', '/branch_protections', protection)
    const forge = new Gitea(new Network(async () => ({})), gitea.url, gitea.token, 'owner/shop')
    await forge.retarget(await spinney.cli(repository, 'pr', 'tax', '--status'), 'release')
    await api('POST', `/statuses/${worktree.git('rev-parse', 'HEAD')}`, {
      context: 'ci / lint (push)',
      state: 'pending',
    })
    expect(await spinney.cli(repository, 'pr', 'tax', '--status')).toMatchObject({
      base: 'release',
      checks: [
        { name: 'tests', optional: true },
        { name: 'ci / lint (push)', optional: false },
      ],
    })
  })
})
