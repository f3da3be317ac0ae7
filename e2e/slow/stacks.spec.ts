import { expect } from '@playwright/test'
import { Checkout } from '../../test/support/repository.ts'
import { audit } from '../support/audit.ts'
import { startGitea } from '../support/gitea.ts'
import { test } from '../support/spinney.ts'

test('a stack lands through its pull requests on a real Gitea, from a shallow single-branch clone', async ({
  spinney,
}) => {
  test.slow()
  const gitea = await startGitea(spinney.env)
  spinney.afterwards.push(gitea.stop)
  const api = (method: string, path: string, body?: object, as?: string) =>
    gitea.api(method, `/repos/owner/shop${path}`, body, as)
  await gitea.api('POST', '/user/repos', { name: 'shop' })
  await api('PUT', '/collaborators/guest', { permission: 'write' })
  const url = gitea.remoteOf('shop')
  const colleague = spinney.repository({
    'price.txt': '1\n',
    '.spinney/worktree.json': JSON.stringify({ checks: ['true', '! test -e tax -a -e duty'] }),
  })
  colleague.git('push', '-q', url, 'main')
  colleague.git('clone', '-q', '--depth=1', url, `${spinney.root}/shop`)
  const repository = new Checkout(`${spinney.root}/shop`, spinney.env)
  Object.assign(spinney.env, { GITEA_URL: gitea.url, GITEA_TOKEN: gitea.token })
  const page = await spinney.launch(repository)
  await spinney.resize(1280, 720)
  const git = spinney.card('Git')
  async function create(branch: string, files: Record<string, string>, base = 'main') {
    const { path } = await spinney.cli(
      repository,
      'new',
      branch,
      '--base',
      base,
      '--agent',
      'none',
      '--trust',
    )
    const checkout = new Checkout(path, spinney.env)
    checkout.commit(files, `Add ${branch}`)
    return checkout
  }
  async function run(name: RegExp, typed: string) {
    await expect(async () => {
      await page.keyboard.press('Escape')
      await spinney.shortcut('KeyK')
      await page.getByRole('combobox', { name: 'Search or run a command' }).fill(typed)
      await page.getByRole('option', { name }).first().click({ timeout: 2000 })
    }).toPass({ timeout: 30_000 })
  }

  await create('cart', { 'price.txt': '2\n' })
  const coupons = await create('coupons', { 'price.txt': '3\n' }, 'cart')
  const issue = await api('POST', '/issues', { title: 'A cart' }, gitea.guestToken)
  await spinney.cli(repository, 'pr', 'cart', '--body', `Closes #${issue.number}`)
  const { number } = await spinney.cli(repository, 'pr', 'coupons')
  expect(coupons.git('config', 'branch.coupons.merge')).toBe('refs/heads/coupons')

  await test.step('the card finds out by itself that the remote base has moved', async () => {
    await spinney.open('cart')
    await expect(spinney.row('coupons')).toContainText('coupons on cart')
    colleague.commit({ duty: 'duty\n' }, 'Add duty')
    colleague.git('push', '-q', url, 'main')
    await spinney.product.call('settings.update', { fetchMinutes: 1 })
    await expect(page.getByText('1 behind · fetched just now')).toBeVisible()
    await audit(page, 'stack')
  })

  await test.step('the parent lands through its pull request, and the child follows', async () => {
    await api('POST', '/pulls/2/reviews', { event: 'APPROVED', body: 'Good' }, gitea.guestToken)
    await run(/^Squash and land/, 'Squash and land')
    await expect.poll(async () => (await api('GET', '/pulls/2')).merged, { timeout: 90_000 }).toBe(true)
    await expect.poll(async () => (await api('GET', `/issues/${issue.number}`)).state).toBe('closed')
    await expect.poll(async () => (await api('GET', `/pulls/${number}`)).base.ref).toBe('main')
    await expect.poll(() => coupons.git('log', '--format=%s', 'origin/main..')).toBe('Add coupons')
    await expect(spinney.row('coupons')).not.toContainText('on cart')
    await spinney.open('coupons')
    await run(/^Force push/, 'Force push')
    await expect.poll(async () => (await api('GET', `/pulls/${number}/commits`)).length).toBe(1)
  })

  await test.step('a base is changed', async () => {
    const tax = await create('tax', { tax: 'tax\n' }, 'coupons')
    await spinney.open('tax')
    await spinney.command('Change its base')
    await page.getByRole('option', { name: /^main/ }).click()
    await expect.poll(() => tax.git('log', '--format=%s', 'origin/main..')).toBe('Add tax')
    expect(tax.read('price.txt')).toBe('2\n')
  })

  await test.step('a failed landing names its check, and stops a merge', async () => {
    await run(/^Land/, 'Land')
    await expect(git).toContainText('! test -e tax -a -e duty', { timeout: 60_000 })
    await expect(git).toContainText('main alone passes')
    await spinney.command('Inbox')
    await expect(page.getByText('Did not land on main')).toBeVisible()
    await audit(page, 'failed-landing')
    await run(/^Merge locally/, 'Merge locally')
    await expect(spinney.dialog('Merge tax into main anyway?')).toContainText('Its landing failed.')
  })
})
