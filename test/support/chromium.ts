import { chromium, type BrowserContextOptions } from '@playwright/test'
import { ensurePrograms } from '../../scripts/system-packages.js'
import { temporaryFolder } from './sandbox.ts'

/** Debian's Chromium on Linux, and the installed Chrome elsewhere. A private profile would take no notifications. */
export function launchChromium(options: BrowserContextOptions) {
  ensurePrograms({ chromium: 'chromium' })
  return chromium.launchPersistentContext(temporaryFolder(), {
    ...(process.platform === 'linux' ? { executablePath: '/usr/bin/chromium' } : { channel: 'chrome' }),
    // A terminal that is drawn with WebGL has no text to read.
    args: ['--disable-3d-apis'],
    colorScheme: 'dark',
    ...options,
  })
}
