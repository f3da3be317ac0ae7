import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Git } from '../git/runner.ts'
import { ECOSYSTEMS, LOCKFILE_PATHSPECS } from '../setup/ecosystems.ts'

const DEPENDENCY_FOLDERS = [...ECOSYSTEMS.flatMap(({ folders }) => folders), 'Pods', 'deps']

export function holdsDependencies(path: string): boolean {
  return DEPENDENCY_FOLDERS.some((folder) => `/${path}`.endsWith(`/${folder}`))
}

/** Compares the files on disk, since it is those that the main checkout's dependencies were installed from. */
export async function lockfilesDiffer(git: Git, main: string, worktree: string): Promise<boolean> {
  const checkouts = [main, worktree]
  const lists = await Promise.all(
    checkouts.map((checkout) => git.fields(checkout, ['ls-files', '-z', '--', ...LOCKFILE_PATHSPECS])),
  )
  for (const file of new Set(lists.flat())) {
    const [first, second] = await Promise.all(
      checkouts.map((checkout) => readFile(join(checkout, file)).catch(() => null)),
    )
    if (!first || !second || !first.equals(second)) return true
  }
  return false
}

export function isLockfile(path: string): boolean {
  return /(\.lock(b|file)?|[.-]lock\.(json|ya?ml|hcl)|(^|\/)(go\.sum|npm-shrinkwrap\.json))$/.test(path)
}
