import { appendFileSync, lstatSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, type Locator } from '@playwright/test'
import { Checkout } from '../test/support/repository.ts'
import { audit } from './support/audit.ts'
import { PIXEL, setupFile, test, type Desktop } from './support/spinney.ts'

async function openByName(spinney: Desktop, name: string) {
  await spinney.shortcut('KeyP')
  await spinney.page.getByRole('combobox', { name: 'Open a file by name' }).fill(name)
  await spinney.page.getByRole('option', { name }).click()
}

function editorOf(spinney: Desktop, path: string) {
  return spinney.card('Files').getByRole('textbox', { name: `Contents of ${path}`, exact: true })
}

async function mainCheckoutId({ product }: Desktop) {
  const [{ id: projectId }] = await product.call('projects.list', {})
  return (await product.call('worktrees.list', { projectId }))[0].id
}

/** Holds the checkout's gate with a commit whose hook waits. */
async function whileSavesWait(spinney: Desktop, repository: Checkout, work: () => Promise<void>) {
  const hook = '#!/bin/sh\ntouch .git/held; while [ -e .git/held ]; do sleep 0.05; done\n'
  repository.write({ '.git/hooks/pre-commit': hook }, 0o755)
  const worktreeId = await mainCheckoutId(spinney)
  const commit = spinney.product.call('review.commit', { worktreeId, message: 'Hold the gate' })
  await expect.poll(() => repository.has('.git/held')).toBe(true)
  await work().finally(() => rmSync(join(repository.path, '.git/held')))
  await commit
}

function expectLines(editor: Locator, lines: string[]) {
  return expect(editor.locator('.cm-line')).toHaveText(lines)
}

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
    await spinney.button('logo.png', files).click()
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

  await test.step('undo takes back only my own edit', async () => {
    await append('\n// saved')
    await editor.press('ControlOrMeta+s')
    const saved = 'const one = 1\r\n// mine\r\n// saved'
    await expect.poll(() => repository.read('src/orders/list.ts')).toBe(saved)
    // Written anew, it would be empty for a moment, in which the card may read it after its save.
    appendFileSync(join(repository.path, 'src/orders/list.ts'), '\r\nfunction theirs() {}\r\n')
    await expect(editor).toContainText('theirs')
    await editor.press('ControlOrMeta+z')
    await editor.press('ControlOrMeta+s')
    await expect
      .poll(() => repository.read('src/orders/list.ts'))
      .toBe('const one = 1\r\n// mine\r\nfunction theirs() {}\r\n')
  })
})

