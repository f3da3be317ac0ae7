import { SpinneyError } from '../../../shared/errors.ts'
import type { Git } from './runner.ts'

/** `merge-tree --write-tree` came with 2.38. */
export const OLDEST_GIT = { major: 2, minor: 38 }

/** The installed version, if it is recent enough. */
export async function checkGitVersion(git: Git, cwd: string): Promise<string> {
  const [version = '', major, minor] = /(\d+)\.(\d+)[.\d]*/.exec(await git.text(cwd, ['--version'])) ?? []
  if (
    Number(major) > OLDEST_GIT.major ||
    (Number(major) === OLDEST_GIT.major && Number(minor) >= OLDEST_GIT.minor)
  )
    return version
  throw new SpinneyError(
    'git-too-old',
    `Git ${version} is too old: Spinney needs ${OLDEST_GIT.major}.${OLDEST_GIT.minor} or later.`,
    'Update Git, then try again.',
  )
}
