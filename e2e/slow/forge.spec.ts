import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { startGitHub } from '../../test/support/github.ts'
import { startKeychain } from '../../test/support/keychain.ts'
import { registerListener } from '../../test/support/listener.ts'
import { startPrivateNetwork } from '../../test/support/private-network.ts'
import { Checkout } from '../../test/support/repository.ts'
import { audit } from '../support/audit.ts'
import { startGitea } from '../support/gitea.ts'
import { test } from '../support/spinney.ts'

const ISSUE = {
  title: 'Export orders as CSV',
  body: 'Respect the <b>filters</b>.',
  comment: 'Quote the commas.',
}

/** The same story on any forge. `setCheck` is its CI; `failure` is what the agent must hear of a red check. */
async function fromIssueToMerge(spinney, repository: Checkout, { setCheck, failure, pictures, review }) {
  const { page } = spinney
  const listener = await registerListener(spinney.product)
  const git = spinney.card('Git')
  const panel = git.getByRole('region', { name: 'Pull request' })
  const look = (name: string) => pictures && audit(page, name)
  const refreshUntil = (text: string) =>
    expect(async () => {
      await spinney.button('Refresh pull request').click()
      await expect(panel).toContainText(text, { timeout: 2000 })
    }).toPass()

  await spinney.shortcut('KeyN')
  await spinney.button('Issue').click()
  await expect(page.getByRole('option', { name: ISSUE.title })).toBeVisible()
  await look('issues')
  await page.getByRole('option', { name: ISSUE.title }).click()
  await expect(spinney.row(ISSUE.title)).toContainText('1-export-orders-csv')
  await expect(spinney.card('Agent')).toContainText('Listening')
  const [{ id, path }] = await spinney.cli(repository, 'list')
  expect(listener.heard(id)).toMatch(/> Respect the <b>filters<\/b>\. .*> Quote the commas\./)

  await spinney.button('Close worktree').click()
  await spinney.shortcut('KeyN')
  await spinney.button('Issue').click()
  await page.getByRole('option', { name: `${ISSUE.title} Open its worktree` }).click()
  await expect(spinney.card('Agent')).toContainText('Listening')
  await expect(spinney.rows).toHaveCount(1)

  const worktree = new Checkout(path, spinney.env).write({ 'export.ts': 'export const separator = ";"\n' })
  await spinney.button('Commit').click()
  await spinney.button('Push').click()
  await spinney.button('Open pull request').click()
  const dialog = spinney.dialog('Open a pull request')
  await expect(dialog.getByLabel('Description')).toHaveValue('Closes #1')
  await look('open')
  await spinney.button('Open pull request', dialog).click()
  await expect(panel).toContainText('#2')
  await review({ worktree, refreshUntil, heard: () => listener.heard(id) })

  await setCheck(worktree.git('rev-parse', 'HEAD'), false)
  await refreshUntil('1 check failed')
  await expect(spinney.row(ISSUE.title)).toContainText('#2 failed')
  await spinney.button('Checks and reviews').click()
  await look('failed')
  await spinney.button('Send failure to agent').click()
  await expect.poll(() => listener.heard(id)).toContain(failure)

  await spinney.shortcut('KeyG')
  const fixed = worktree.commit({ 'export.ts': 'export const separator = ","\n' }, 'Use commas')
  await spinney.button('Push').click()
  await expect(spinney.button('Push')).toBeHidden()
  await setCheck(fixed, true)
  await refreshUntil('#2 · Ready to merge · 1 check passed')
  await spinney.button('Squash and merge').click()
  await expect(panel).toContainText('#2 · Merged')
  await expect(spinney.row(ISSUE.title)).toContainText('Merged into main')
  await expect(spinney.button('Delete worktree', git)).toBeVisible()
  expect(repository.git('log', '--format=%s', 'origin/main')).toBe(`${ISSUE.title} (#2)\nStart`)
  expect(repository.git('show', 'origin/main:export.ts')).toContain('","')
}

test('from an issue to a merged pull request, on the GitHub stand-in', async ({ spinney }) => {
  const github = await startGitHub(spinney.env)
  try {
    const repository = github.model.host(spinney.repository())
    const issue = github.model.addIssue(ISSUE.title, ISSUE.body, [ISSUE.comment])
    // Electron's own runtime has to find the way: TLS from a private authority, behind a proxy.
    const network = await startPrivateNetwork(github.url)
    spinney.afterwards.push(network.stop)
    repository.git('remote', 'set-url', 'origin', `${network.proxied}/owner/shop.git`)
    repository.git('config', 'http.proxyAuthMethod', 'basic')
    repository.git('config', 'http.sslCAInfo', network.authority)
    const variables = {
      ...github.env,
      GH_HOST: network.proxied,
      https_proxy: network.proxy,
      NODE_EXTRA_CA_CERTS: network.authority,
    }
    for (const [name, value] of Object.entries(variables))
      appendFileSync(join(spinney.env.HOME, '.profile'), `export ${name}='${value}'\n`)
    await spinney.launch(repository)
    await fromIssueToMerge(spinney, repository, {
      setCheck: (commit, passed) =>
        github.model.setCheckRun(commit, 'tests', passed ? 'SUCCESS' : 'FAILURE', 'Expected a comma\n'),
      failure: '> Expected a comma',
      pictures: true,
      async review({ refreshUntil }) {
        const thread = {
          path: 'export.ts',
          line: 1,
          code: 'export const separator = ";"',
          body: 'Why not a comma?',
        }
        github.model.tickets[1].threads.push(thread)
        await refreshUntil('1 unresolved')
        const note = spinney.card('Git').getByRole('article', { name: 'On export.ts:1' })
        await spinney.button('Resolve', note).click()
        await expect(note).toContainText('Resolved · guest: Why not a comma?')
        expect(thread.isResolved).toBe(true)
      },
    })
    expect([issue.state, github.violations]).toEqual(['CLOSED', []])
    expect(network.tunnels).not.toEqual([])
  } finally {
    github.stop()
  }
})

