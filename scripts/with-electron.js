// Usage: with-electron.js [--virtual-display] <command…>
import { spawnSync } from 'node:child_process'
import { ensureElectron } from './electron-runtime.js'
import { runScript } from './run-script.js'
import { ensurePrograms } from './system-packages.js'

runScript(() => {
  const words = process.argv.slice(2)
  if (words[0] === '--virtual-display') {
    words.shift()
    ensurePrograms({ xvfb: 'xvfb-run', xauth: 'xauth' })
    if (process.platform === 'linux') words.unshift('xvfb-run', '-a', '-s', '-screen 0 1600x1000x24')
  }
  const { dist, binary } = ensureElectron()
  const [command = '', ...args] = words
  return spawnSync(command, args, {
    stdio: 'inherit',
    // npm's commands are .cmd files on Windows.
    shell: process.platform === 'win32',
    env: { ...process.env, ELECTRON_OVERRIDE_DIST_PATH: dist, ELECTRON_EXEC_PATH: binary },
  }).status
})
