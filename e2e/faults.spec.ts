import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { audit } from './support/audit.ts'
import { APP_COMMAND, test } from './support/spinney.ts'

test('the window gets over a second app, a moved repository, a damaged database and crashes', async ({
  spinney,
}) => {
  const repository = spinney.repository()
  await spinney.cli(repository, 'new', 'topic', '--agent', 'none')
  await spinney.cli(null, 'host', 'stop')
  writeFileSync(join(spinney.product.home, 'spinney.db'), 'x'.repeat(5000))
  const page = await spinney.launch()
  await expect(page.getByRole('dialog')).toContainText(/database was damaged.*was restored/)
  await audit(page, 'news')
  await spinney.button('Continue').click()
  await spinney.open('topic')
  await spinney.openTerminal()
  await spinney.type('echo still-$((6*7))')

  await test.step('a second app hands over to the first', async () => {
    const [program, ...args] = APP_COMMAND
    const other = spinney.repository(undefined, 'blog')
    expect(
      await once(
        spawn(program, [...args, `--open=${other.path}`], { env: spinney.env, stdio: 'ignore' }),
        'exit',
      ),
    ).toEqual([0, null])
    await expect(page.getByRole('banner')).toContainText('blog')
    expect((await spinney.cli(null, 'host', 'status')).windows).toBe(1)

    renameSync(other.path, `${other.path}-moved`)
    await expect(page.getByRole('main')).toContainText(other.path)
    await spinney.command('shop')
  })

  await test.step('a card that crashes leaves the others working', async () => {
    await page.evaluate(() => {
      const { createElement } = document
      document.createElement = (tag: string) => {
        if (tag === 'input') throw new Error('A planted fault')
        return createElement.call(document, tag)
      }
    })
    await spinney.shortcut('KeyB')
    await expect(spinney.card('Browser').getByRole('alert')).toContainText('A planted fault')
    await expect(spinney.card('Terminal')).toContainText('still-42')
    await page.evaluate(() => Reflect.deleteProperty(document, 'createElement'))
    await spinney.card('Browser').getByRole('alert').getByRole('button').click()
    await expect(spinney.card('Browser').getByRole('textbox')).toBeVisible()
  })

  await test.step('a renderer that crashes comes back, with its terminal', async () => {
    await spinney.app.evaluate(({ BrowserWindow }) => {
      const { webContents } = BrowserWindow.getAllWindows()[0]
      process.kill(webContents.getOSProcessId(), 'SIGKILL')
      return new Promise((resolve) => webContents.once('did-finish-load', () => resolve(null)))
    })
    const text = () =>
      spinney.app.evaluate(({ BrowserWindow }) =>
        BrowserWindow.getAllWindows()[0].webContents.executeJavaScript('document.body.innerText'),
      )
    await expect.poll(text).toContain('still-42')
  })
})

test('the main job by keyboard alone, with what it costs on the Activity page', async ({ spinney }) => {
  const repository = spinney.repository({
    '.gitignore': 'node_modules\n',
    '.worktreeinclude': 'node_modules\n',
  })
  // Electron would take this file for a folder.
  const archive = readFileSync(
    join(
      process.env.ELECTRON_OVERRIDE_DIST_PATH!,
      process.platform === 'darwin' ? 'Electron.app/Contents/Resources' : 'resources',
      'default_app.asar',
    ),
  )
  repository.write({ 'node_modules/electron/app.asar': archive })
  await spinney.cli(repository, 'list')
  await spinney.registerAgent()
  await spinney.cli(null, 'host', 'stop')
  const page = await spinney.launch()
  await expect(spinney.card('Git')).toBeVisible()

  await spinney.shortcut('KeyN')
  await expect(page.getByRole('textbox', { name: 'Task' })).toBeFocused()
  await spinney.type('Type it all')
  await expect(spinney.card('Agent')).toContainText('Task: Type it all')
  const [{ path }] = await spinney.cli(repository, 'list')
  expect(readFileSync(join(path, 'node_modules/electron/app.asar')).equals(archive)).toBe(true)

  await spinney.command('Settings: Activity')
  await expect(page.getByRole('row', { name: /Type it all/ })).toContainText(/\d%.*\d MB/)
  await expect(page.getByRole('row', { name: /Spinney itself/ })).toContainText(/\d MB/)
  await audit(page, 'activity')
  await spinney.shortcut('KeyW')

  await expect(spinney.row('Type it all')).toContainText('Done')
  await expect(spinney.button('Commit')).toBeEnabled()
  await spinney.command('Commit')
  await expect(spinney.button('Merge')).toBeEnabled()
  await spinney.command('Merge')
  await expect(spinney.row('Type it all')).toContainText('Merged into main')
  await expect(spinney.button('Delete worktree')).toBeEnabled()
  await spinney.command('Delete worktree')
  await expect(spinney.rows).toHaveCount(0)
  expect(repository.read('feature.ts')).toContain('Type it all')
})