test('edits merge with an agent’s, and overlapping ones go side by side', async ({ spinney }) => {
  const repository = spinney.repository({ 'a.ts': '\uFEFFone\ntwo\nthree\n', 'old.txt': 'new on disk\n' })
  const page = await spinney.launch(repository)
  await spinney.resize(1280, 720)
  const files = spinney.card('Files')
  const editor = editorOf(spinney, 'a.ts')
  const onDisk = files.getByRole('textbox', { name: 'On disk' })
  const mine = files.getByRole('textbox', { name: 'Yours' })
  await openByName(spinney, 'a.ts')
  await expect(editor).toBeFocused()
  await page.keyboard.insertText('my ')

  await test.step('a draft still merges after a reload', async () => {
    await page.getByRole('tab', { name: 'Git' }).click()
    await page.reload()
    repository.write({ 'a.ts': '\uFEFFone\ntheir two\nthree\n' })
    await page.getByRole('tab', { name: 'Files' }).click()
    await expectLines(editor, ['my one', 'their two', 'three', ''])
    await editor.press('ControlOrMeta+s')
    await expect.poll(() => repository.read('a.ts')).toBe('\uFEFFmy one\ntheir two\nthree\n')
  })

  await test.step('what is typed during a save stays', async () => {
    await whileSavesWait(spinney, repository, async () => {
      await editor.press('ControlOrMeta+Home')
      await page.keyboard.insertText('A')
      await editor.press('ControlOrMeta+s')
      await page.keyboard.insertText('B')
    })
    await expect.poll(() => repository.read('a.ts')).toBe('\uFEFFAmy one\ntheir two\nthree\n')
    await expect(spinney.button('Save')).toBeEnabled()
    await expectLines(editor, ['ABmy one', 'their two', 'three', ''])
  })

  await test.step('a save that meets a newer file replaces nothing', async () => {
    await whileSavesWait(spinney, repository, async () => {
      await editor.press('ControlOrMeta+s')
      repository.write({ 'a.ts': '\uFEFFAmy one\ntheir two\ntheir three\n' })
    })
    await expect(files.getByRole('alert')).toContainText('changed on disk')
    await expectLines(editor, ['ABmy one', 'their two', 'their three', ''])
    expect(repository.read('a.ts')).toBe('\uFEFFAmy one\ntheir two\ntheir three\n')
  })

  await test.step('an overlap is not saved until it is settled', async () => {
    await editor.press('ControlOrMeta+End')
    await page.keyboard.insertText('my end')
    repository.write({ 'a.ts': '\uFEFFtheir one\ntheir two\ntheir three\n' })
    await expectLines(onDisk, ['their one', 'their two', 'their three', ''])
    await expect(mine).toBeFocused()
    await page.keyboard.insertText('.')
    await page.keyboard.press('ControlOrMeta+s')
    await page.reload()
    await expectLines(mine, ['ABmy one', 'their two', 'their three', 'my end.'])
    await expect(spinney.button('Save')).toBeHidden()
    expect(repository.read('a.ts')).toBe('\uFEFFtheir one\ntheir two\ntheir three\n')
    await audit(page, 'overlap')
    await spinney.button('Add these lines above yours').first().click()
    await expectLines(mine, ['their one', 'ABmy one', 'their two', 'their three', 'my end.'])
    await page.keyboard.press('ControlOrMeta+z')
    await expect(mine).not.toContainText('their one')
    await spinney.button('Take these lines in place of yours').first().press('Enter')
    await spinney.button('Continue with yours').click()
    await expect(editor).toBeFocused()
    await page.keyboard.press('ControlOrMeta+s')
    await expect.poll(() => repository.read('a.ts')).toBe('\uFEFFtheir one\ntheir two\ntheir three\nmy end.')
  })

  await test.step('a draft outlives its file', async () => {
    await editor.press('ControlOrMeta+End')
    await page.keyboard.insertText('!')
    rmSync(join(repository.path, 'a.ts'))
    await expect(files.getByRole('status')).toContainText('deleted')
    await spinney.button('Save').click()
    await expect(files.getByRole('status')).toBeHidden()
    expect(repository.read('a.ts')).toBe('\uFEFFtheir one\ntheir two\ntheir three\nmy end.!')
  })

  await test.step('a draft that was stored without its base opens side by side', async () => {
    const key = `board:${await mainCheckoutId(spinney)}:draft:old.txt`
    await spinney.product.call('views.save', { key, value: 'earlier\nmy draft\n' })
    await page.reload()
    await files.getByRole('group', { name: 'Not saved' }).getByRole('button').click()
    await expectLines(mine, ['my draft', ''])
    await spinney.button('Drop my edits').click()
    await expectLines(editorOf(spinney, 'old.txt'), ['new on disk', ''])
    await spinney.button('Undo').click()
    await expectLines(mine, ['my draft', ''])
  })

  await test.step('a draft that is not open follows its file', async () => {
    await spinney.button('Close file').click()
    renameSync(join(repository.path, 'old.txt'), join(repository.path, 'older.txt'))
    await expect(files.getByRole('group', { name: 'Not saved' }).getByRole('button')).toHaveText('older.txt')
  })
})

