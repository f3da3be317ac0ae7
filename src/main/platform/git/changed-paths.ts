import type { Environment } from '../system/index.ts'
import type { Git } from './runner.ts'

export interface PathChange {
  path: string
  /** `A`, `D`, `M` or `T`. A rename is a `D` and an `A`. */
  kind: string
}

export async function changedPaths(
  git: Git,
  cwd: string,
  from: string,
  to: string,
  env?: Environment,
): Promise<PathChange[]> {
  if (from === to) return []
  const fields = await git.fields(cwd, ['diff-tree', '-r', '-z', '--name-status', '--no-renames', from, to], {
    env,
  })
  return fields.flatMap((kind, index) => (index % 2 === 0 ? [{ kind, path: fields[index + 1] ?? '' }] : []))
}
