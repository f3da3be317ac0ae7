// Each build of Spinney that was sent to this machine has a folder of its own, which never changes.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { BUILT_AT_FILE } from '../shared/remote.ts'
import { takeLock } from '../sockets/lock.ts'

const programsOf = (build: string): string => join(build, 'out', 'main')
const builtAt = (build: string): number =>
  Number(readFileSync(join(programsOf(build), BUILT_AT_FILE), 'utf8'))

export const hostProgramOf = (build: string): string => join(programsOf(build), 'headless.js')

/** Newest first. Only the newest may run: it may have migrated the database, and it serves older callers too. */
export function buildsIn(folder: string): string[] {
  return readdirSync(folder)
    .map((name) => join(folder, name))
    .filter((build) => existsSync(hostProgramOf(build)))
    .sort((a, b) => builtAt(b) - builtAt(a) || a.localeCompare(b))
}

/** A terminal host, and the agents in it, go on using the build that started them. */
export function dropUnlessUsed(builds: string[], home: string): void {
  const unlock = builds.length > 0 && takeLock(home, 'terminals')
  if (!unlock) return
  try {
    for (const build of builds) rmSync(build, { recursive: true, force: true })
  } finally {
    unlock()
  }
}
