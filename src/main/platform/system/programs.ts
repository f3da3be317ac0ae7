import { globSync } from 'node:fs'
import { join } from 'node:path'

const found = new Map<string, string>()

/**
 * The file of a `name.program.ts`, to start as a process or a worker. A build puts them all beside this
 * module; run from source, they are where they were written.
 */
export function programPath(name: string): string {
  if (!import.meta.url.endsWith('.ts')) return join(import.meta.dirname, `${name}.js`)
  const sources = join(import.meta.dirname, '..', '..', '..')
  const path =
    found.get(name) ?? join(sources, globSync(`**/${name}.program.ts`, { cwd: sources })[0] ?? name)
  found.set(name, path)
  return path
}
