// What a phone has to load, and what serving costs while nobody is connected.
import { setTimeout as delay } from 'node:timers/promises'
import { loadOf } from '../src/main/platform/system/process-load.ts'
import { launchChromium } from '../test/support/chromium.ts'
import { report } from './report.ts'
import { withScene, type Scene } from './scene.ts'

const MOST_KB = 250
const SETTLE_MS = 15_000
const IDLE_MS = 60_000
/** The kernel counts a process's time in steps of this. */
const TICK_MS = 10

/** With an empty cache, until the inbox shows an agent's message as Markdown. */
async function firstScreen(scene: Scene, encoding: string): Promise<{ kB: number; files: string[] }> {
  const context = await launchChromium({ viewport: { width: 390, height: 780 }, isMobile: true })
  try {
    const page = await context.newPage()
    await page.setExtraHTTPHeaders({ 'accept-encoding': encoding })
    const loads: Promise<[string, number]>[] = []
    context.on('requestfinished', (request) =>
      loads.push(
        request.sizes().then((sizes) => [request.url(), sizes.responseBodySize + sizes.responseHeadersSize]),
      ),
    )
    await page.goto((await scene.call('devices.invite', {})).pairingUrl)
    await page.locator('.markdown pre').waitFor()
    await page.waitForLoadState('networkidle')
    const loaded = await Promise.all(loads)
    return { kB: loaded.reduce((sum, [, bytes]) => sum + bytes, 0) / 1000, files: loaded.map(([url]) => url) }
  } finally {
    await context.close()
  }
}

async function idleCpuMs(scene: Scene): Promise<number> {
  const { pid } = await scene.call('host.status', {})
  const cpuSeconds = async (): Promise<number> => (await loadOf([pid])).get(pid)?.cpuSeconds ?? NaN
  await delay(SETTLE_MS)
  const before = await cpuSeconds()
  await delay(IDLE_MS)
  return Math.round(((await cpuSeconds()) - before) * 1000)
}

export function benchServing(): Promise<void> {
  return withScene(async (scene) => {
    await scene.growTo(10)
    await scene.call('agents.register', { name: 'brief', command: ['echo', 'Done.'] })
    await scene.call('agents.start', { worktreeId: scene.worktrees[0]!.id, agent: 'brief', task: 'Be brief' })
    const off = await idleCpuMs(scene)
    await scene.call('serving.start', { port: 0 })

    for (const [name, encoding] of [
      ['Brotli', 'br'],
      ['gzip', 'gzip'],
    ] as const) {
      const { kB, files } = await firstScreen(scene, encoding)
      report(
        `The phone's first screen, with ${name}`,
        `${kB.toFixed(0)} kB in ${files.length} requests`,
        `${MOST_KB} kB`,
        kB <= MOST_KB,
      )
      const early = files.filter((url) => /terminal-view|text-diff|editor/.test(url))
      if (early.length > 0) report('Loaded before it is opened', early.join(', '), 'Nothing', false)
    }

    const on = await idleCpuMs(scene)
    report(
      'A minute of serving after the last browser has left, against not serving',
      `${on} ms of CPU against ${off} ms`,
      'No more CPU',
      on <= off + 2 * TICK_MS,
    )
  })
}
