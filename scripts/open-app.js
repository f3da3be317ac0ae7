// Usage: open-app.js [--detach] [app arguments…]
import { spawn, spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { ensureElectron } from './electron-runtime.js'
import { runScript } from './run-script.js'

runScript(() => {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Error(
      'There is no display to open the window on. Run this in a desktop session, or under xvfb-run.',
    )
  }
  const { binary } = ensureElectron()
  const given = process.argv.slice(2)
  const args = [fileURLToPath(new URL('..', import.meta.url)), ...given.filter((word) => word !== '--detach')]
  // Chromium refuses to start as root with its sandbox on.
  if (process.getuid?.() === 0) args.push('--no-sandbox')
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env
  if (!given.includes('--detach')) return spawnSync(binary, args, { env, stdio: 'inherit' }).status
  spawn(binary, args, { env, detached: true, stdio: 'ignore' }).unref()
  return 0
})
