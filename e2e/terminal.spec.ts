import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { PIXEL, test } from './support/spinney.ts'

test('terminals and layouts outlive a reload, a quit and a SIGKILL', async ({ spinney }) => {
  const repository = spinney.repository()
  await spinney.launch(repository)
  await spinney.registerAgent()
  await spinney.submitTask('Stay alive')
  await expect(spinney.card('Agent')).toContainText('is ready')
  await spinney.page.getByRole('tab', { name: 'Files' }).click()
  await spinney.openTerminal()
  const gate = join(spinney.root, 'gate')
  await spinney.type(
    `clear; echo "shell $$ here"; until [ -e ${gate} ]; do sleep 0.1; done; echo un''watched; rm ${gate}`,
  )
  await expect(spinney.card('Terminal')).toContainText(/shell \d+ here/)

  const screen = async (title: string) =>
    (await spinney.card(title).locator('.xterm-rows').innerText()).trim()
  const agentScreen = await screen('Agent')
  const shellPid = /shell (\d+)/.exec(await screen('Terminal'))![1]
  const box = await spinney.card('Terminal').boundingBox()

  async function expectAllAsItWas() {
    await expect.poll(() => screen('Agent')).toBe(agentScreen)
    await expect(spinney.card('Terminal')).toContainText(`shell ${shellPid} here`)
    await expect(spinney.card('Files')).toBeVisible()
    await expect.poll(() => spinney.card('Terminal').boundingBox()).toEqual(box)
    const [agent] = (await spinney.cli(repository, 'list')).flatMap(({ agents }) => agents)
    expect(agentScreen).toContain(`Agent ${agent.pid} is ready`)
  }

  await spinney.page.reload()
  await expectAllAsItWas()

  await spinney.kill()
  writeFileSync(gate, '')
  await expect.poll(() => existsSync(gate)).toBe(false)
  await spinney.launch()
  await expectAllAsItWas()
  await expect(spinney.card('Terminal')).toContainText('unwatched')

  await spinney.quit()
  await spinney.launch()
  await expectAllAsItWas()

  await test.step('the window carries on when its host is replaced', async () => {
    await spinney.product.killHost()
    await expectAllAsItWas()
    await spinney.card('Terminal').click()
    await spinney.type('echo "still $$"')
    await expect(spinney.card('Terminal')).toContainText(`still ${shellPid}`)
  })
})

test('a terminal card: colour, search, clipboard, files, links and size', async ({ spinney }) => {
  const repository = spinney.repository({ "it's é.txt": 'dropped-content\n' })
  const page = await spinney.launch(repository)
  const terminal = await spinney.openTerminal()

  await spinney.type(`clear; printf '\\e[38;2;12;200;99mgreen\\e[0m 日本語 needle needle\\n'`)
  await expect(terminal.getByText('green', { exact: true })).toHaveCSS('color', 'rgb(12, 200, 99)')
  await expect(terminal).toContainText('日本語')

  await spinney.shortcut('KeyF')
  await page.getByLabel('Find in terminal').fill('needle')
  await expect(terminal.getByRole('status')).toHaveText('1 of 2')
  await page.keyboard.press('Enter')
  await expect(terminal.getByRole('status')).toHaveText('2 of 2')
  await page.keyboard.press('Escape')
  await expect(terminal.getByRole('textbox')).toBeFocused()
  await spinney.shortcut('KeyC')
  await expect.poll(() => spinney.app.evaluate(({ clipboard }) => clipboard.readText())).toBe('needle')
  await page.keyboard.insertText('echo pasted-')
  await spinney.shortcut('KeyV')
  await expect(terminal).toContainText('echo pasted-needle')
  await page.keyboard.press('Enter')

  await page.keyboard.insertText('cat ')
  await spinney.drop(terminal, join(repository.path, "it's é.txt"))
  await expect(terminal).toContainText('é.txt')
  await page.keyboard.press('Enter')
  await expect(terminal).toContainText('dropped-content')

  await test.step('a flood is drawn to its end, and the size follows the card', async () => {
    await spinney.type('seq 60000; echo "end at $(tput cols)."')
    await expect(terminal).toContainText(/end at \d+\./)
    const narrow = Number(/end at (\d+)/.exec(await terminal.innerText())![1])
    await spinney.shortcut('Backslash')
    await spinney.type(
      `until [ $(tput cols) -gt ${narrow} ]; do sleep 0.1; done; clear; echo http://localhost:1/wi''der`,
    )
    await expect(terminal).toContainText('http://localhost:1/wider')
  })

  await test.step('a link opens outside', async () => {
    await spinney.app.evaluate(({ shell }) => {
      shell.openExternal = async (url) => void (globalThis.opened = url)
    })
    await expect(async () => {
      await terminal.locator('.xterm-screen').hover({ position: { x: 20, y: 40 } })
      await terminal.locator('.xterm-screen').click({ position: { x: 40, y: 8 } })
      expect(await spinney.app.evaluate(() => globalThis.opened)).toBe('http://localhost:1/wider')
    }).toPass()
    await spinney.shortcut('Backslash')
  })

  await test.step('a busy shell asks before it closes; one that exits just goes', async () => {
    await spinney.type(`node -e "console.log('bu' + 'sy'); setInterval(Date, 999)"`)
    await expect(terminal).toContainText('busy')
    await spinney.button('Close Terminal card').click()
    await spinney.button('Cancel', spinney.dialog(/^Stop/)).click()
    await terminal.click()
    await page.keyboard.press('Control+C')
    await expect(terminal).toContainText(/\^C\s*shop \$/)
    await spinney.type('exit 0')
    await expect(terminal).toBeHidden()
  })

  await test.step('a pasted image joins a task, and Shift+Enter reaches the agent', async () => {
    await expect(spinney.card('Agent')).toContainText('No coding agent is installed')
    await spinney.registerAgent()
    const task = spinney.card('Agent').getByLabel('Task')
    await spinney.app.evaluate(
      ({ clipboard, nativeImage }, pixel) =>
        clipboard.writeImage(nativeImage.createFromDataURL(`data:image/png;base64,${pixel}`)),
      PIXEL,
    )
    await task.press('ControlOrMeta+V')
    await expect(task).toHaveValue(/\.png\n$/)
    expect(readFileSync((await task.inputValue()).trim(), 'latin1')).toContain('PNG')
    await task.press('Enter')
    await expect(spinney.card('Agent')).toContainText('is ready')
    await page.keyboard.press('Shift+Enter')
    await expect(spinney.card('Agent')).toContainText('Got "\\u001b\\r"')
  })
})

test('older lines come when the user scrolls up or searches', async ({ spinney }) => {
  const page = await spinney.launch(spinney.repository())
  const terminal = await spinney.openTerminal()
  await spinney.type('seq -f line-%g. 3000')
  await expect(terminal).toContainText('line-3000.')

  await page.reload()
  await expect(terminal).toContainText('line-3000.')
  await terminal.click()
  await expect(async () => {
    await page.keyboard.press('Shift+PageUp')
    await expect(terminal).toContainText(/line-27\d\d\./, { timeout: 100 })
  }).toPass({ intervals: [0], timeout: 20_000 })

  await page.reload()
  await expect(terminal).toContainText('line-3000.')
  await terminal.click()
  await spinney.shortcut('KeyF')
  await page.getByLabel('Find in terminal').fill('line-7.')
  await expect(terminal.getByRole('status')).toHaveText('1 of 1')
  await expect(terminal).toContainText('line-8.')
})
