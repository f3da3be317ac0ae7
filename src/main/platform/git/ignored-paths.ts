import { decodeNames } from '../system/index.ts'
import type { Git } from './runner.ts'

/** Those of `paths` that a checkout ignores; one that is tracked, beyond a link or in a submodule never is. */
export async function ignoredAmong(git: Git, checkout: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return []
  // The prefix keeps a leading colon from being read as pathspec magic.
  const input = paths.map((path) => `./${path}\0`).join('')
  const { code, bytes } = await git.run(checkout, ['check-ignore', '-z', '--stdin'], {
    input,
    expect: [1, 128],
  })
  if (code !== 128)
    return decodeNames(bytes)
      .split('\0')
      .slice(0, -1)
      .map((path) => path.slice(2))
  // One path beyond a link or in a submodule fails the whole question, so narrow it down.
  if (paths.length === 1) return []
  const halves = [paths.slice(0, paths.length >> 1), paths.slice(paths.length >> 1)]
  return (await Promise.all(halves.map((half) => ignoredAmong(git, checkout, half)))).flat()
}

/** A checkout's ignored files. A folder that is ignored as a whole is one entry, and is not read. */
export async function listIgnored(git: Git, checkout: string, signal?: AbortSignal): Promise<string[]> {
  const options = ['--ignored=matching', '--untracked-files=all', '--ignore-submodules=all', '--no-renames']
  const entries = await git.fields(checkout, ['status', '--porcelain', '-z', ...options], { signal })
  return entries.filter((entry) => entry.startsWith('!! ')).map((entry) => entry.slice(3).replace(/\/$/, ''))
}
