import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { Checkout } from '../test/support/repository.ts'
import { audit } from './support/audit.ts'
import { setupFile, test } from './support/spinney.ts'

test('from a task to a merged branch', async ({ spinney }) => {
  const gate = join(spinney.root, 'gate')
  const command = `until [ -e '${gate}' ]; do sleep 0.1; done; echo built > built.log`
  const repository = spinney
    .repository(
      {
        '.gitignore': 'node_modules\n*.log\n',
        ...setupFile({ include: ['node_modules'], setup: ['echo Building', command] }),
      },
      `sh "op' é`,
    )
    .write({ 'node_modules/left-pad/index.js': '' })
  const page = await spinney.launch()
  await spinney.registerAgent()
  const agent = spinney.card('Agent')
  const git = spinney.card('Git')
  const task = `Export "orders" as CSV; it's $(naïve) 日本`

  await test.step('a folder that is no repository is refused', async () => {
    await spinney.pickFolder(spinney.env.HOME)
    await expect(page.getByRole('alert')).toContainText(/Git repository/)
    await spinney.pickFolder(repository.path)
    await expect(git).toBeVisible()
    await expect(page.getByRole('complementary')).toBeHidden()
  })

  await test.step('commands are approved, and the agent starts only after them', async () => {
    await spinney.button('New worktree').click()
    await spinney.dialog('New worktree').getByRole('textbox', { name: 'Task' }).fill(task)
    await expect(page.getByLabel('Branch name')).toHaveAttribute('placeholder', /^export-orders-csv/)
    await page.keyboard.press('Enter')
    await expect(spinney.dialog(/Approve/)).toContainText(command)
    await spinney.button('Cancel', spinney.dialog(/Approve/)).click()
    expect(repository.git('branch', '--format=%(refname:short)')).toBe('main')
    await spinney.button('Create worktree').click()
    await spinney.button('Approve').click()

    await expect(agent.locator('.xterm')).toContainText('Building')
    await expect(agent.getByRole('listitem').filter({ hasText: 'Smart Copy' })).toContainText(/file/)
    expect((await spinney.cli(repository, 'list')).flatMap(({ agents }) => agents)).toEqual([])
    writeFileSync(gate, '')
    await expect(page.getByText('scripted is starting')).toBeVisible()
    await expect(agent).toContainText(`Task: ${task}`)
    await expect(agent).toContainText('Prepared: true')
  })

  await test.step('a second worktree has its own board', async () => {
    await spinney.submitTask('Search the orders')
    await expect(agent).toContainText('Task: Search the orders')
    await spinney.button('Close worktree').click()
    await expect(agent).toContainText('Start an agent here')
    await spinney.shortcut('Digit1')
    await expect(agent).toContainText(`Task: ${task}`)
  })

  const first = (await spinney.cli(repository, 'list')).find(({ branch }) => branch.startsWith('export'))

  await test.step('read the diff, stage and commit', async () => {
    await expect(
      git.getByRole('group', { name: 'Changes in feature.ts' }).getByText('export', { exact: true }),
    ).toBeVisible()
    new Checkout(first.path).write({ 'notes.md': 'Later\n' })
    await expect(git.getByRole('listitem')).toHaveCount(2)
    await expect(spinney.row('Export')).toContainText('+2')
    await git.getByRole('checkbox', { name: 'Stage feature.ts' }).click()
    await expect(git).toContainText('Commits 1 of 2 files')
    await git.getByLabel('Commit message').fill('Add the export')
    await spinney.button('Commit').click()
    await expect(git).toContainText('Commits 1 file')
    expect(repository.git('show', '--format=%s', '--name-only', first.branch)).toBe(
      'Add the export\n\nfeature.ts',
    )
  })

  await test.step('unsaved work blocks the deletion', async () => {
    await expect(spinney.row('Export')).toContainText('Done')
    await spinney.command('Delete worktree')
    await expect(spinney.dialog(/was not deleted/)).toContainText('notes.md')
    await spinney.button('Show the changes').click()
  })

  await test.step('merge and delete', async () => {
    await spinney.button('Commit').click()
    await spinney.button('Merge').click()
    await expect(spinney.row('Export')).toContainText('Merged into main')
    expect(repository.read('feature.ts')).toContain('naïve')
    await spinney.button('Delete worktree', git).click()
    await expect(spinney.rows).toHaveCount(1)
    await expect(agent).toContainText('Start an agent here')
    expect(existsSync(first.path)).toBe(false)
  })

  await test.step('a conflict changes nothing; without it, a squash lands one commit', async () => {
    const before = repository.git('rev-parse', 'main')
    await spinney.open('Search the orders')
    await spinney.button('Commit').click()
    await expect(git).toContainText('Will conflict with main')
    await expect(spinney.button('Update from main').first()).toBeVisible()
    await spinney.choose(spinney.button('Other ways to finish'), /^Merge/)
    await expect(git.getByRole('alert')).toContainText('feature.ts')
    await audit(page, 'refused')
    expect(repository.git('rev-parse', 'main')).toBe(before)

    const second = (await spinney.cli(repository, 'list')).find(({ branch }) => branch.startsWith('search'))
    const checkout = new Checkout(second.path, spinney.env)
    checkout.git('reset', '--soft', 'HEAD~')
    checkout.git('mv', 'feature.ts', 'search.ts')
    await expect(spinney.button('Commit')).toBeVisible()
    await spinney.choose(spinney.button('Other ways to finish'), 'Commit and squash')
    await expect(spinney.button('Delete worktree', git)).toBeVisible()
    expect(repository.git('log', '--format=%s', `${before}..main`)).toBe('Search the orders')
    expect(repository.has('search.ts')).toBe(true)
  })
})

