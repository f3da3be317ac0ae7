import { SpinneyError } from '../../../shared/errors.ts'
import type { Git } from './runner.ts'

/** `merge-tree --write-tree` came with 2.38. */
const OLDEST = { major: 2, minor: 38 }

/** The installed version, if it is recent enough. */
export async function checkGitVersion(git: Git, cwd: string): Promise<string> {
  const [version = '', major, minor] = /(\d+)\.(\d+)[.\d]*/.exec(await git.text(cwd, ['--version'])) ?? []
  if (Number(major) > OLDEST.major || (Number(major) === OLDEST.major && Number(minor) >= OLDEST.minor))
    return version
  throw new SpinneyError(
    'git-too-old',
    `Git ${version} is too old: Spinney needs ${OLDEST.major}.${OLDEST.minor} or later.`,
    'Update Git, then try again.',
  )
}
