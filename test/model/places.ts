// Where written work can be found. Each write is a token, such as `<w12>`, that no other write has.
import { execFileSync } from 'node:child_process'
import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs'

export const bytesOf = (path: string) => Buffer.from(path, 'latin1')
export const tokensIn = (text: string): string[] => text.match(/<w\d+>/g) ?? []

export function textOf(path: string) {
  try {
    return readFileSync(bytesOf(path), 'latin1')
  } catch {
    return ''
  }
}

/** The names and contents of all that a folder holds, outside Git's own files. */
export function allIn(path: string): string {
  if (!existsSync(bytesOf(path))) return ''
  if (!lstatSync(bytesOf(path)).isDirectory()) return textOf(path)
  return readdirSync(bytesOf(path), 'latin1')
    .filter((name) => name !== '.git')
    .map((name) => name + allIn(`${path}/${name}`))
    .join('\n')
}

/** The user's Git. Null where it fails, as the user's commands may. */
export function gitAs(program: string, env: Record<string, string>) {
  return (cwd: string, args: string[], input?: string) => {
    try {
      return execFileSync(program, args, {
        cwd,
        env,
        encoding: 'latin1',
        stdio: 'pipe',
        input: bytesOf(input ?? ''),
      })
    } catch {
      return null
    }
  }
}
export type UserGit = ReturnType<typeof gitAs>

/** Every line that these commits, or any before them, ever added. */
export const historyOf = (git: UserGit, cwd: string, ...revisions: string[]) =>
  git(cwd, ['--no-replace-objects', 'log', '--patch', '-m', '--text', '--format=', ...revisions, '--']) ?? ''

export const stagedIn = (git: UserGit, cwd: string) => git(cwd, ['grep', '--cached', '-h', '-F', '<w']) ?? ''
