// What is felt in the window. Times are taken inside the page, so the driver's own delays do not count.
import type { ChildProcess } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { _electron, type Page } from '@playwright/test'
import { median, percentile, report, reportRatio } from './report.ts'
import { ROOT, withScene, type Scene } from './scene.ts'

const KEYS = 200
const SWITCHES = 20
/** The first conflict forecast runs during the first series of switches, and is over by the second. */
const MOMENTS = ['just after the start', 'later']
/** 100 KB a second, in coloured lines. */
const PRINTER = `node -e 'setInterval(() => process.stdout.write(("\\x1b[32mok\\x1b[0m " + "x".repeat(87) + "\\n").repeat(50)), 50)'`

const TALKER = `for line in $(seq 6000); do printf '\\033[32m●\\033[0m Read src/module-%s.ts, and found nothing to change\\n' $line; done; exec cat`

/** From the press of a key until the selector's text matches; with `painted`, until the frame after that. */
export async function afterKey(
  page: Page,
  key: string,
  selector: string,
  pattern: string,
  painted: boolean,
): Promise<number> {
  const watch = await page.evaluateHandle(
    (wanted) => ({
      time: new Promise<number>((resolve, reject) => {
        setTimeout(() => reject(new Error(`${wanted.pattern} never showed.`)), 20_000)
        let pressed = 0
        addEventListener(
          'keydown',
          (event) => {
            pressed = event.timeStamp
          },
          { capture: true },
        )
        const done = (): void => resolve(performance.now() - pressed)
        const observer = new MutationObserver(() => {
          if (
            ![...document.querySelectorAll(wanted.selector)].some(({ textContent }) =>
              new RegExp(wanted.pattern, 's').test(textContent),
            )
          )
            return
          observer.disconnect()
          if (wanted.painted) requestAnimationFrame(() => setTimeout(done))
          else done()
        })
        observer.observe(document.body, {
          subtree: true,
          childList: true,
          characterData: true,
          attributes: true,
        })
      }),
    }),
    { selector, pattern, painted },
  )
  await page.keyboard.press(key)
  return watch.evaluate(({ time }) => time)
}

export async function echoTimes(page: Page): Promise<number[]> {
  const times: number[] = []
  for (let key = 0; key < KEYS; key++) {
    const typed = key % 2 === 0
    times.push(
      await afterKey(
        page,
        typed ? 'q' : 'Backspace',
        '[aria-label="Terminal card"] .xterm-rows',
        typed ? '\\$ q' : '\\$\\s*$',
        false,
      ),
    )
    await delay(25 + (key % 17))
  }
  return times
}

const echoTime = async (page: Page): Promise<number> => percentile(await echoTimes(page), 0.95)

/** Each of the two boards that are switched between has an agent with a full scrollback, and a diff. */
export async function startTalkers({ call, worktrees }: Scene): Promise<void> {
  await call('agents.register', { name: 'talker', command: ['bash', '-c', TALKER] })
  for (const { id } of worktrees.slice(1, 3)) await call('agents.start', { worktreeId: id, agent: 'talker' })
}

export async function switchTime({ call, worktrees }: Scene, page: Page): Promise<number> {
  const times: number[] = []
  for (let round = -2; round < SWITCHES; round++) {
    const index = 1 + Math.abs(round % 2)
    // Echoed while the board is covered, so that a screen from before does not count. An Enter would start a turn.
    const [agent] = await call('agents.list', { worktreeId: worktrees[index]!.id })
    const news = `News_${randomInt(1e9)};`
    await call('terminals.write', { terminalId: agent!.terminalId!, data: news })
    await delay(100)
    const time = await afterKey(
      page,
      `Control+Shift+Digit${index + 1}`,
      'main > [aria-hidden="false"]',
      `^(?=.*task-${index}\\.ts)(?=.*${news})`,
      true,
    )
    if (round >= 0) times.push(time)
    await delay(400)
  }
  return median(times)
}

export async function inWindow(
  scene: Scene,
  work: (page: Page, app: ChildProcess) => Promise<void>,
): Promise<void> {
  await scene.stopHost()
  const app = await _electron.launch({
    executablePath: process.env.ELECTRON_EXEC_PATH,
    args: [ROOT],
    env: { ...scene.env, GIT_TRACE: join(scene.root, 'git-trace') },
  })
  try {
    const page = await app.firstWindow()
    await page.getByRole('region', { name: 'Git card' }).waitFor()
    await delay(10_000)
    await work(page, app.process())
  } finally {
    await app.close()
  }
}

export function benchWindow(): Promise<void> {
  return withScene(async (scene) => {
    const amongTen: number[] = []
    await scene.growTo(10)
    await startTalkers(scene)
    await inWindow(scene, async (page) => {
      while (amongTen.length < MOMENTS.length) amongTen.push(await switchTime(scene, page))
      await page.keyboard.press('Control+Shift+Digit1')
      await page.keyboard.press('Control+Shift+KeyT')
      await page.getByRole('region', { name: 'Terminal card' }).getByText('task-0 $').waitFor()
      const quiet = await echoTime(page)
      const printers = await Promise.all(
        scene.worktrees.slice(1).map((worktree) => scene.openShell(worktree, PRINTER)),
      )
      await delay(3000)
      reportRatio(
        'Key echo, 95th percentile, while nine terminals print',
        await echoTime(page),
        quiet,
        'ms',
        3,
      )
      for (const id of printers) await scene.call('terminals.close', { terminalId: id })
    })

    await scene.growTo(100)
    await inWindow(scene, async (page) => {
      for (const [index, moment] of MOMENTS.entries())
        reportRatio(
          `Switching boards ${moment}, 100 worktrees against 10`,
          await switchTime(scene, page),
          amongTen[index]!,
          'ms',
          1.2,
        )
      await page.keyboard.press('Control+Shift+KeyK')
      await page.getByRole('combobox').fill('Settings: Worktrees')
      const start = performance.now()
      const painted = await afterKey(page, 'Enter', 'main table', 'task-99', true)
      await page.waitForFunction(
        () => !/…|Checking/.test(document.querySelector('main table')?.textContent ?? '…'),
        null,
        { timeout: 120_000, polling: 200 },
      )
      report(
        'The clean-up page, 100 worktrees',
        `Painted in ${painted.toFixed(0)} ms, filled in after ${((performance.now() - start) / 1000).toFixed(1)} s`,
        'At once',
        null,
      )
    })
  })
}
