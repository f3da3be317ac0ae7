// Usage: print-electron.js [--installed]
import { ensureElectron, installedElectron } from './electron-runtime.js'
import { runScript } from './run-script.js'

runScript(() => {
  console.log(process.argv.includes('--installed') ? installedElectron() : ensureElectron().binary)
  return 0
})
