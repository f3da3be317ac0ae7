// Usage: package.js [electron-builder's arguments…]. It packs the Electron that the tests run on.
import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { ensureElectron } from './electron-runtime.js'
import { runScript } from './run-script.js'

runScript(() => {
  const { dist, binary } = ensureElectron()
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  const version = spawnSync(binary, ['-p', 'process.versions.electron'], {
    env,
    encoding: 'utf8',
  }).stdout.trim()
  const builder = createRequire(import.meta.url).resolve('electron-builder/cli.js')
  const options = [`-c.electronDist=${dist}`, `-c.electronVersion=${version}`, '--publish=never']
  // macOS shows no notification from an unsigned app, and electron-builder signs none unless it is told how.
  if (!process.env.CSC_LINK && !process.env.CSC_NAME) options.push('-c.mac.identity=-')
  return spawnSync(process.execPath, [builder, ...process.argv.slice(2), ...options], { stdio: 'inherit' })
    .status
})
