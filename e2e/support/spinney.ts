import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import {
  _electron,
  test as base,
  expect,
  type ElectronApplication,
  type Locator,
  type Page,
} from '@playwright/test'
import { createRepository, type Checkout } from '../../test/support/repository.ts'
import { isolatedEnvironment, removeFolders, temporaryFolder } from '../../test/support/sandbox.ts'
import { INSTALLED, PACKAGED, Spinney } from '../../test/support/spinney.ts'
import { startDisplay } from './display.ts'

export const APP_COMMAND = [
  PACKAGED ?? process.env.ELECTRON_EXEC_PATH!,
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ...(PACKAGED ? [] : [INSTALLED]),
]

/** The built app and its CLI, in a throwaway home whose PATH holds no real agent. */
export class Desktop {
  readonly root = temporaryFolder()
  readonly product = new Spinney(isolatedEnvironment(this.root))
  readonly env = this.product.env as Record<string, string>
  readonly errors: string[] = []
  /** Stops the servers that a test started. */
  readonly afterwards: (() => unknown)[] = []
  modifier = process.platform === 'darwin' ? 'Meta' : 'Control+Shift'
  app!: ElectronApplication
  page!: Page
  private process?: ChildProcess

  repository(files?: Parameters<typeof createRepository>[0], name = 'shop') {
    return createRepository(files, { name, env: this.env })
  }

  async cli(checkout: Checkout | null, ...args: string[]) {
    const { code, stdout, stderr } = await this.product.run(['--json', ...args], { cwd: checkout?.path })
    expect(code, stdout + stderr).toBe(0)
    return JSON.parse(stdout || 'null')
  }

  registerAgent(name = 'scripted', script = join(import.meta.dirname, 'agent.js')) {
    return this.cli(null, 'agent', 'add', name, '--', process.execPath, script, '{task}')
  }

  /** Starts the app, and adds a repository through the folder picker. */
  async launch(repository?: Checkout) {
    this.app = await _electron.launch({
      executablePath: APP_COMMAND[0],
      args: APP_COMMAND.slice(1),
      cwd: this.root,
      env: this.env,
      colorScheme: 'dark',
    })
    this.process = this.app.process()
    this.page = await this.app.firstWindow()
    this.page.setDefaultTimeout(20_000)
    this.page.on('pageerror', (error) => this.errors.push(error.stack ?? error.message))
    await expect(this.page.getByRole('navigation', { name: 'Projects', includeHidden: true })).toBeVisible()
    if (repository) {
      await this.pickFolder(repository.path)
      await expect(this.card('Git')).toBeVisible()
    }
    return this.page
  }

  /** The system's picker cannot be driven, so its answer is scripted. */
  async pickFolder(path: string, button = 'Choose a repository') {
    await this.app.evaluate(({ dialog }, picked) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [picked] })
    }, path)
    await this.button(button).click()
  }

  /** Quits from the menu, and answers that running work should be left. */
  async quit() {
    const closed = this.app.waitForEvent('close')
    await this.app.evaluate(({ dialog }) => {
      dialog.showMessageBox = async ({ buttons }) => ({ response: buttons.indexOf('Leave it running') })
    })
    await this.systemMenu('Quit')
    await closed
  }

  systemMenu(start: string) {
    return this.app.evaluate(({ Menu }, wanted) => {
      const items = Menu.getApplicationMenu()!.items.flatMap(({ submenu }) => submenu?.items ?? [])
      items.find(({ label }) => label.startsWith(wanted))!.click()
    }, start)
  }

  async kill() {
    const child = this.process
    if (!child || child.exitCode !== null || child.signalCode !== null) return
    child.kill('SIGKILL')
    await once(child, 'exit')
  }

  resize(width: number, height: number) {
    return this.app.evaluate(
      ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setContentSize(...size),
      [width, height],
    )
  }

  button(name: string, within: Locator | Page = this.page) {
    return within.getByRole('button', { name, exact: true })
  }

  card(title: string) {
    return this.page.getByRole('region', { name: `${title} card` })
  }

  dialog(name: string | RegExp) {
    return this.page.getByRole('dialog', { name })
  }

  get rows() {
    return this.page.getByRole('list', { name: 'Worktrees' }).getByRole('listitem')
  }

  row(text: string) {
    return this.rows.filter({ hasText: text })
  }

  async open(title: string) {
    await this.button(title, this.rows).click()
    await expect(this.button(title, this.rows)).toHaveAttribute('aria-current', 'true')
  }

  async choose(menu: Locator, item: string | RegExp) {
    await menu.click()
    await this.page.getByRole('menuitem', { name: item }).click()
  }

  shortcut(key: string) {
    return this.page.keyboard.press(`${this.modifier}+${key}`)
  }

  async command(name: string) {
    await this.shortcut('KeyK')
    await this.page.getByRole('combobox', { name: 'Search or run a command' }).fill(name)
    await expect(this.page.getByRole('option', { selected: true })).toContainText(name)
    await this.page.keyboard.press('Enter')
  }

  async submitTask(task: string) {
    await this.shortcut('KeyN')
    const field = this.dialog('New worktree').getByRole('textbox', { name: 'Task' })
    await field.fill(task)
    await field.press('Enter')
  }

  async openTerminal() {
    await this.shortcut('KeyT')
    await expect(this.card('Terminal')).toContainText('$')
    await expect(this.card('Terminal').getByRole('textbox')).toBeFocused()
    return this.card('Terminal')
  }

  async type(line: string) {
    await this.page.keyboard.insertText(line)
    await this.page.keyboard.press('Enter')
  }

  /** Drops a real file or folder, as the system does. */
  async drop(target: Locator, path: string) {
    const box = (await target.boundingBox())!
    const session = await this.page.context().newCDPSession(this.page)
    const data = { items: [], files: [path], dragOperationsMask: 1 }
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await session.send('Input.dispatchDragEvent', {
        type,
        data,
        x: box.x + box.width / 2,
        y: box.y + box.height / 2,
      })
    }
    await session.detach()
  }
}

export const test = base.extend<{ spinney: Desktop }, { display: object }>({
  display: [
    async ({}, use) => {
      const display = await startDisplay()
      await use(display.env)
      display.stop()
    },
    { scope: 'worker' },
  ],
  spinney: async ({ display }, use, info) => {
    const spinney = new Desktop()
    Object.assign(spinney.env, display)
    await use(spinney)
    if (info.status !== info.expectedStatus)
      await spinney.page?.screenshot({ path: info.outputPath('window.png') }).catch(() => {})
    await spinney.kill()
    await spinney.product.stop()
    for (const stop of spinney.afterwards) await stop()
    removeFolders()
    expect(spinney.errors).toEqual([])
  },
})

export function setupFile(setup: object) {
  return { '.spinney/worktree.json': JSON.stringify(setup) }
}

export const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
