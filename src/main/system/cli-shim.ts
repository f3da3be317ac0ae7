import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { programPath } from './programs.ts'

const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`

/** Writes a `spinney` command that runs this very build, and returns its folder, for the PATH of every terminal. */
export function installCliShim(home: string): string {
  const folder = join(home, 'bin')
  const argv = [process.execPath, programPath('cli')]
  mkdirSync(folder, { recursive: true })
  writeFileSync(
    join(folder, 'spinney'),
    `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${argv.map(quoted).join(' ')} "$@"\n`,
    { mode: 0o755 },
  )
  if (process.platform === 'win32') {
    writeFileSync(
      join(folder, 'spinney.cmd'),
      `@setlocal\r\n@set ELECTRON_RUN_AS_NODE=1\r\n@"${argv.join('" "')}" %*\r\n`,
    )
  }
  return folder
}