test('a file keeps its place and its draft through changes and renames', async ({ spinney }) => {
  const long = Array.from({ length: 300 }, (_, index) => `const line${index + 1} = true\n`).join('')
  const repository = spinney.repository({ 'src/long.ts': long, 'notes.md': 'Notes\n' })
  const page = await spinney.launch(repository)
  await spinney.resize(1280, 720)
  const files = spinney.card('Files')
  const tree = files.getByRole('list', { name: 'Files' })
  const activeLine = files.locator('.cm-activeLine')
  const heightOfActiveLine = async () => Math.round((await activeLine.boundingBox())!.y)

  await spinney.command('Search in files')
  await page.getByRole('combobox', { name: 'Search in files' }).fill('line20')
  await expect(page.getByRole('option')).toHaveCount(11)
  await page.getByRole('option', { name: 'long.ts:200' }).click()
  await expect(activeLine).toHaveText('const line200 = true')
  await expect(activeLine).toBeInViewport()
  await page.keyboard.press('End')
  await page.keyboard.insertText(' // mine')
  const height = await heightOfActiveLine()

  await test.step('an agent adds lines above, and renames the file', async () => {
    repository.write({ 'src/long.ts': `// a\n// b\n${long}// c\n` })
    await expect(files.locator('.cm-lineNumbers .cm-activeLineGutter')).toHaveText('202')
    await expect.poll(heightOfActiveLine).toBe(height)
    repository.git('mv', 'src/long.ts', 'src/moved.ts')
    await expect(editorOf(spinney, 'src/moved.ts')).toBeFocused()
    await expect.poll(heightOfActiveLine).toBe(height)
  })

  await test.step('its folder is renamed while the card is out of sight', async () => {
    await page.getByRole('tab', { name: 'Git' }).click()
    renameSync(join(repository.path, 'src'), join(repository.path, 'lib'))
    await page.getByRole('tab', { name: 'Files' }).click()
    await expect(editorOf(spinney, 'lib/moved.ts')).toContainText('line200 = true // mine')
    await expect.poll(heightOfActiveLine).toBe(height)
  })

  await test.step('it is renamed in the card, but not over another file', async () => {
    await tree.getByRole('button', { name: /^moved.ts/ }).press('F2')
    const path = page.getByRole('textbox', { name: 'Path' })
    await path.fill('notes.md')
    await path.press('Enter')
    await expect(spinney.dialog('Rename moved.ts').getByRole('alert')).toContainText(
      'notes.md already exists',
    )
    await path.fill('lib/Moved.ts')
    await path.press('Enter')
    await expect(tree.getByRole('button', { name: /^Moved.ts/ })).toBeFocused()
    await editorOf(spinney, 'lib/Moved.ts').press('ControlOrMeta+s')
    await expect.poll(() => repository.read('lib/Moved.ts')).toContain('line200 = true // mine')
  })

  await test.step('what is made and deleted comes back', async () => {
    await tree.getByRole('button', { name: /^lib/ }).click({ button: 'right' })
    await audit(page, 'menu')
    await page.getByRole('menuitem', { name: 'New file' }).click()
    await expect(page.getByRole('textbox', { name: 'Path' })).toBeFocused()
    await spinney.type('new.ts')
    await expect(editorOf(spinney, 'lib/new.ts')).toBeFocused()

    await tree.getByRole('button', { name: /^lib/ }).press('Delete')
    await expect(tree.getByRole('button', { name: /^lib/ })).toBeHidden()
    await expect(spinney.button('notes.md', tree)).toBeFocused()
    await spinney.button('Undo').click()
    await expect.poll(() => repository.has('lib/new.ts')).toBe(true)

    await spinney.button('notes.md', tree).press('Delete')
    await expect(spinney.button('notes.md', tree)).toBeHidden()
    repository.write({ 'notes.md': 'Other notes\n' })
    await spinney.choose(spinney.button('File actions'), 'Restore a deleted file')
    await expect(page.getByRole('option')).toHaveCount(1)
    await page.keyboard.press('Enter')
    await page.getByRole('textbox', { name: 'Path' }).fill('first-notes.md')
    await page.keyboard.press('Enter')
    await expect(tree.getByRole('button', { name: /^first-notes.md/ })).toBeVisible()
    expect([repository.read('notes.md'), repository.read('first-notes.md')]).toEqual([
      'Other notes\n',
      'Notes\n',
    ])
  })
})

test('ignored files refresh, and a linked .env is the main checkout’s', async ({ spinney }) => {
  const repository = spinney.repository({
    '.gitignore': '.env\nnode_modules\n',
    ...setupFile({ include: [{ path: '.env', link: true }] }),
  })
  repository.write({ '.env': 'A=1\n' })
  const page = await spinney.launch(repository)
  await spinney.resize(1280, 720)
  const { path } = await spinney.cli(repository, 'new', 'topic', '--agent', 'none')
  const topic = new Checkout(path).write({ 'node_modules/left/index.js': 'first' })
  await spinney.open('topic')
  await page.getByRole('tab', { name: 'Files' }).click()
  const files = spinney.card('Files')

  for (const name of ['node_modules', 'left', 'index.js']) await spinney.button(name, files).click()
  await expect(editorOf(spinney, 'node_modules/left/index.js')).toHaveText('first')
  topic.write({ 'node_modules/left/index.js': 'second', 'node_modules/right.js': '' })
  await expect(editorOf(spinney, 'node_modules/left/index.js')).toHaveText('second')
  await spinney.button('Close file').click()
  await expect(spinney.button('right.js', files)).toBeVisible()

  await spinney.button('.env', files).click()
  const editor = editorOf(spinney, '.env')
  await expect(files.getByRole('status')).toContainText('the main checkout’s file')
  repository.write({ '.env': 'A=2\n' })
  await expect(editor).toHaveText('A=2')
  await editor.press('ControlOrMeta+End')
  await page.keyboard.insertText('B=3')
  await audit(page, 'linked')
  await editor.press('ControlOrMeta+s')
  await expect.poll(() => repository.read('.env')).toBe('A=2\nB=3')
  expect(lstatSync(join(path, '.env')).isSymbolicLink()).toBe(true)
})
