import type { BrowserContextOptions } from '@playwright/test'
import { launchChromium } from '../../test/support/chromium.ts'
import { Wire } from '../../test/support/wire.ts'
import type { Desktop } from './spinney.ts'

export const DESKTOP = { viewport: { width: 1280, height: 720 } }
export const PHONE = {
  viewport: { width: 390, height: 780 },
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
  userAgent:
    'Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36',
}

/** Serves through a wire that the test can cut, as behind `ssh -L` on another port. */
export async function serveOverWire(spinney: Desktop) {
  const { url: direct } = await spinney.cli(null, 'serve', '--port', '0')
  const wire = await new Wire(Number(new URL(direct).port)).listen()
  spinney.afterwards.push(() => wire.close())
  const { url } = await spinney.cli(null, 'serve', '--public-url', `http://127.0.0.1:${wire.port}`)
  return { wire, url }
}

/** Opens a new pairing link in a browser of its own, whose page the helpers of `spinney` then drive. */
export async function pairBrowser(spinney: Desktop, options: BrowserContextOptions) {
  const context = await launchChromium(options)
  spinney.afterwards.push(() => context.close())
  const [page] = context.pages()
  page.setDefaultTimeout(20_000)
  page.on('pageerror', (error) => spinney.errors.push(error.stack ?? error.message))
  page.on(
    'console',
    (message) => /Content Security Policy/.test(message.text()) && spinney.errors.push(message.text()),
  )
  const { pairingUrl } = await spinney.cli(null, 'serve')
  await page.goto(pairingUrl)
  spinney.page = page
  spinney.modifier = process.platform === 'darwin' ? 'Control+Shift' : 'Alt+Shift'
  return { page, context, pairingUrl }
}
