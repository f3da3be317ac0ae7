import { expect } from '@playwright/test'
import { test } from './support/spinney.ts'

const SOURCE = Array.from({ length: 300 }, (_, index) => `export const price${index + 1} = 1\n`).join('')

test('what is typed after opening a comment or a file goes into it', async ({ spinney }) => {
  const repository = spinney.repository({ 'prices.ts': SOURCE, 'yarn.lock': 'v1\n' })
  const changed = SOURCE.replace('price3 = 1', 'price3 = 2') + SOURCE.replaceAll('price', 'tax')
  repository.write({ 'prices.ts': changed, 'yarn.lock': 'v2\n' })
  const { keyboard, mouse } = await spinney.launch(repository)
  const git = spinney.card('Git')
  const row = git.getByRole('button', { name: /^modified prices.ts/ })
  const number = git.locator('[data-column-number="5"]').last()
  const comment = git.getByRole('textbox', { name: /^Comment on line/ })

  await test.step('a comment, from a line number', async () => {
    await number.click()
    await keyboard.type('fix')
    await expect(comment).toHaveValue('fix')
    repository.write({ 'prices.ts': changed.replace('price100 = 1', 'price100 = 2') })
    await expect(git.getByText('price100')).toHaveCount(2)
    await keyboard.type(' this')
    await expect(comment).toHaveValue('fix this')
    await keyboard.press('Escape')
  })

  await test.step('a comment, from C, even on a line that is scrolled away', async () => {
    await row.click()
    await keyboard.type('cfix')
    await expect(comment).toHaveValue('fix')
    await keyboard.press('Escape')
    await number.hover()
    await mouse.wheel(0, 20_000)
    await expect(number).toBeHidden()
    await keyboard.type('cx')
    await expect(comment).toBeFocused()
    await expect(comment).toBeInViewport()
    await keyboard.press('Escape')
  })

  await test.step('no shortcut follows a C that finds no line', async () => {
    await keyboard.type('jcfix')
    await expect(spinney.page.getByText('No line to comment on')).toBeVisible()
  })

  await test.step('a file, from E, from its button and by name', async () => {
    const editor = spinney.card('Files').getByRole('textbox')
    await row.click()
    await keyboard.press('e')
    await expect(editor).toBeFocused()
    await spinney.shortcut('KeyG')
    await spinney.button('Edit prices.ts').click()
    await expect(editor).toBeFocused()
    for (const name of ['prices.ts', 'yarn.lock']) {
      await spinney.shortcut('KeyP')
      await keyboard.type(name)
      await expect(spinney.page.getByRole('option', { selected: true })).toContainText(name)
      await keyboard.press('Enter')
      await expect(spinney.page.getByLabel(`Contents of ${name}`)).toBeFocused()
    }
    await keyboard.type('new ')
    await expect(editor).toHaveText('new v2')
  })

  expect(repository.read('prices.ts')).toContain('price3 = 2')
  expect(repository.read('yarn.lock')).toBe('v2\n')
})

test('menus and dialogs take the focus and give it back', async ({ spinney }) => {
  const repository = spinney.repository()
  const page = await spinney.launch(repository)
  const { keyboard, mouse } = page
  await spinney.cli(repository, 'new', 'tax', '--agent', 'none')
  const trigger = spinney.button('Worktree actions')
  const menu = page.getByRole('menu')

  await test.step('a dialog opened from a menu', async () => {
    await spinney.choose(trigger, 'Rename worktree')
    await keyboard.type('Add tax')
    await keyboard.press('Enter')
    await expect(spinney.row('Add tax')).toBeVisible()
    await expect(trigger).toBeFocused()
  })

  await test.step('a menu that is left', async () => {
    const box = (await trigger.boundingBox())!
    const ways = [
      ...['Tab', 'Shift+Tab', 'Escape'].map((key) => () => keyboard.press(key)),
      () => mouse.click(box.x + 5, box.y + 5, { delay: 50 }),
    ]
    for (const leave of ways) {
      await trigger.click()
      await expect(menu).toBeFocused()
      await leave()
      await expect(menu).toBeHidden()
      await expect(trigger).toBeFocused()
    }
  })

  await test.step('a dialog over a terminal', async () => {
    const terminal = (await spinney.openTerminal()).getByRole('textbox')
    const ways = [
      () => spinney.shortcut('KeyK'),
      () => spinney.shortcut('KeyN'),
      () => page.getByRole('button', { name: 'Search or run a command' }).click(),
      () => spinney.button('New worktree').click(),
      async () => {
        await spinney.shortcut('KeyK')
        await keyboard.type('New worktree\n')
        await expect(page.getByRole('textbox', { name: 'Task' })).toBeFocused()
      },
    ]
    for (const open of ways) {
      await open()
      await expect(page.locator('[role=dialog] :focus')).toBeVisible()
      await keyboard.press('Escape')
      await expect(terminal).toBeFocused()
    }
    await spinney.shortcut('KeyN')
    await spinney.button('Cancel').click()
    await expect(terminal).toBeFocused()
  })
})
