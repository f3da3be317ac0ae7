import { renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { createApiAndWeb, onceMainMoves } from '../../test/support/bundle.ts'
import { startKeychain } from '../../test/support/keychain.ts'
import { registerListener } from '../../test/support/listener.ts'
import { Checkout } from '../../test/support/repository.ts'
import { temporaryFolder } from '../../test/support/sandbox.ts'
import { audit } from '../support/audit.ts'
import { startGitea } from '../support/gitea.ts'
import { test, type Desktop } from '../support/spinney.ts'

/** Both in one plain folder. */
function createShop({ env }: Desktop) {
  const [folder, made] = [temporaryFolder(), createApiAndWeb(env)]
  const [api, web] = (['api', 'web'] as const).map((name) => {
    renameSync(made[name].path, join(folder, name))
    return new Checkout(join(folder, name), env)
  })
  return { folder, api, web }
}

async function membersOf(spinney: Desktop, repository: Checkout, title: string) {
  const { id, members } = (await spinney.cli(repository, 'list')).find((each) => each.title === title)
  const [api, web] = ['api', 'web'].map(
    (name) => new Checkout(members.find((each) => each.name === name).path, spinney.env),
  )
  return { id, api, web }
}

test('an API and its client change, run, are refused and land as one, through a kill', async ({
  spinney,
}) => {
  const { folder, api, web } = createShop(spinney)
  let page = await spinney.launch()
  await spinney.resize(1280, 720)
  const listener = await registerListener(spinney.product)
  const git = () => spinney.card('Git')
  const tab = (name: string) =>
    git().getByRole('group', { name: 'Repositories' }).getByRole('button', { name })
  const landing = () => git().getByRole('region', { name: 'Landing' })

  await test.step('a plain folder is added as one, and each setup is approved by itself', async () => {
    await spinney.pickFolder(folder)
    await spinney.button('Add them').click()
    await expect(git()).toBeVisible()
    await spinney.shortcut('KeyN')
    const dialog = spinney.dialog('New worktree')
    await expect(dialog.getByRole('checkbox', { name: 'web' })).toBeChecked()
    await dialog.getByRole('textbox', { name: 'Task' }).fill('Rename the field')
    await audit(page, 'new')
    await spinney.button('Create worktree').click()
    for (const name of ['api', 'web'])
      await spinney.button('Approve', spinney.dialog(`Approve the commands of ${name}`)).click()
    await expect(spinney.card('Agent')).toContainText('Listening')
    await spinney.submitTask('Say good day')
    await expect(spinney.rows).toHaveCount(2)
    await expect(spinney.row('Say good day')).toContainText('api + web')
    await expect(spinney.card('Agent')).toContainText('Listening')
  })
  const [rename, other] = [
    await membersOf(spinney, api, 'Rename the field'),
    await membersOf(spinney, api, 'Say good day'),
  ]

  await test.step('each task’s page answers from its own API', async () => {
    other.api.write({ 'greeting.json': '{"text":"Good day"}\n' })
    rename.api.write({ 'greeting.json': '{"message":"Renamed"}\n' })
    const guests = []
    for (const title of ['Say good day', 'Rename the field']) {
      await spinney.open(title)
      await spinney.shortcut('KeyB')
      const opened = spinney.app.context().waitForEvent('page')
      await spinney.button('Start the apps').click()
      guests.push(await opened)
    }
    await expect(guests[1].locator('h1')).toHaveText('No answer')
    rename.web.write({ 'field.txt': 'message\n' })
    await spinney.button('Reload').click()
    await expect(guests[0].locator('h1')).toHaveText('Good day')
    await expect(guests[1].locator('h1')).toHaveText('Renamed')
    await expect(git()).toContainText('Commits 1 file in api, 1 file in web')
    await audit(page, 'board')
    await spinney.shortcut('KeyB')
    await spinney.command('Close card')
  })

  await test.step('comments on both go as one message', async () => {
    for (const name of ['api', 'web']) {
      await tab(name).click()
      await expect(git().locator('[data-diff][role=group]')).toContainText('message')
      await git().locator('[data-changes]').press('c')
      await page.keyboard.insertText(`Mind the ${name}`)
      await page.keyboard.press('ControlOrMeta+Enter')
    }
    await spinney.button('Send 2 comments').click()
    await expect
      .poll(() => listener.heard(rename.id))
      .toMatch(/api\/greeting.json:1.*Mind the api.*web\/field.txt:1.*Mind the web/)
  })

  await test.step('one side alone is refused', async () => {
    rename.web.git('checkout', 'field.txt')
    await expect(git()).toContainText(/Commits 1 file in api(?!,)/)
    await spinney.button('Commit').click()
    await spinney.button('Land').click()
    await expect(landing()).toContainText('web: The check node contract.js failed')
    await audit(page, 'refused')
    expect(api.read('greeting.json')).toContain('text')
  })

  await test.step('the other project shows the same task, and commits both with one message', async () => {
    await page.getByRole('navigation', { name: 'Projects' }).getByRole('button', { name: /^web/ }).click()
    await spinney.open('Rename the field')
    await expect(spinney.card('Agent')).toContainText('Listening')
    rename.web.write({ 'field.txt': 'message\n' })
    rename.api.write({ 'CHANGES.md': 'The field is now message.\n' })
    await expect(git()).toContainText('Commits 1 file in api, 1 file in web')
    await spinney.command('Run the checks')
    await expect(git().getByRole('region', { name: 'Checks' })).toContainText('Checks passed')
    await spinney.button('Evidence').click()
    await expect(page.getByRole('article').getByRole('button', { name: /^api.*Checks passed/ })).toBeVisible()
    await audit(page, 'review')
    await spinney.button('Close Review').click()
    await git().getByLabel('Commit message').fill('Call it message')
    await spinney.button('Commit').click()
    await expect(spinney.button('Land')).toBeVisible()
    expect([rename.api, rename.web].map((member) => member.git('log', '-1', '--format=%s'))).toEqual([
      'Call it message',
      'Call it message',
    ])
  })

  await test.step('the app is killed between the two bases, and finishes when it is started again', async () => {
    onceMainMoves(api, `kill -9 ${(await spinney.product.call('host.status', {})).pid}`)
    const closed = spinney.app.waitForEvent('close')
    await spinney.button('Land').click()
    await expect.poll(() => api.has('CHANGES.md')).toBe(true)
    await spinney.kill()
    await closed
    expect(web.read('field.txt')).toBe('text\n')
    page = await spinney.launch()
    await expect(landing()).toContainText('Landed api on main, web on main.')
    expect(web.read('field.txt')).toBe('message\n')
    await audit(page, 'landed')
  })

  await test.step('both are deleted and come back together, and a missing one is shown', async () => {
    for (const { id } of await spinney.product.call('agents.list', { worktreeId: rename.id }))
      await spinney.product.call('agents.close', { agentId: id })
    await spinney.button('Delete worktrees').click()
    await expect(spinney.rows).toHaveCount(1)
    await spinney.button('Undo').click()
    await expect(spinney.row('Rename the field')).toContainText('api + web')
    await spinney.cli(api, 'stop', 'say-good-day')
    rmSync(other.api.path, { recursive: true })
    await spinney.open('Say good day')
    await expect(spinney.row('Say good day')).toContainText('Missing')
    await tab('api').click()
    await expect(git()).toContainText('api is missing')
    await audit(page, 'missing')
  })
})

test('a clash with one base offers Update, which opens the conflict in that repository', async ({
  spinney,
}) => {
  const { api, web } = createShop(spinney)
  const page = await spinney.launch(api)
  await spinney.resize(1280, 720)
  await spinney.cli(api, 'new', 'clash', '--agent', 'none', '--with', web.path, '--trust')
  const task = await membersOf(spinney, api, 'clash')
  task.api.commit({ 'CHANGES.md': 'Mine\n' })
  task.web.commit({ 'field.txt': 'mine\n' })
  web.commit({ 'field.txt': 'theirs\n' })
  await spinney.open('clash')
  const git = spinney.card('Git')
  const tab = git.getByRole('group', { name: 'Repositories' }).getByRole('button', { name: 'web' })
  await expect(tab).toHaveAttribute('aria-pressed', 'false')
  await spinney.button('Update from the bases', git).click()
  await expect(tab).toHaveAttribute('aria-pressed', 'true')
  await expect(git.getByRole('button', { name: /Abort/ })).toBeVisible()
  expect(task.web.git('status', '--porcelain')).toBe('UU field.txt')
  await audit(page, 'clash')
})

test('an app that started before a member joined is restarted from its page', async ({ spinney }) => {
  const { api, web } = createShop(spinney)
  const page = await spinney.launch(web)
  await spinney.resize(1280, 720)
  await spinney.cli(web, 'new', 'grown', '--agent', 'none', '--trust')
  const { path } = await spinney.cli(web, 'path', 'grown')
  new Checkout(path).write({ '.env': web.read('.env') })
  await spinney.cli(web, 'run', 'grown')
  await spinney.open('grown')
  await spinney.shortcut('KeyB')
  await spinney.cli(web, 'repos', 'grown', '--add', api.path, '--trust')
  await expect(spinney.row('grown')).toContainText('Restart')
  await audit(page, 'outdated')
  await spinney.button('Restart it').click()
  await expect(spinney.row('grown')).not.toContainText('Restart')
  await expect
    .poll(() => spinney.cli(web, 'run', 'grown', 'site'))
    .toContainEqual(expect.objectContaining({ name: 'site', state: 'listening', trouble: null }))
})

test('pull requests link each other, and merge in order once all are green, on a real Gitea', async ({
  spinney,
}) => {
  const [gitea, keychain] = await Promise.all([startGitea(spinney.env), startKeychain()])
  spinney.afterwards.push(gitea.stop, keychain.stop)
  const { api, web } = createShop(spinney)
  const docs = spinney.repository(undefined, 'docs')
  for (const [name, repository] of Object.entries({ api, web })) {
    await gitea.api('POST', '/user/repos', { name })
    await gitea.api('PATCH', `/repos/owner/${name}`, { has_pull_requests: true })
    repository.git('remote', 'add', 'origin', gitea.remoteOf(name))
    repository.git('push', '-q', 'origin', 'main')
  }
  Object.assign(spinney.env, keychain.env)
  const page = await spinney.launch(api)
  await spinney.resize(1280, 720)
  await spinney.product.call('accounts.add', { url: gitea.url, kind: 'gitea', token: gitea.token })
  await spinney.cli(
    api,
    'new',
    'rename',
    '--agent',
    'none',
    '--with',
    web.path,
    '--with',
    docs.path,
    '--order',
    'web',
    '--trust',
  )
  const task = await membersOf(spinney, api, 'rename')
  const heads = {
    api: task.api.commit({ 'greeting.json': '{"message":"Hello"}' }, 'Rename'),
    web: task.web.commit({ 'field.txt': 'message' }, 'Follow'),
  }
  const setCheck = (name: string, state: string) =>
    gitea.api('POST', `/repos/owner/${name}/statuses/${heads[name]}`, { context: 'tests', state })
  const pullOf = (name: string) => gitea.api('GET', `/repos/owner/${name}/pulls/1`)

  await spinney.open('rename')
  await spinney.button('Open pull requests').click()
  await spinney.button('Open pull requests', spinney.dialog('Open 2 linked pull requests')).click()
  const panels = spinney.card('Git').getByRole('region', { name: 'Pull request' })
  await expect(panels).toHaveText([/^web #1/, /^api #1/])
  await expect(spinney.dialog(/linked/)).toBeHidden()
  await gitea.api('PATCH', '/repos/owner/api/pulls/1', {
    body: `${(await pullOf('api')).body}\n\nMy own words.`,
  })
  expect((await spinney.cli(api, 'pr', 'rename')).members.map(({ name }) => name)).toEqual(['web', 'api'])
  expect((await pullOf('api')).body).toMatch(
    /^[^]*1\. web: http\S+\/owner\/web\/pulls\/1\n2\. api: this one\n[^\n]*\n\nMy own words\.$/,
  )
  expect((await pullOf('web')).body).toContain('/owner/api/pulls/1')

  await Promise.all([setCheck('web', 'success'), setCheck('api', 'pending')])
  await spinney.button('Land').click()
  const landing = spinney.card('Git').getByRole('region', { name: 'Landing' })
  await expect(landing).toContainText('api: #1: 1 check running')
  await audit(page, 'pull-requests')
  expect((await pullOf('web')).merged).toBe(false)
  await setCheck('api', 'success')
  await expect(landing).toContainText('Landed web on main, api on main. docs has no changes.', {
    timeout: 60_000,
  })
  const [first, second] = [await pullOf('web'), await pullOf('api')]
  expect([first.merged, second.merged, first.merged_at <= second.merged_at]).toEqual([true, true, true])
})
