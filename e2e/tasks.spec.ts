import { expect } from '@playwright/test'
import { audit } from './support/audit.ts'
import { test } from './support/spinney.ts'

test('the task field completes files and prompts, recalls tasks, and writes to several agents', async ({
  spinney,
}) => {
  const repo = spinney.repository({
    'src/orders.ts': '',
    'docs/order notes.md': '',
    '.spinney/prompts/review.md': '\ufeffReview it.\r\nBe strict.\r\n',
  })
  await spinney.registerAgent()
  const page = await spinney.launch(repo)
  await spinney.resize(1280, 720)
  const dialog = spinney.dialog('New worktree')
  const field = dialog.getByRole('textbox', { name: 'Task' })
  const options = page.getByRole('listbox', { name: 'Completions' }).getByRole('option')

  await spinney.shortcut('KeyN')
  await field.pressSequentially('/rev')
  await expect(options).toContainText(['review'])
  await field.press('Enter')
  await field.pressSequentially('@order')
  await expect(options).toHaveCount(2)
  await audit(page, 'completions')
  await field.press('Escape')
  await expect(options).toHaveCount(0)
  await field.pressSequentially('n')
  await expect(options).toContainText(['order notes'])
  await field.press('Tab')
  const first = 'Review it.\nBe strict. @"docs/order notes.md"'
  await expect(field).toHaveValue(`${first} `)
  await field.press('Enter')
  await expect(spinney.row('Review it')).toBeVisible()

  // A loose match does not take the Enter.
  await spinney.shortcut('KeyN')
  await field.pressSequentially('Ask @sots')
  await expect(options).toContainText(['orders.ts'])
  await field.press('Enter')
  await expect(spinney.row('Ask @sots')).toBeVisible()

  await spinney.shortcut('KeyN')
  await field.fill('Half a thought')
  await field.press('Home')
  for (const [key, text] of [
    ['ArrowUp', 'Ask @sots'],
    ['ArrowUp', first],
    ['ArrowDown', 'Ask @sots'],
    ['ArrowDown', 'Half a thought'],
  ]) {
    await field.press(key)
    await expect(field).toHaveValue(text)
  }
  await spinney.choose(spinney.button('Saved prompts', dialog), 'Save this text')
  await spinney.type('Thought')
  await expect(spinney.dialog('Save as a prompt')).toBeHidden()
  await field.fill('')
  await spinney.choose(spinney.button('Saved prompts', dialog), /^Thought/)
  await expect(field).toHaveValue('Half a thought ')
  await spinney.button('Cancel').click()

  const { call } = spinney.product
  const [{ id: projectId }] = await call('projects.list', {})
  for (const name of ['ends', 'gone']) {
    await call('agents.register', { name, command: ['true'] })
    const { id: worktreeId } = await call('creation.create', { projectId, agent: name, task: `It ${name}` })
    await call('agents.wait', { worktreeId })
  }
  await call('agents.unregister', { name: 'gone' })
  await spinney.button('Message several agents').click()
  const message = page.getByRole('textbox', { name: 'Message' })
  await message.fill('Run the tests')
  await page.getByRole('checkbox', { name: 'All agents' }).click()
  await page.getByRole('checkbox', { name: /Ask @sots/ }).click()
  await message.press('Enter')
  await expect(page.getByRole('list', { name: 'Agents' }).getByRole('listitem')).toContainText([
    'Press Enter in its card',
    /scripted(Working|Done)$/,
    'Delivered',
    'Not delivered',
  ])
  await expect(spinney.button('Send to 1 agent')).toBeEnabled()
  await expect(message).toHaveValue('Run the tests')
  await audit(page, 'several')
})
