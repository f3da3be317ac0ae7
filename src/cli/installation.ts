// Where the rest of Spinney is, seen from the built CLI in `out/main`.
import { spawn, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { SpinneyError } from '../shared/errors.ts'

const HERE = fileURLToPath(new URL('.', import.meta.url))
const ROOT = join(HERE, '..', '..')
/** The host needs `node:sqlite`; the CLI itself runs on Node 20. */
const HOST_NODE = 24

export const HEADLESS_PROGRAM = join(HERE, 'headless.js')

function runScript(name: string, args: string[]): string {
  const { status, stdout, stderr } = spawnSync(process.execPath, [join(ROOT, 'scripts', name), ...args], {
    encoding: 'utf8',
  })
  if (status === 0) return stdout.trim()
  throw new SpinneyError(
    'electron-unavailable',
    stderr.trim().split('\n').at(-1) ?? '',
    'Mend that, then try again.',
  )
}

/** This Node if it is recent enough, else the one among the development packages, else Electron's. */
export function hostRuntime(): string {
  if (parseInt(process.versions.node) >= HOST_NODE) return process.execPath
  const installed = ['node', 'node.exe']
    .map((name) => join(ROOT, 'node_modules', 'node', 'bin', name))
    .find(existsSync)
  return installed ?? runScript('print-electron.js', [])
}

export function launchApp(args: string[]): void {
  if (existsSync(join(ROOT, 'scripts'))) return void runScript('open-app.js', ['--detach', ...args])
  // The packaged app has no scripts, and this very program is its Electron.
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  spawn(process.execPath, [...asRoot, ...args], { env, detached: true, stdio: 'ignore' }).unref()
}
