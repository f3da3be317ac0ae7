import { expect } from '@playwright/test'
import { PIXEL, test } from './support/spinney.ts'

test('the Files card edits without losing anyone’s work', async ({ spinney }) => {
  const repository = spinney.repository({
    'src/orders/list.ts': 'const one = 1\r\n',
    'logo.png': Buffer.from(PIXEL, 'base64'),
  })
  const page = await spinney.launch(repository)
  const files = spinney.card('Files')
  const editor = files.getByRole('textbox', { name: 'Contents of src/orders/list.ts' })
  async function append(text: string) {
    await editor.press('ControlOrMeta+End')
    await page.keyboard.insertText(text)
  }

  await spinney.shortcut('KeyP')
  await page.keyboard.type('ordlist')
  await page.getByRole('option', { name: 'list.ts' }).click()
  await expect(editor.getByText('const', { exact: true })).toHaveCSS('color', 'rgb(185, 160, 255)')
  await append('// mine')

  await test.step('a draft survives another file, a closed card and a reload', async () => {
    await files.getByRole('button', { name: 'logo.png' }).click()
    await expect(files.getByRole('img', { name: 'logo.png' })).toHaveJSProperty('naturalWidth', 1)
    await files.getByRole('group', { name: 'Not saved' }).getByRole('button').click()
    await spinney.button('Close Files card').click()
    await page.reload()
    await spinney.choose(spinney.button('Add card'), 'Files card')
    await expect(editor).toContainText('// mine')
  })

  await editor.press('ControlOrMeta+s')
  await expect.poll(() => repository.read('src/orders/list.ts')).toBe('const one = 1\r\n// mine')
  await expect(files.getByRole('button', { name: 'list.ts modified' })).toBeVisible()

  repository.write({ 'src/orders/list.ts': 'const two = 2\n' })
  await expect(editor).toHaveText('const two = 2')

  await test.step('saving over a change made meanwhile asks first', async () => {
    await append('// mine again')
    repository.write({ 'src/orders/list.ts': 'const theirs = 3\n' })
    await spinney.button('Save').click()
    await spinney.button('Keep theirs').click()
    await expect(editor).toHaveText('const theirs = 3')
    await spinney.button('Undo').click()
    await spinney.button('Save').click()
    await expect(spinney.dialog(/changed on disk/)).toBeVisible()
    expect(repository.read('src/orders/list.ts')).toBe('const theirs = 3\n')
    await spinney.button('Overwrite').click()
    await expect.poll(() => repository.read('src/orders/list.ts')).toBe('const two = 2\n// mine again')
  })
})
