// Usage: open-app.js [--detach] [app arguments…]
import { spawn, spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { ensureElectron } from './electron-runtime.js'
import { runScript } from './run-script.js'

/** macOS shows no notification from an unsigned app, which the downloaded Electron is. @param {string} bundle @returns {void} */
function signAdHoc(bundle) {
  if (spawnSync('codesign', ['--verify', bundle]).status !== 0)
    spawnSync('codesign', ['--force', '--deep', '--sign', '-', bundle], { stdio: 'inherit' })
}

runScript(() => {
  const given = process.argv.slice(2)
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    if (given.includes('--detach'))
      throw new Error('There is no display to open the window on. `spinney serve` serves it to a browser.')
    console.error('There is no display, so Spinney is served to a browser.')
    const cli = fileURLToPath(new URL('../bin/spinney.js', import.meta.url))
    return spawnSync(process.execPath, [cli, 'serve', ...given], { stdio: 'inherit' }).status
  }
  const { binary } = ensureElectron()
  if (process.platform === 'darwin') signAdHoc(join(binary, '../../..'))
  const args = [fileURLToPath(new URL('..', import.meta.url)), ...given.filter((word) => word !== '--detach')]
  // Chromium refuses to start as root with its sandbox on.
  if (process.getuid?.() === 0) args.push('--no-sandbox')
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env
  if (!given.includes('--detach')) return spawnSync(binary, args, { env, stdio: 'inherit' }).status
  spawn(binary, args, { env, detached: true, stdio: 'ignore' }).unref()
  return 0
})