test('bad input, and a failed setup with Retry and Start anyway', async ({ spinney }) => {
  const fixed = join(spinney.root, 'fixed')
  const repository = spinney.repository(
    setupFile({ setup: [`test -e '${fixed}' || { echo No database; exit 3; }`] }),
  )
  const page = await spinney.launch(repository)
  await spinney.registerAgent()

  const agent = spinney.card('Agent')

  await spinney.shortcut('KeyN')
  await spinney.dialog('New worktree').getByLabel('Task').fill('First try')
  await page.getByLabel('Branch name').fill('two..dots')
  await page.keyboard.press('Enter')
  await spinney.button('Approve').click()
  await expect(spinney.dialog('New worktree').getByRole('alert')).toContainText('not a valid branch name')
  await audit(page, 'bad-name')
  await page.keyboard.press('Escape')
  await spinney.shortcut('KeyN')
  await expect(spinney.dialog('New worktree').getByLabel('Task')).toHaveValue('First try')
  await spinney.button('Create worktree').click()

  await expect(spinney.row('First try')).toContainText('Setup failed')
  await expect(agent.locator('.xterm')).toContainText('No database')
  await audit(page, 'setup-failed')
  await spinney.button('Start anyway').click()
  await expect(agent).toContainText('Task: First try')

  repository.git('branch', 'earlier')
  await spinney.shortcut('KeyN')
  await spinney.dialog('New worktree').getByLabel('Task').fill('Second try')
  await page.getByRole('combobox', { name: 'Kind of branch' }).click()
  await page.getByRole('option', { name: 'Existing branch' }).click()
  await spinney.button('Choose a branch').click()
  await page.getByRole('option', { name: 'earlier' }).click()
  await spinney.button('Create worktree').click()
  await expect(spinney.row('earlier')).toContainText('Setup failed')
  writeFileSync(fixed, '')
  await spinney.button('Retry').click()
  await expect(agent).toContainText('Task: Second try')

  await test.step('an exited agent resumes, and a working one is not closed unasked', async () => {
    await agent.click()
    await page.keyboard.press('q')
    await spinney.button('Resume').click()
    await expect(agent).not.toContainText('Second try')
    await expect(agent).toContainText('is ready')
    await agent.click()
    await page.keyboard.press('w')
    await expect(agent).toContainText('.....')
    await expect(page.getByRole('tab').filter({ hasText: 'scripted' })).toContainText('Working')
    await spinney.shortcut('KeyW')
    await spinney.button('Stop and close').click()
    await expect(spinney.row('earlier')).toContainText('No agent')
  })
})
