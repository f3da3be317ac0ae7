import { existsSync } from 'node:fs'
import { copyFile, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { devNull, tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Git } from '../../platform/git/index.ts'
import type { Environment } from '../../platform/system/index.ts'

/** A repository that borrows the objects and has none of the user's settings, such as merge drivers. */
export interface Laboratory {
  git: Git
  cwd: string
  env: Environment
}

const NO_USER_CONFIG = {
  GIT_CONFIG_GLOBAL: process.platform === 'win32' ? 'NUL' : devNull,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_COUNT: '0',
}

/** Lends `work` a throwaway bare repository that can read the project's objects and writes only its own. */
export async function inLaboratory<Result>(
  git: Git,
  commonDir: string,
  anyCommit: string,
  work: (lab: Laboratory) => Promise<Result>,
): Promise<Result> {
  const cwd = await mkdtemp(join(tmpdir(), 'spinney-proof-'))
  try {
    const format = anyCommit.length === 64 ? 'sha256' : 'sha1'
    await git.run(cwd, ['init', '--quiet', '--bare', `--object-format=${format}`], { env: NO_USER_CONFIG })
    await mkdir(join(cwd, 'info'), { recursive: true })
    await writeFile(join(cwd, 'objects', 'info', 'alternates'), `${join(commonDir, 'objects')}\n`)
    // A driver such as `ours` or `union` could make a change vanish.
    await writeFile(join(cwd, 'info', 'attributes'), '* merge=text\n')
    if (existsSync(join(commonDir, 'shallow')))
      await copyFile(join(commonDir, 'shallow'), join(cwd, 'shallow'))
    return await work({ git, cwd, env: NO_USER_CONFIG })
  } finally {
    await rm(cwd, { recursive: true, force: true })
  }
}
