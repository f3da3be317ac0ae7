import { mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { inQuotes } from '../../../shared/shell-words.ts'
import { batchShim } from './batch-files.ts'
import { programPath } from './programs.ts'
import { replaceFile } from './replace-file.ts'

/** Writes a command that runs a program of this very build, and returns its path. */
export function installShim(home: string, name: string, program: string): string {
  const path = join(home, 'bin', name)
  const argv = [process.execPath, programPath(program)]
  mkdirSync(join(home, 'bin'), { recursive: true })
  const words = argv.map((word) => inQuotes(word, 'posix')).join(' ')
  replaceFile(path, `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${words} "$@"\n`, 0o755)
  if (process.platform !== 'win32') return path
  const { text, junctions } = batchShim(name, argv)
  for (const [junction, folder] of Object.entries(junctions)) {
    rmSync(join(home, 'bin', junction), { force: true })
    symlinkSync(folder, join(home, 'bin', junction), 'junction')
  }
  replaceFile(`${path}.cmd`, text)
  return path
}

/** Writes the `spinney` command, and returns its folder, for the PATH of every terminal. */
export function installCliShim(home: string): string {
  return join(installShim(home, 'spinney', 'cli'), '..')
}

/** Writes the command that agents run as a hook, and returns it as shell text. */
export function installHookShim(home: string): string {
  const path = installShim(home, 'spinney-hook', 'hook')
  // Agents use several shells on Windows, and a bare name on the PATH is the one form that all of them read.
  return process.platform === 'win32' ? 'spinney-hook' : inQuotes(path, 'posix')
}
