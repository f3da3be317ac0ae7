import { accessSync, constants, readFileSync, statSync } from 'node:fs'
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import { shimTarget } from './batch-files.ts'
import type { Environment } from './environment.ts'

const ENDINGS = process.platform === 'win32' ? ['.exe', '.cmd', '.bat', ''] : ['']

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

/** Where a program is, or null. A bare name is never looked for in `cwd`. */
export function findExecutable(name: string, env: Environment, cwd: string = '/'): string | null {
  const places = /[\\/]/.test(name)
    ? [resolve(cwd, name)]
    : (env.PATH ?? '').split(delimiter).flatMap((folder) => (isAbsolute(folder) ? [join(folder, name)] : []))
  return places.flatMap((place) => ENDINGS.map((ending) => place + ending)).find(isExecutable) ?? null
}

/** A batch file would read its arguments as shell text, so an npm shim is replaced by the program it starts. */
function withoutShim(file: string, env: Environment): string[] {
  if (!/\.(cmd|bat)$/i.test(file)) return [file]
  const target = shimTarget(readFileSync(file, 'utf8'))
  if (!target) {
    throw new SpinneyError(
      'batch-file',
      `${file} is a batch file, which cannot take arguments safely.`,
      'Name the program that it starts instead.',
    )
  }
  const program = join(dirname(file), target)
  return program.endsWith('.exe') ? [program] : [findExecutable('node', env) ?? 'node.exe', program]
}

/** An argv that starts with a full path and needs no shell; null if its program is not there. */
export function resolveArgv([name = '', ...args]: string[], env: Environment, cwd?: string): string[] | null {
  const file = findExecutable(name, env, cwd)
  return file === null ? null : [...withoutShim(file, env), ...args]
}
