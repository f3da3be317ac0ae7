import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { chromium, type BrowserContextOptions } from '@playwright/test'
import { ensurePrograms } from '../../scripts/system-packages.js'
import { Checkout } from '../../test/support/repository.ts'
import { temporaryFolder } from '../../test/support/sandbox.ts'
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

/** Debian's Chromium on Linux, and the installed Chrome elsewhere. */
function program() {
  ensurePrograms({ chromium: 'chromium' })
  const which = process.platform === 'linux' ? { executablePath: '/usr/bin/chromium' } : { channel: 'chrome' }
  // A terminal that is drawn with WebGL has no text to read.
  return { ...which, args: ['--disable-3d-apis'] }
}

export const launchBrowser = () => chromium.launch(program())

/** With a profile on disk, since a private one takes no notifications and installs nothing. */
export const launchProfile = (folder: string, options: BrowserContextOptions) =>
  chromium.launchPersistentContext(folder, { ...program(), colorScheme: 'dark', ...options })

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
  const context = await launchProfile(temporaryFolder(), options)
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

/** Stands in for OpenCode at the host's door: the real programs need the namespace of `npm run test:agents`. */
export function installStandIn({ root }: Desktop) {
  const script = readFileSync(join(import.meta.dirname, 'opencode.js'), 'utf8')
  new Checkout(root).write({ 'bin/opencode': `#!${process.execPath}\n${script}` }, 0o755)
}
