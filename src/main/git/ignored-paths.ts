import type { Git } from './runner.ts'

/** Those of `paths` that a checkout ignores; a tracked one never is. None may lie beyond a link or in a submodule. */
export async function ignoredAmong(git: Git, checkout: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return []
  // The prefix keeps a leading colon from being read as pathspec magic.
  const input = paths.map((path) => `./${path}\0`).join('')
  const ignored = await git.fields(checkout, ['check-ignore', '-z', '--stdin'], { input, expect: [1] })
  return ignored.map((path) => path.slice(2))
}

/** A checkout's ignored files. A folder that is ignored as a whole is one entry, and is not read. */
export async function listIgnored(git: Git, checkout: string, signal?: AbortSignal): Promise<string[]> {
  const options = ['--ignored=matching', '--untracked-files=all', '--ignore-submodules=all', '--no-renames']
  const entries = await git.fields(checkout, ['status', '--porcelain', '-z', ...options], { signal })
  return entries.filter((entry) => entry.startsWith('!! ')).map((entry) => entry.slice(3).replace(/\/$/, ''))
}