test('from an issue to a merged pull request, on a real Gitea', async ({ spinney }) => {
  const [gitea, keychain] = await Promise.all([startGitea(spinney.env), startKeychain()])
  const api = (method: string, path: string, body?: object, as?: string) =>
    gitea.api(method, `/repos/owner/shop${path}`, body, as)
  try {
    await gitea.api('POST', '/user/repos', { name: 'shop' })
    await api('PATCH', '', { has_pull_requests: true, default_merge_style: 'squash' })
    await api('POST', '/issues', { title: ISSUE.title, body: ISSUE.body })
    await api('POST', '/issues/1/comments', { body: ISSUE.comment })
    const repository = spinney.repository()
    repository.git('remote', 'add', 'origin', gitea.remoteOf('shop'))
    repository.git('push', '-q', 'origin', 'main')
    Object.assign(spinney.env, keychain.env)
    const page = await spinney.launch(repository)

    await test.step('the token is checked, and kept in the keychain', async () => {
      await spinney.command('Accounts')
      await expect(page.getByLabel('Address')).toHaveValue(gitea.url)
      await page.getByLabel('Token', { exact: true }).fill('wrong')
      await spinney.button('Sign in').click()
      await expect(page.getByRole('alert')).toContainText('rejected the token')
      await page.getByLabel('Token', { exact: true }).fill(gitea.token)
      await spinney.button('Sign in').click()
      await expect(page.getByText('signed in as owner')).toBeVisible()
      await audit(page, 'accounts')
      await spinney.shortcut('KeyW')
    })

    await fromIssueToMerge(spinney, repository, {
      setCheck: (commit, passed) =>
        api('POST', `/statuses/${commit}`, {
          context: 'tests',
          state: passed ? 'success' : 'failure',
          description: 'Expected a comma',
        }),
      failure: '> Check: tests > Expected a comma',
      pictures: false,
      review: async () => {},
    })

    await test.step('a draft from a fork is checked out, with its reviews', async () => {
      await api('POST', '/forks', {}, gitea.guestToken)
      const fork = new Checkout(join(spinney.root, 'fork'), spinney.env)
      repository.git(
        'clone',
        '-q',
        `${gitea.url.replace('//', `//guest:${gitea.guestToken}@`)}/guest/shop.git`,
        fork.path,
      )
      const head = fork.commit({ 'guest.txt': 'hello\n' })
      fork.git('push', '-q')
      await api('POST', '/pulls', { title: 'WIP: Hello', head: 'guest:main', base: 'main' }, gitea.guestToken)
      const comments = [{ path: 'guest.txt', new_position: 1, body: 'Capital letter' }]
      await api('POST', '/pulls/3/reviews', { event: 'REQUEST_CHANGES', body: 'Not yet', comments })

      await spinney.submitTask(`${gitea.url}/owner/shop/pulls/3`)
      await expect(spinney.card('Git')).toContainText('From the fork guest/shop')
      await expect(spinney.card('Git')).toContainText('#3 · Changes requested')
      await expect(spinney.button('2 comments, 1 unresolved')).toBeVisible()
      expect(await spinney.cli(repository, 'pr', 'pr-3', '--ready')).toMatchObject({
        head,
        draft: false,
        title: 'Hello',
      })
      expect((await api('GET', '/issues/1')).state).toBe('closed')
    })

    await test.step('the queue lands on a protected base through a pull request', async () => {
      await api('POST', '/branch_protections', { rule_name: 'main' })
      const { path } = await spinney.cli(repository, 'new', 'queued', '--agent', 'none')
      const queued = new Checkout(path, spinney.env)
      const tip = queued.commit({ 'queued.txt': '' })
      // With no check, the landing would first give one time to appear.
      queued.git('push', '-q', 'origin', 'queued')
      await api('POST', `/statuses/${tip}`, { context: 'tests', state: 'success' })
      const [{ commit }] = await spinney.cli(repository, 'land', 'queued')
      expect(await api('GET', '/pulls/4')).toMatchObject({ merged: true, merge_commit_sha: commit })
    })

    await test.step('signing out takes the pull requests off the board', async () => {
      await expect(spinney.row('Hello')).toContainText('#3')
      await spinney.cli(repository, 'account', 'remove', gitea.url)
      await expect(spinney.card('Git')).toContainText('Pull requests need a token')
      await expect(spinney.card('Git')).not.toContainText('#3')
      await expect(spinney.card('Git').getByRole('article')).toHaveCount(0)
    })
  } finally {
    await gitea.stop()
    keychain.stop()
  }
})
