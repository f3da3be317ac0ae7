import { ensureElectron } from './electron-runtime.js'
import { runScript } from './run-script.js'

runScript(() => {
  console.log(ensureElectron().binary)
  return 0
})
