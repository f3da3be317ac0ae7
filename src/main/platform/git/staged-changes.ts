import type { Environment } from '../system/index.ts'
import type { Git } from './runner.ts'

export interface StagedChange {
  path: string
  /** Each is `<mode> <object>`, all zeros where there is no file. */
  committed: string
  staged: string
}

/** Where an index differs from a commit. */
export async function stagedChanges(
  git: Git,
  checkout: string,
  commit: string,
  env?: Environment,
): Promise<StagedChange[]> {
  const flags = ['--cached', '-z', '--no-renames', '--ita-invisible-in-index', '--ignore-submodules=none']
  const fields = await git.fields(checkout, ['diff-index', ...flags, commit, '--'], { env })
  return fields.flatMap((field, index) => {
    if (index % 2 === 1) return []
    const [oldMode, mode, oldObject, object] = field.slice(1).split(' ')
    return [
      { path: fields[index + 1] ?? '', committed: `${oldMode} ${oldObject}`, staged: `${mode} ${object}` },
    ]
  })
}

/** Each line is `<mode> <object>[ <stage>]\t<path>`. Mode 0 takes a path out. */
export async function setIndexEntries(
  git: Git,
  checkout: string,
  lines: string[],
  env?: Environment,
): Promise<void> {
  if (lines.length === 0) return
  const input = lines.map((line) => `${line}\0`).join('')
  await git.run(checkout, ['update-index', '-z', '--index-info'], { env, input })
}
